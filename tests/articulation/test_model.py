"""The native model, on simulated speakers for its logic and on real ones for its accuracy."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import sentences
from benchmarks.data import DATA
from benchmarks.simulated import reader
from tests import made
from tongue.articulation.assess import assess
from tongue.articulation.departure import departure_between
from tongue.articulation.gestures import gestures_of
from tongue.articulation.model import NativeModel, builtin_references, shipped_model
from tongue.articulation.observation import observe
from tongue.articulation.offset import find_offset
from tongue.core.geometry import resample
from tongue.core.numerics import auc
from tongue.core.reading import Reading
from tongue.core.signals import Contours
from tongue.explanation.targets import target_contours, target_for
from tongue.feedback.calibration import shipped_calibration
from tongue.training.articulation.corpus import Clip, load_clips
from tongue.training.articulation.regression import regress, sums_of
from tongue.training.articulation.trials import claimed_trials

LIMIT = shipped_calibration().tongue.different_above
LEARNER, CLEAN = reader(4, made.TAP, made.TEXT), reader(4, text=made.TEXT)
PASSAGE = reader(5)


def flagged(reading, *references):
    words = zip(reading.words, assess(reading, references).words, strict=True)
    return [word.text for word, seen in words if seen.log_odds is not None and seen.log_odds > LIMIT]


def with_contours(reading, **columns):
    return replace(reading, contours=replace(reading.contours, **columns))


def test_a_wrong_phone_is_found_and_named_with_no_references():
    assert (flagged(CLEAN), flagged(LEARNER), flagged(PASSAGE)) == ([], ["rain"], [])
    r, vowel, _ = assess(LEARNER).words[made.RAIN].phones
    assert (r.instead, vowel.log_odds < LIMIT) == ("D", True)


def test_phones_of_the_lips_are_left_to_the_audio():
    reading = reader(1, text="mob see talk shoe")
    assert [phone is None for phone in assess(reading).words[0].phones] == [True, False, True]


@given(st.floats(-0.7, 0.7), st.floats(0.05, 20), st.booleans(), st.floats(0.8, 1.2))
def test_turn_size_side_and_pixel_shape_change_nothing(turn, scale, mirrored, aspect):
    moved = (LEARNER.contours.points @ (1, 1j)) * scale * np.exp(1j * turn) + 30
    points = np.dstack([moved.real * (-1 if mirrored else 1) / aspect, moved.imag])
    other = replace(with_contours(LEARNER, points=points), aspect=aspect)
    assert [w.log_odds for w in assess(other).words] == pytest.approx([w.log_odds for w in assess(LEARNER).words])


@pytest.mark.parametrize("count", [7, 11, 42])
def test_any_number_of_evenly_spaced_points_ranks_the_wrong_word_first(count):
    def outline(reading):
        points = resample(reading.contours.points, count)
        return with_contours(reading, points=points, confidence=np.ones(points.shape[:2]))

    assert not flagged(outline(CLEAN))
    assert np.argmax([word.log_odds for word in assess(outline(LEARNER)).words]) == made.RAIN


def test_missing_keypoints_are_filled_in():
    lost = np.random.default_rng(0).random(LEARNER.contours.confidence.shape) < 0.1
    assert flagged(with_contours(LEARNER, points=np.where(lost[..., None], np.nan, LEARNER.contours.points))) == [
        "rain"
    ]


def test_an_error_made_every_time_is_caught_and_shows_as_a_merged_contrast():
    learner = reader(7, {"R": "L"})
    with_r = {word.text for word in learner.words if any(phone.symbol == "R" for phone in word.phones)}
    assert {"ran", "rushed", "Raising"} <= set(flagged(learner)) <= with_r
    merged, kept = (next(c for c in assess(r).contrasts if c.phones == ("R", "L")) for r in (learner, PASSAGE))
    assert merged.separation < 0.3 < 0.7 < kept.separation


def test_english_is_judged_alike_whatever_the_references():
    references = [reader(2, made.TAP, made.TEXT), CLEAN]
    assert assess(LEARNER, references).words == assess(LEARNER).words


@pytest.mark.parametrize("seed", range(4))
def test_a_tongue_that_is_unlike_natives_everywhere_flags_nothing(seed):
    assert flagged(sentences.unlike_natives(PASSAGE, seed)) == []


def test_each_phone_gives_the_ratio_of_each_substitute_that_the_tongue_makes():
    wrong, right = (assess(reading).words[made.RAIN].ratios[0] for reading in (LEARNER, CLEAN))
    assert min(wrong["D"], wrong[None]) > 0 > max(right["D"], right["L"], right[None])
    assert not {"R", "F", "HH"} & set(wrong)


def test_in_a_drill_the_tongue_backs_the_audio_even_when_every_try_is_wrong():
    right, wrong = (sentences.moved(reader(4, said, "rain " * 5), 9, 1.1) for said in (None, made.TAP))
    assert (find_offset(right), flagged(right)) == (0, [])
    assert find_offset(wrong) is not None
    assert min(word.ratios[0]["D"] for word in assess(wrong).words) > 0
    assert max(word.ratios[0]["D"] for word in assess(right).words) < -2


@given(st.floats(-2, 2))
def test_an_offset_is_found(offset):
    assert find_offset(with_contours(LEARNER, times=LEARNER.contours.times - offset)) == pytest.approx(offset, abs=0.03)


def test_pictures_of_other_words_fit_nowhere_and_are_not_judged():
    other = with_contours(PASSAGE, points=PASSAGE.contours.points[::-1])
    assert find_offset(other) is None
    for reading in (other, replace(PASSAGE, offset=None)):
        assert {word.unseen for word in assess(reading).words} == {"out_of_step"}
        assert target_contours(reading, reading.contours.times) is None


def test_without_english_phones_or_a_picture_there_is_no_offset_or_target():
    foreign = replace(CLEAN, words=tuple(replace(word, phones=()) for word in CLEAN.words))
    for reading, why in ((foreign, "no_reference"), (replace(CLEAN, contours=Contours.empty()), None)):
        assert (find_offset(reading), target_contours(reading, np.ones(1))) == (0, None)
        assert {(word.log_odds, word.unseen) for word in assess(reading).words} == {(None, why)}


def test_a_frozen_stretch_is_left_to_the_audio():
    contours, rain = LEARNER.contours, LEARNER.words[made.RAIN]
    held = np.where(
        (contours.times > rain.start) & (contours.times < rain.end), contours.nearest(rain.start), contours.frames
    )
    evidence = assess(with_contours(LEARNER, points=contours.points[held]))
    assert [word.unseen for word in evidence.words] == [None] * 3 + ["frozen"] + [None] * 4
    assert [note.code for note in evidence.notes] == ["frozen_picture"]
    wholly = with_contours(LEARNER, points=contours.points[0 * held])
    assert {word.unseen for word in assess(wholly.with_offset(find_offset(wholly))).words} == {"frozen"}


@pytest.mark.parametrize(("degrees", "zoom"), [(12, 1), (0, 1.25), (-10, 0.8)])
def test_a_slip_or_a_zoom_is_followed(degrees, zoom):
    moment = PASSAGE.words[50].end + 0.03
    slipped = sentences.moved(PASSAGE, degrees, zoom, moment)
    [note] = assess(slipped).notes
    assert (note.code, note.values) == ("probe_moved", (pytest.approx(moment, abs=0.1),))
    assert flagged(slipped) == flagged(slipped, PASSAGE) == []
    assert np.nanmean(abs(target_contours(slipped, slipped.contours.times) - slipped.contours.points)) < 2.5


def test_lost_words_flag_no_others_and_a_cut_word_is_not_judged():
    words = tuple(word if i % 3 else replace(word, start=0, end=0) for i, word in enumerate(PASSAGE.words))
    assert not flagged(replace(PASSAGE, words=words))
    rain, contours = LEARNER.words[made.RAIN], LEARNER.contours
    kept = contours.times < (rain.start + rain.end) / 2
    cut = with_contours(
        LEARNER, **{name: column[kept] for name, column in vars(contours).items() if column is not None}
    )
    assert (assess(cut).words[made.RAIN].unseen, flagged(cut)) == ("cut_off", [])


@pytest.mark.parametrize("side", [1, -1])
def test_the_target_is_where_the_speaker_puts_the_tongue_when_right(side):
    learner, clean = (with_contours(r, points=r.contours.points * (side, 1)) for r in (LEARNER, CLEAN))
    word = learner.words[made.RAIN]
    middle = (word.phones[0].start + word.phones[0].end) / 2
    right, wrong = clean.contours.at(middle), learner.contours.at(middle)
    in_reading, in_pause = target_contours(learner, np.array([middle, 0.0]))
    for target in (in_reading, target_for(word, 0, learner.contours)):
        assert abs(target - right).mean() < 0.7 * abs(target - wrong).mean()
    assert np.isnan(in_pause).all()


@pytest.mark.parametrize(
    ("points", "move", "part", "direction"),
    [([9, 10], (0, 14), "tip", "raise"), ([0, 1, 2], (14, 0), "root", "back"), ([0], (0, 0), "", "")],
)
def test_a_departure_names_the_part_and_the_way(points, move, part, direction):
    target = CLEAN.contours.points.mean(axis=0)
    mine = target.copy()
    mine[points] += move
    found = departure_between(mine, target, np.ones(11), 0.0)
    assert (found.part, found.direction) == (part, direction)
    assert departure_between(mine, target, np.full(11, 0.1), 0.0).part == ""


def test_the_models_say_the_learners_words_even_with_no_picture_or_times():
    audio_alone = replace(LEARNER, contours=Contours.empty())
    readings = [reference.reading_for(audio_alone) for reference in builtin_references()]
    assert len({reading.contours.points.tobytes() for reading in readings}) == 3
    for reading in readings:
        assert (reading.is_model, reading.words, flagged(reading)) == (True, LEARNER.words, [])
    untimed = Reading("", Contours.empty(), tuple(replace(w, start=0, end=0, phones=()) for w in LEARNER.words))
    assert len(builtin_references()[0].reading_for(untimed).spans) == len(LEARNER.words)


def test_the_information_is_that_of_the_dense_calculation():
    seen = observe(LEARNER, gestures_of(LEARNER.words), "keypoints")
    active = seen.activation.toarray()
    dense = (active.T @ seen.weighted(active)).reshape(len(seen.gestures), 2, -1, 2)
    np.testing.assert_allclose(seen.information, np.einsum("ibic->ibc", dense), atol=1e-9)


def test_training_learns_targets_that_tell_a_new_speakers_error(tmp_path):
    learned = regress(sums_of([Clip(str(seed), True, reader(seed)) for seed in (1, 2)], "keypoints"))
    replace(shipped_model(), natives=shipped_model().natives | {"keypoints": learned}).save(tmp_path / "model.npz")
    model = NativeModel.load(tmp_path / "model.npz")
    np.testing.assert_array_equal(model.natives["keypoints"].targets, learned.targets)
    assert np.argmax([word.log_odds for word in assess(LEARNER, model=model).words]) == made.RAIN


@made.needs_data
def test_the_shipped_model_still_suits_the_shipped_tracker(tmp_path):
    """The model has seen these speakers, so this guards against drift and measures nothing."""
    clips = load_clips(DATA / "sentences", tmp_path, only=("48ms-007.mp4", "70ms-008.mp4"))
    trials = claimed_trials(clips)
    wrong = [assess(trial.reading).words[trial.word].log_odds for trial in trials]
    good = [word.log_odds for clip in clips for word in assess(clip.reading).words]
    assert auc(wrong, good) > 0.9
    assert max(good) < LIMIT
    assert [find_offset(clip.reading) for clip in clips] == [0, 0]
