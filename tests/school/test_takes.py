"""Lessons of several files."""

from dataclasses import replace
from datetime import date

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tongue
from tests import made
from tests.school.conftest import DRILL
from tests.school.test_lessons import lesson_of, of
from tongue.core.errors import BadFile, TongueError
from tongue.core.options import Options
from tongue.core.signals import Word
from tongue.io.audio import AUDIO_RATE, read_audio
from tongue.io.files import open_recording
from tongue.io.movie import write_movie
from tongue.io.roster import Person
from tongue.io.textgrid import write_words
from tongue.school import analysis, intake, reanalysis
from tongue.school.intake import Addition
from tongue.school.splicing import splice
from tongue.store import boundaries, corrections, decisions, media, reports, takes
from tongue.store.recordings import audio_path, load_playback, load_reading, recording, recordings
from tongue.tracking import frame_cache
from tongue.tracking.scan import Scan

SENTENCES = ["See the red road.", "Call three.", "Go to the thick shoe.", "Rain talks.", "Two keys."]


def sentence_files(folder):
    return [made.contour_file(folder / f"{i}.csv", 4, text=text) for i, text in enumerate(SENTENCES)]


@pytest.mark.parametrize("typed", [False, True])
def test_five_files_of_a_sentence_each_give_one_lesson(store, tmp_path, typed):
    files = sentence_files(tmp_path)
    first, *more = files[::-1] if typed else files
    options = Options(" ".join(SENTENCES) if typed else None)
    stored = made.stored(store, first, "Aiko", more_paths=tuple(map(str, more)), options=options)
    reading = load_reading(store, stored)
    assert (len(recordings(store)), stored.takes) == (1, 5)
    assert [(w.text, w.sentence) for w in reading.words] == [
        (word, number) for number, text in enumerate(SENTENCES) for word in text.strip(".").split()
    ]
    assert (np.diff(reading.spans.ravel()) > 0).all()
    assert (np.diff(reading.contours.times) > 0).all()
    assert (np.diff(reading.contours.frames) > 0).all()
    alone, rain = tongue.read(files[3]), reading.words[11]
    assert rain.duration == pytest.approx(alone.words[0].duration)
    assert reading.contours.points[reading.contours.nearest(rain.start + 0.1)] == pytest.approx(
        alone.contours.points[alone.contours.nearest(alone.words[0].start + 0.1)]
    )
    again = intake.add(store, Addition(str(files[2]), Person("Aiko"), date.today(), more_paths=(str(files[0]),)))
    assert (again.id, again.new) == (stored.id, False)


def test_a_retake_replaces_its_words_and_the_teachers_work_stays_with_what_it_was_about(drill, tmp_path):
    before = lesson_of(drill, "Aiko")
    number, contours = before.learner.id, load_reading(drill, before.learner).contours
    frame = int(contours.frames[contours.nearest(before.words[6].start + 0.1)])
    decisions.decide(drill, before, [2, 6], "confirmed", "r")
    decisions.annotate(drill, before, 2, "No tap")
    boundaries.move_word(drill, before, 7, before.words[7].start + 0.03, before.words[7].end)
    corrections.move_point(drill, number, contours, frame, 5, (200, 100))
    before = lesson_of(drill, "Aiko")

    retake = made.contour_file(tmp_path / "retake.csv", 4, text="red road")
    assert made.stored(drill, retake, "Aiko", lesson=number).id == number
    after = lesson_of(drill, "Aiko")
    first, second = (take.id for take in takes.takes(drill, number))
    assert [piece.take for piece in after.learner.pieces] == [first, second, first]
    assert after.words[2].duration == pytest.approx(tongue.read(retake).words[0].duration)
    assert [after.decision(i) for i in (2, 6)] == [None, "confirmed"]
    assert (after.review(2).comment, after.words[7].duration) == ("No tap", pytest.approx(before.words[7].duration))
    assert reports.class_tallies(drill)[number] == after.tally
    contours = load_reading(drill, after.learner).contours
    row = contours.nearest(after.words[6].start + 0.1)
    assert contours.points[row, 5].tolist() == [200, 100]
    corrections.move_point(drill, number, contours, int(contours.frames[row]), 6, (210, 100))

    reanalysis.remove_take(drill, number, second)
    back = lesson_of(drill, "Aiko")
    assert (back.reviews, back.words) == (before.reviews, before.words)
    assert corrections.corrected_frames(drill, number)[frame][1] == [5, 6]
    with pytest.raises(TongueError, match="only take"):
        reanalysis.remove_take(drill, number, first)


