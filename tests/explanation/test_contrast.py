"""The explanation of a sound, on simulated speakers and on a real one."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

import tongue
from benchmarks.data import DATA
from benchmarks.sentences import moved
from benchmarks.simulated import reader
from tests import made
from tongue.articulation.assess import assess
from tongue.core.signals import Contours
from tongue.explanation.contrast import explain, partner_of
from tongue.explanation.sketches import MM
from tongue.feedback.cues import cue_book, cue_for
from tongue.io.audio import AUDIO_RATE
from tongue.school.lessons import current_lesson
from tongue.store.palates import Palate, save_palate
from tongue.store.recordings import load_playback, load_reading, recordings
from tongue.training.articulation.corpus import load_clips
from tongue.training.articulation.trials import claiming, tokens
from tongue.trajectories.results import Method
from tongue.ui.review.scenes import LessonScenes, clips_for
from tongue.ui.shared.acoustics import formants
from tongue.ui.shared.contrast_picture import contrast_picture, sentence
from tongue.ui.shared.explaining import Explainer

NATIVE, MERGED = reader(5), reader(7, {"L": "R"})


def explained(reading, sound="l", other="r", **more):
    return explain(reading, sound, other, contrasts=assess(reading).contrasts, **more)


def distance(one, other):
    return abs(one - other).mean() / MM


def test_a_merged_pair_is_drawn_alike_beside_targets_that_are_not():
    found = explained(MERGED)
    assert distance(*(one.shapes.mean(axis=0) for one in found.own)) < distance(*found.targets["natives"]) / 3
    assert "nearly the same shape" in sentence(found)
    assert "different shapes" in sentence(explained(NATIVE))


def test_an_l_said_as_r_gets_a_measured_correction_that_its_cue_allows():
    found = explained(MERGED, moves=cue_for("l", "R").moves)
    assert (found.correction.move, found.correction.tokens) == (("tip", "forward"), len(found.own[0].shapes))
    assert f"about {round(found.correction.mm)} mm" in sentence(found)
    assert explained(MERGED, moves=[("tip", "back")]).correction is None


def test_a_good_reading_gets_no_correction():
    found = (explain(NATIVE, sound, moves=cue.moves) for sound, cue in cue_book().sounds.items())
    assert {one.correction for one in found if one} == {None}


def test_the_probes_angle_zoom_and_side_change_nothing():
    turned = moved(MERGED, 20, 1.4)
    mirrored = replace(turned, contours=replace(turned.contours, points=turned.contours.points * (-1, 1)))
    np.testing.assert_allclose(explained(mirrored).own[0].shapes, explained(MERGED).own[0].shapes, atol=0.01)


def test_what_the_picture_cannot_show_is_not_explained():
    assert (
        explain(NATIVE, "v") is explain(NATIVE, "") is explain(replace(NATIVE, contours=Contours.empty()), "r") is None
    )
    assert [partner_of(*said) for said in (("r", "DX"), ("θ", "F"), ("-l", None), ("k", None))] == ["d", "s", "r", None]


def test_a_natives_own_way_is_a_target_under_their_label():
    found = explained(NATIVE, "k", None, references=[reader(1, {"K": "T"}), reader(2, text="see")])
    assert list(found.targets) == ["natives", 0]
    assert distance(found.targets[0][0], found.targets["natives"][0]) > 1
    html = contrast_picture(found, made.AWKWARD, [made.AWKWARD, ""])
    assert (html.count("<img"), html.count("&lt;img")) == (3, 4)


def test_a_students_palate_is_fitted_to_their_lesson_and_else_a_typical_one_is_labelled(school):
    aiko = next(one for one in recordings(school).values() if one.speaker.name == "Aiko")
    lesson = current_lesson(school, aiko)

    def shown():
        [scene] = clips_for(school, lesson, [LessonScenes(lesson).of_word(made.RAIN)])
        return scene["clips"][0], Explainer(school, lesson).of("r").html

    typical, html = shown()
    assert (typical.palate_label, "a typical one" in html) == ("typical palate", True)
    usual = load_playback(school, aiko).window.from_picture(load_reading(school, aiko).contours.points.mean(axis=0))
    palate = typical.palate[8:-4:4] - (0, 5)
    on_another_day = (
        np.column_stack([z.real, z.imag]) for z in (p @ (1, 1j) * (1.1 + 0.2j) + 9 for p in (palate, usual))
    )
    save_palate(school, aiko.speaker.id, Palate(*on_another_day))
    own, html = shown()
    assert (own.palate_label, "was traced" in html) == ("palate", True)
    assert abs(own.palate - palate).max() < 4


@pytest.mark.parametrize("references", [(), (1, 2)], ids=["models", "recordings"])
def test_only_a_peak_beyond_what_natives_show_is_marked(references):
    natives = [reader(seed, text=made.TEXT) for seed in references]
    peaks = tongue.compare(reader(4, {"R": "K"}, made.TEXT), natives).peaks
    assert [peak.word for peak in peaks if peak.beyond_natives] == [made.RAIN]
    assert {peak.beyond_natives for peak in peaks} == {True, False}


def test_with_nothing_to_go_by_no_peak_is_marked_or_faint():
    learner = reader(4, text=made.TEXT)
    results = (
        tongue.compare(learner, [reader(1, text=made.TEXT)]),
        tongue.compare(learner, method=Method("contour", "DL")),
    )
    assert {peak.beyond_natives for result in results for peak in result.peaks} == {None}


def test_the_formants_of_a_made_vowel_are_found_and_silence_has_none():
    voice = lfilter([1], [1, -0.97], np.arange(AUDIO_RATE // 2) % (AUDIO_RATE // 120) == 0)
    for hertz in (500, 1500, 2500, 3500, 4500):
        pole = np.exp((2j * hertz - 80) * np.pi / AUDIO_RATE)
        voice = lfilter([1], [1, -2 * pole.real, abs(pole) ** 2], voice)
    found = formants(np.append((voice - voice.mean()) / abs(voice).max(), np.zeros(len(voice))), 20)
    assert found[2:8] == pytest.approx(np.tile([500, 1500, 2500], (6, 1)), abs=60)
    assert np.isnan(found[12:]).all()


@made.needs_data
def test_a_real_speakers_r_claimed_as_l_is_corrected_and_their_own_sounds_are_not(tmp_path):
    [clip] = load_clips(DATA / "sentences", tmp_path, {"25fs-022.mp4"})
    reading = clip.reading
    assert [explain(reading, sound, moves=cue_for(sound).moves).correction for sound in "rls"] == [None] * 3
    claimed = claiming(claiming(reading, tokens(reading, "L"), "HH"), tokens(reading, "R"), "L")
    assert explain(claimed, "l", moves=cue_for("l", "R").moves).correction.move == ("middle", "lower")
