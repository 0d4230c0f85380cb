"""No target contradicts its cue."""

import numpy as np
import pytest

from benchmarks.simulated import reader
from tongue.articulation.gestures import UNITS
from tongue.articulation.model import builtin_references
from tongue.explanation.contrast import PARTS, explain
from tongue.explanation.mouth import Roof
from tongue.explanation.sketches import DIRECTIONS, MM, sketches
from tongue.explanation.targets import RHOTIC, citation_target, sound_of_unit, target_contours, taught_contours
from tongue.feedback.cues import cue_book
from tongue.speech.phones import made_by_tongue

TARGETS = {sound_of_unit(unit): citation_target(unit) for unit, name in enumerate(UNITS) if made_by_tongue(name)}
PASSAGE = reader(5)
BLADE, TIP = 8, 10
L = next(phone for word in PASSAGE.words for phone in word.phones if (phone.symbol, phone.place) == ("L", "onset"))
MIDDLE_OF_L = np.array([(L.start + L.end) / 2])


def check_contact(sound, shape, roof):
    contact, gaps = sketches().sounds[sound].contact, roof.gap(shape)
    assert gaps.min() > -1e-6
    if contact is None:
        assert gaps.min() > (2.9 if sound in RHOTIC else 0.9) * MM
    else:
        assert abs(shape - roof.onto(np.array(contact))).min() < 0.1 * MM
    if sound in ("l", "-l"):
        assert shape[TIP].imag < shape[BLADE].imag, "The tip is below the blade."


def test_every_sound_that_the_tongue_makes_has_a_target():
    assert cue_book().sounds.keys() - TARGETS.keys() == set("pbmfvh")


@pytest.mark.parametrize("sound", TARGETS)
def test_a_target_touches_just_where_its_cue_says(sound):
    check_contact(sound, TARGETS[sound], Roof.typical())
    if in_lesson := explain(PASSAGE, sound, references=[reader(1)]):
        for (shape,) in in_lesson.targets.values():
            check_contact(sound, shape, in_lesson.roof)


def moves():
    """Each correction of a cue, with the sound that it starts from: what was said instead, else a schwa."""
    book = cue_book()
    yield from ((sound, "ə", move) for sound, cue in book.sounds.items() for move in cue.moves)
    for confusion in book.confusions:
        pairs = (pair for pair in confusion.of if pair[1] in TARGETS)
        yield from ((*pair, move) for pair in pairs for move in confusion.moves or ())


@pytest.mark.parametrize(("sound", "other", "move"), list(moves()))
def test_no_target_lies_the_other_way_from_a_correction_of_its_cue(sound, other, move):
    part, direction = move
    assert ((TARGETS[sound] - TARGETS[other])[PARTS[part]].mean() / DIRECTIONS[direction]).real > -MM


def test_the_two_kinds_of_r_differ_as_their_names_say():
    targets = explain(PASSAGE, "r").targets
    (bunched,), (tip_up,) = targets["bunched"], targets["tip-up"]
    assert tip_up[TIP].imag < bunched[TIP].imag - 3 * MM
    assert bunched[PARTS["middle"]].imag.mean() < tip_up[PARTS["middle"]].imag.mean()
    assert list(explain(PASSAGE, "s", "ʃ").targets) == ["natives"]


def test_the_players_target_for_l_reaches_a_traced_palate():
    middle = MIDDLE_OF_L
    [typical] = target_contours(PASSAGE, middle)
    ridge = typical[TIP] + (6, -6)
    [traced] = target_contours(PASSAGE, middle, ridge + np.array([(-40, -18), (-14, -10), (0, 0), (8, 8)]))
    assert np.linalg.norm(traced[TIP] - ridge) < 0.5 * np.linalg.norm(typical[TIP] - ridge)


def test_the_model_that_is_played_has_its_tip_on_the_ridge_for_l():
    contours = taught_contours(builtin_references()[0].reading_for(PASSAGE))
    [shape] = contours.points[contours.nearest(MIDDLE_OF_L)] @ (1, 1j)
    assert abs(shape[TIP] - sketches().sounds["l"].contact) < 2 * MM
    assert shape[TIP].imag < shape[BLADE].imag
