"""What the teacher's pages are made from, without a browser."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

from benchmarks.simulated import reader
from tests import made
from tests.planting import plant
from tongue.core.errors import TongueError
from tongue.core.signals import Word
from tongue.feedback.diagnosis import Token, diagnose
from tongue.feedback.results import Judgement
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.io.textgrid import write_words
from tongue.school.lessons import current_lesson
from tongue.store.boundaries import room_for
from tongue.store.recordings import recordings
from tongue.store.tally import Tally
from tongue.ui.home.heat_map import heat_map, shade
from tongue.ui.review import actions, findings
from tongue.ui.review.housekeeping import _offset_in_words
from tongue.ui.review.scenes import LessonScenes, Scene, clips_for
from tongue.ui.shared import parts
from tongue.ui.shared.acoustics import HIGHEST_HZ, spectrogram, waveform
from tongue.ui.shared.matching import Matcher
from tongue.ui.student.listening import beside


@pytest.fixture
def lesson(school):
    return plant(school, next(r.id for r in recordings(school).values() if r.speaker.name == "Aiko"), {"r"})


def with_word(lesson, position, judgement):
    words = [judgement if i == position else word for i, word in enumerate(lesson.comparison.words)]
    return replace(lesson, comparison=replace(lesson.comparison, words=tuple(words)))


@given(some.integers(500, 7500), some.floats(0.2, 0.8))
def test_a_tone_shows_at_its_frequency_from_its_onset(hertz, onset):
    times = np.arange(AUDIO_RATE) / AUDIO_RATE
    samples = 0.5 * np.sin(2 * np.pi * hertz * times) * (times > onset)
    picture, levels = spectrogram(samples, 100), waveform(samples, 100)
    assert HIGHEST_HZ * (1 - picture[:, 90].argmin() / (len(picture) - 1)) == pytest.approx(hertz, abs=150)
    assert (picture.min(axis=0) < 128).argmax() == pytest.approx(100 * onset, abs=1.5)
    assert (levels > 0.5).argmax() == pytest.approx(100 * onset, abs=1.5)


def test_silence_looks_silent():
    assert (spectrogram(np.zeros(1000), 50).min(), waveform(np.zeros(1000), 50).max()) == (255, 0)


def test_few_words_cannot_make_a_dark_cell():
    def shade_of(wrong, fine):
        return shade(*diagnose([Token("r", "red", 3)] * wrong + [Token("r", "red", -9)] * fine))

    assert shade_of(1, 17) == shade_of(1, 0) < shade_of(7, 2) < shade_of(30, 0)


def test_the_heat_map_keeps_names_and_sounds_as_text(lesson):
    stored = replace(lesson.learner, speaker=replace(lesson.learner.speaker, name=made.AWKWARD))
    assert "<img" not in heat_map([(stored, {}, {f'"{made.AWKWARD}': Tally(1, 1)})])


def test_the_heat_map_has_every_flag_and_target(lesson):
    tallies = {f"sound {number}": Tally(1, 9) for number in range(30)}
    table = heat_map([(replace(lesson.learner, targets=("ʒ",)), {}, tallies)])
    assert (table.count('scope="col"'), table.count("★")) == (31, 1)


@pytest.mark.parametrize(
    ("basis", "standing", "verb"),
    [("heard", "heard", "sounded"), ("seen", "seen", "looked"), ("both", "heard and seen", "sounded")],
)
def test_a_flag_says_what_it_rests_on(lesson, basis, standing, verb):
    lesson = with_word(lesson, made.RAIN, replace(lesson.comparison.words[made.RAIN], basis=basis))
    assert findings.standing(lesson, made.RAIN).endswith(f": {standing}")
    assert findings.of_word(lesson, made.RAIN).startswith(f"The r {verb} like ")


def test_a_word_that_was_not_said_is_offered_the_place_between_its_neighbours(school, lesson):
    lesson = with_word(lesson, 2, Judgement(Word("shoe"), "missing"))
    scenes, words = LessonScenes(lesson), lesson.words
    assert (scenes.of_word(2).start, scenes.of_word(2).end) == (words[1].end, words[3].start)
    assert [scenes.room(i) for i in range(8)] == [room_for(words, i, lesson.learner.duration) for i in range(8)]


def test_a_still_is_the_frame_that_the_moving_clip_opens_at(school, lesson):
    scene = LessonScenes(lesson).of_peak(lesson.comparison.peaks[0])
    still, moving = (answer["clips"] for answer in clips_for(school, lesson, [replace(scene, still=True), scene]))
    for one, whole in zip(still, moving, strict=True):
        time = np.interp(scene.at, moving[0].moments, whole.moments)
        assert one.pictures == [whole.pictures[abs(whole.times - time).argmin()]]


@pytest.mark.parametrize("scene", [Scene(-5, -4, -4.5), Scene(0, 0.02, 0), Scene(900, 901, 900)])
def test_a_scene_beyond_the_recording_is_silence_and_the_nearest_frame(school, lesson, scene):
    [answer] = clips_for(school, lesson, [scene])
    assert answer["clips"][0].pictures
    assert answer["clips"][0].waveform[0] == 0


def test_without_a_path_speakers_meet_at_the_words_boundaries(school, lesson):
    curves = lesson.comparison.curves
    lost = replace(lesson.comparison, curves=replace(curves, matched=np.full_like(curves.matched, np.nan)))
    word = lesson.words[made.RAIN]
    mine, native = Matcher(school, replace(lesson, comparison=lost)).parts(word.start, word.end, natives=1)
    theirs = native.reading.words[made.RAIN]
    assert [native.time_of(time, mine) for time in (word.start, word.end)] == pytest.approx([theirs.start, theirs.end])


def test_one_model_is_shown_beside_a_tongue_and_none_beside_audio_alone(store, tmp_path):
    spoken = made.stored(store, made.contour_file(tmp_path / "seen.csv", 1), "Aiko")
    (tmp_path / "seen.TextGrid").rename(tmp_path / "heard.TextGrid")
    (tmp_path / "heard.wav").write_bytes(wav_bytes(0.3 * np.sin(np.arange(5 * AUDIO_RATE) / 9), AUDIO_RATE))
    for stored, models in ((spoken, [False, True]), (made.stored(store, tmp_path / "heard.wav", "Botan"), [False])):
        lesson = current_lesson(store, stored)
        [answer] = clips_for(store, lesson, [LessonScenes(lesson).of_word(made.RAIN)])
        assert [clip.model for clip in answer["clips"]] == models
        parts = beside(Matcher(store, lesson).parts(0.5, 1, natives=1), lesson.words[:1])
        assert [part.is_model for part in parts if part.reading.has_contours] == (models if stored is spoken else [])


def test_each_files_offset_is_shown(store, tmp_path):
    first = made.stored(store, made.contour_file(tmp_path / "first.csv", 1), "Aiko")
    assert _offset_in_words(store, first) == "Offset: audio and picture are taken to be in step"
    late = made.contour_file(tmp_path / "late.csv", 2)
    words = [word.moved(word.start + 0.15, word.end + 0.15) for word in reader(2, text=made.TEXT).words]
    write_words(late.with_suffix(".TextGrid"), words[:6], words[-1].end)
    both = made.stored(store, late, "Aiko", lesson=first.id)
    assert re.search(r"file 1, .* in step; in file 2, the audio came 0.1\d s later", _offset_in_words(store, both))


def test_an_action_on_a_text_that_has_changed_is_refused(school, lesson):
    named = {"id": 1, "recording": lesson.learner.id}
    for action in (
        actions.Comment(**named, position=made.RAIN, word="train", text="Good"),
        actions.Comment(**named, position=80, word="rain", text="Good"),
        actions.Decide(**named, decision="dismissed", flags=[actions.Flags("r", [made.RAIN])], text_stamp=0),
    ):
        with pytest.raises(TongueError, match="text of this lesson has changed"):
            action.carry_out(school)
    assert not school.rows("FROM word_reviews")


@pytest.mark.parametrize("path", sorted((Path(parts.__file__).parents[1] / "web").rglob("*.js")), ids=lambda p: p.name)
def test_the_modules_of_a_script_share_no_name(path):
    script = parts.script_of(path.as_posix().rpartition("/web/")[2])
    names = Counter(re.findall(r"^(?:export )?(?:async )?(?:const|let|class|function) (\w+)", script, re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []
    assert not re.search(r"^import ", script, re.MULTILINE)