@pytest.mark.parametrize("found", [True, False])
def test_a_retake_of_other_words_leaves_a_word_where_the_teacher_put_it(store, tmp_path, found):
    path = made.contour_file(tmp_path / "a.csv", 4, text=DRILL)
    words = list(tongue.read(path).words)
    red, road = words[2:4]
    words[2:4] = [red.moved(red.start, red.start + 0.04)] * found + [road.moved(red.start + 0.05, road.end)]
    write_words(path.with_suffix(".TextGrid"), words, 9)
    number = made.stored(store, path, "Aiko", options=Options(DRILL)).id
    boundaries.move_word(store, lesson_of(store, "Aiko"), 2, red.start, red.end)
    made.stored(store, made.contour_file(tmp_path / "b.csv", 5, text="road call"), "Aiko", lesson=number)
    lesson = lesson_of(store, "Aiko")
    assert (lesson.words[2].start, lesson.words[2].end) == pytest.approx((red.start, red.end))
    assert lesson.learner.pieces[0].end >= red.end
    boundaries.reset_word(store, lesson, 2)
    assert lesson_of(store, "Aiko").words[2].duration == pytest.approx(0.04 * found, abs=1e-3)


def filmed(path, text, change=np.asarray, delay=0.0, pitch=0.1):
    frames, _, words = made.pictures(4, text=text)
    frames = [frame._replace(picture=np.ascontiguousarray(change(frame.picture))) for frame in frames]
    write_movie(path, frames, 0.3 * np.sin(np.arange(len(frames) * AUDIO_RATE // 30) * pitch))
    write_words(path.with_suffix(".TextGrid"), [w.moved(w.start + delay, w.end + delay) for w in words], 9)
    return path


def test_takes_with_their_own_view_and_offset_play_as_one_and_are_analysed_again_as_one(store, tmp_path, monkeypatch):
    def mirrored_and_larger(picture):
        return cv2.resize(picture[:, ::-1], None, fx=1.5, fy=1.5)

    options = Options("see rain. talk go.", offset=0.0)
    stored = made.stored(store, filmed(tmp_path / "a.mp4", "see rain"), "Aiko", options=options)
    turned = filmed(tmp_path / "b.mp4", "talk go", mirrored_and_larger, delay=0.1, pitch=0.3)
    stored = made.stored(store, turned, "Aiko", lesson=stored.id, options=Options(offset=0.1))
    plain = made.stored(store, filmed(tmp_path / "c.mp4", "talk go"), "Botan", options=Options(offset=0.0))

    def seen(stored, position):
        """In the middle of a word: the contour, and the cached frame's brightness along it and 25 pixels above."""
        reading, playback = load_reading(store, stored), load_playback(store, stored)
        row = int(reading.contours.nearest(reading.words[position].start + 0.15))
        [jpeg] = frame_cache.read_frames(store.media / stored.media / media.FRAMES, playback.film_ends, [row])
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
        x, y = playback.window.from_picture(reading.contours.points[row, 3:9]).round().astype(int).T
        return reading.contours.points[row], picture[y, x].mean(), picture[y + 25, x].mean()

    (contour, along, beside), (expected, *_) = seen(stored, 2), seen(plain, 0)
    assert np.linalg.norm(contour - expected, axis=1).mean() * load_reading(store, plain).mm_per_unit < 1.5
    assert along > 1.5 * beside
    samples = read_audio(audio_path(store, stored), AUDIO_RATE)
    for word, pitch in zip(load_reading(store, stored).words, (0.1, 0.1, 0.3, 0.3), strict=True):
        heard = samples[round(word.start * AUDIO_RATE) :][:2000]
        assert abs(np.fft.rfft(heard)).argmax() * 2 * np.pi / 2000 == pytest.approx(pitch, abs=0.01)

    reanalysis.reanalyse(store, stored.id, replace(options, tracker="edges"))
    assert [(t.used_options().tracker, t.used_options().offset) for t in takes.takes(store, stored.id)] == [
        ("edges", 0.0),
        ("edges", 0.1),
    ]
    monkeypatch.setattr(analysis, "scan", None)
    before = load_reading(store, plain)
    reanalysis.reanalyse(store, plain.id, Options("now talk go", offset=0.2))
    after = load_reading(store, recording(store, plain.id))
    assert (after.contours.times - before.contours.times, len(after.words)) == (pytest.approx(0.2), 3)
    assert store.media_in_use() == {folder.name for folder in store.media.iterdir()}


def test_files_that_cannot_join_a_lesson_are_refused_and_change_nothing(drill, videos, tmp_path):
    before, aiko = made.everything(drill), of(drill, "Aiko")
    with pytest.raises(TongueError, match="must all have pictures, or all be contours"):
        made.stored(drill, videos["other"], "Aiko", lesson=aiko.id)
    with pytest.raises(TongueError, match="That lesson is Aiko’s"):
        made.stored(drill, made.contour_file(tmp_path / "b.csv", 5), "Botan", lesson=aiko.id)
    with pytest.raises(BadFile, match="already stored, as a recording of Aiko"):
        made.stored(drill, made.contour_file(tmp_path / "a.csv", 4, text=DRILL), "Someone new")
    with pytest.raises(BadFile, match="does not exist"):
        made.stored(drill, tmp_path / "b.csv", "Botan", more_paths=(str(tmp_path / "gone.csv"),))
    assert made.everything(drill) == before


def test_takes_that_were_tracked_while_recording_are_stored_with_their_palate(store, tmp_path, monkeypatch):
    monkeypatch.setattr(analysis, "scan", None)
    lesson, palate = None, np.array([[150.0, 90], [200, 70], [250, 90]])
    for path in sentence_files(tmp_path)[:2]:
        opened = open_recording(path)
        with store.staging() as scratch:
            scanned, heard = Scan(opened.contours, "imported"), analysis.listen(opened, Options())
            take = analysis.assemble(opened, scanned, heard, scratch / "take", Options(), palate)
            lesson = intake.keep(store, [take], Person("Aiko"), date.today(), lesson).id
    stored = recording(store, lesson)
    assert (stored.takes, len(load_reading(store, stored).words)) == (2, 6)
    assert load_playback(store, stored).overlays["palate"].points[0] == pytest.approx(palate)


def take_of(positions, text):
    times = {position: 1.0 + rank for rank, position in enumerate(positions)}
    return [replace(w, start=times[i], end=times[i] + 0.5) if i in times else w for i, w in enumerate(text)]


@given(st.lists(st.lists(st.integers(0, 7), unique=True), min_size=1, max_size=4))
def test_each_word_comes_once_from_the_last_take_that_said_it_and_no_moment_is_used_twice(said):
    text = [Word(letter) for letter in "abcdefgh"]
    words = {take: take_of(positions, text) for take, positions in enumerate(said)}
    whole, stretches = splice(words, dict.fromkeys(words, (0.0, 10.0)))
    last = {position: take for take, positions in enumerate(said) for position in positions}
    assert whole == text
    assert [(position, s.take) for s in stretches for position in s.words] == sorted(last.items())
    assert all(s.start <= word.start < word.end <= s.end for s in stretches for word in s.words.values())
    for take in words:
        edges = np.ravel(sorted((s.start, s.end) for s in stretches if s.take == take))
        assert (np.diff(edges) >= 0).all()


def test_a_retake_that_runs_into_the_next_sentence_does_not_displace_it():
    text = [Word(letter, sentence=i // 4) for i, letter in enumerate("abcdefgh")]
    _, stretches = splice({1: take_of(range(8), text), 2: take_of(range(5), text)}, {1: (0, 10), 2: (0, 10)})
    assert [(s.take, list(s.words)) for s in stretches] == [(2, [0, 1, 2, 3]), (1, [4, 5, 6, 7])]


def test_a_doubtful_word_of_a_retake_replaces_none_but_fills_a_gap():
    text = [Word(letter) for letter in "abc"]
    retake = [
        replace(word, confidence=sure) for word, sure in zip(take_of(range(3), text), (0.3, 0.9, 0.3), strict=True)
    ]
    _, stretches = splice({1: take_of(range(2), text), 2: retake}, {1: (0, 10), 2: (0, 10)})
    assert [(s.take, list(s.words)) for s in stretches] == [(1, [0]), (2, [1, 2])]
