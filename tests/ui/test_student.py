"""What a student is shown of a lesson, on the page and in the report. The lessons are simulated."""

import itertools
import re
import shutil
import threading
from base64 import b64decode
from dataclasses import replace
from datetime import date
from html import unescape
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from tests import made
from tests.planting import FINE, WRONG, plant
from tongue.articulation.results import Departure
from tongue.core.errors import TongueError
from tongue.core.signals import Phone, PhoneEvidence, Word
from tongue.explanation.sketches import sketches
from tongue.feedback.cues import ADDED, cue_book
from tongue.feedback.translation import in_language
from tongue.io.audio import AUDIO_RATE
from tongue.io.textgrid import write_words
from tongue.school.lessons import current_lesson, keep_lesson
from tongue.speech import voice
from tongue.store.attempts import Try, add_try
from tongue.store.comparisons import load_lesson
from tongue.store.cues import MAX_CUE, class_cues, set_class_cue
from tongue.store.decisions import annotate, comment_on_lesson, decide, release, set_targets
from tongue.store.opening import open_store
from tongue.store.preferences import set_shows_ipa
from tongue.store.recordings import recording, recordings
from tongue.store.removal import delete_recordings
from tongue.store.speakers import set_language
from tongue.ui.shared.lesson_cues import sound_cue, word_cue
from tongue.ui.shared.matching import Matcher
from tongue.ui.shared.mouth import mouth
from tongue.ui.student import listening, markup
from tongue.ui.student.focus import foci
from tongue.ui.student.progress import History, progress
from tongue.ui.student.report import lesson_report

TEXT = "red rain rock rice thick think look very desk cat"
RED, RAIN, ROCK, RICE, THICK, THINK, LOOK, VERY, DESK, CAT = range(10)
_seeds = itertools.count(20)


@pytest.fixture
def planted(store, tmp_path):
    def add(sounds, **more):
        seed = next(_seeds)
        stored = made.stored(store, made.contour_file(tmp_path / f"{seed}.csv", seed, text=TEXT), "Aiko", **more)
        return plant(store, stored.id, sounds)

    return add


def again(store, lesson):
    return current_lesson(store, recording(store, lesson.learner.id))


def rejudged(lesson, position, sound, **changes):
    """With one sound of one word judged otherwise."""
    changes = {"score": {"ok": FINE, "unclear": None}.get(changes.get("verdict"), WRONG)} | changes
    words, word = list(lesson.comparison.words), lesson.comparison.words[position]
    phones = tuple(replace(phone, **changes) if phone.sound == sound else phone for phone in word.phones)
    verdict = "different" if any(phone.flagged for phone in phones) else changes.get("verdict", "ok")
    words[position] = replace(word, phones=phones, verdict=verdict)
    return replace(lesson, id=None, comparison=replace(lesson.comparison, words=tuple(words)))


def read(html):
    return unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", html, flags=re.DOTALL))


def test_only_habits_get_cards_and_the_teachers_targets_come_first(store, planted):
    lesson = planted({"r", "k", "l", "v"})
    assert [focus.cue.topic for focus in foci(store, lesson)] == ["r", "k"]
    set_targets(store, lesson.learner.id, ["æ", "v"])
    vowel, *others = chosen = foci(store, lesson := again(store, lesson))
    assert [focus.cue.topic for focus in others] == ["v", "r"]
    assert (vowel.worst, vowel.best, vowel.cue.heard) == (None, None, "")  # "cat" is flagged for its k
    assert re.findall('data-sound="(.)"', markup.later(store, lesson, chosen)) == ["k"]


def test_a_substitute_is_named_only_if_shared_and_the_best_word_is_never_flagged(store, planted):
    lesson = rejudged(planted({"r"}), RED, "r", instead="L", score=0.9999)
    lesson = rejudged(lesson, RAIN, "r", score=0.999)
    (focus,) = foci(store, lesson)
    assert ("tap" in focus.cue.heard, focus.worst.position, focus.best) == (True, RAIN, None)
    lesson = rejudged(rejudged(lesson, RICE, "r", instead="W"), VERY, "r", verdict="ok", instead=None)
    (focus,) = foci(store, lesson)
    assert focus.cue.heard == ""
    assert read(markup.attempt_title(lesson, focus.best, best=True)) == "Your best very"


def test_added_vowels_share_one_card(store, planted):
    lesson, evidence = planted({"k", "t", "d", "s"}), PhoneEvidence(5, None, "UH", -15, 5)

    def with_vowels(judgement):
        phones = [
            replace(p.phone, audio=evidence if p.flagged and p is judgement.phones[-1] else None)
            for p in judgement.phones
        ]
        judged = [
            p if own.audio else replace(p, verdict="ok", score=FINE)
            for p, own in zip(judgement.phones, phones, strict=True)
        ]
        return replace(judgement, word=replace(judgement.word, phones=tuple(phones)), phones=tuple(judged))

    words = tuple(map(with_vowels, lesson.comparison.words))
    lesson = replace(lesson, comparison=replace(lesson.comparison, words=words))
    (focus,) = foci(store, lesson)
    assert (focus.cue.topic, focus.worst.sound in "ktds") == (ADDED, True)
    assert "8 of 8 words" in markup.focus(lesson, 1, focus)


@pytest.mark.parametrize(("part", "direction", "shown"), [("root", "back", True), ("tip", "raise", False)])
def test_the_arrow_is_drawn_only_if_it_agrees(store, planted, part, direction, shown):
    lesson = planted({"r"})
    departure = Departure(0.0, part, direction, [], [])
    words = [replace(w, advice=w.advice and replace(w.advice, departure=departure)) for w in lesson.comparison.words]
    lesson = replace(lesson, comparison=replace(lesson.comparison, words=tuple(words)))
    html = markup.focus(lesson, 1, foci(store, lesson)[0])
    assert ("From your scan" in html, mouth("r") not in html) == (shown, shown)


def test_the_report_has_every_comment_and_count_and_no_native_who_is_not_there(store, planted):
    lesson = planted({"r", "θ", "l", "v"})
    decide(store, lesson, [RED], "dismissed")
    decide(store, lesson, [CAT], "confirmed", "æ")
    annotate(store, lesson, RED, comment=made.AWKWARD, cue="Growl")
    annotate(store, lesson, DESK, comment="Lovely")
    annotate(store, lesson, CAT, cue="Open wide")
    comment_on_lesson(store, lesson.learner.id, "Well read")
    set_targets(store, lesson.learner.id, ["l", "v", "æ", "θ"])
    report = lesson_report(store, again(store, lesson))
    for words in (f"“red”: {made.AWKWARD}", "“desk”: Lovely", "“cat”: Open wide", "Well read", "Computer tongue"):
        assert words in read(report)
    assert "Growl" not in report  # its flag was dismissed
    assert "<img src=x" not in report
    assert "native" not in read(report.partition("<footer")[0]).lower()
    counts = re.findall(r'data-sound="(.+?)" data-flagged="(\d+)" data-judged="(\d+)"', report)
    assert sorted(counts) == [("l", "1", "1"), ("r", "4", "5"), ("v", "1", "1"), ("æ", "1", "1"), ("θ", "2", "2")]


def test_the_report_is_in_the_students_language_with_ipa_only_if_the_teacher_wants_it(store, planted):
    lesson = planted({"r", "θ"})
    set_targets(store, lesson.learner.id, ["θ"])
    set_language(store, lesson.learner.speaker.id, "ja")
    report = lesson_report(store, again(store, lesson))
    assert '<html lang="ja">' in report
    assert "2027年1月4日" in report
    assert "AIが日本語に翻訳" in report
    assert not re.search("[ɐ-ʯθð]", read(report))
    set_shows_ipa(store, True)
    assert "/θ/" in lesson_report(store, again(store, lesson))


def test_the_teachers_cues_for_the_class_and_for_a_word(store, planted):
    lesson = planted({"r"})
    built_in = sound_cue(store, lesson, "r").how
    set_class_cue(store, "r", "en", " Growl. ")
    annotate(store, lesson, RAIN, cue="Purr.")
    lesson = again(store, lesson)
    assert [word_cue(store, lesson, position).how for position in (RED, RAIN)] == ["Growl.", "Purr."]
    with in_language("ja"):
        assert sound_cue(store, lesson, "r").how == "Growl."
        set_class_cue(store, "r", "ja", "うなる。")
        assert sound_cue(store, lesson, "r").how == "うなる。"
    with pytest.raises(TongueError, match="1,000"):
        set_class_cue(store, "r", "en", "x" * (MAX_CUE + 1))
    assert class_cues(store, "en") == {"r": "Growl."}
    set_class_cue(store, "r", "en", "")
    assert sound_cue(store, lesson, "r").how == built_in


def test_progress_shows_each_released_lesson_and_calls_nothing_unjudged_fine(store, planted):
    first, second, third, _unreleased = (planted({"r"}, recorded_on=date(2027, 1, day)) for day in (4, 4, 11, 18))
    second = rejudged(rejudged(second, RED, "r", verdict="ok"), RAIN, "r", verdict="unclear")
    for position in (RED, RAIN, ROCK, RICE, VERY):
        third = rejudged(third, position, "r", verdict="unclear")
    for lesson in (first, second, third):
        keep_lesson(store, lesson)
        release(store, lesson.learner.id)
    rows = dict(re.findall(r'data-progress="(.+?)">(.*?)</div>', progress(History(store, first.learner.speaker.id))))
    assert re.findall("<li><b>(.*?)</b>", rows["r"]) == ["0/5", "1/4", "?"]
    assert rows["r"].count('class="ok"') == 1
    assert re.findall("<li><b>(.*?)</b>", rows["θ"]) == ["2/2"] * 3


def test_practice_tries_have_bars_of_their_own(store, planted):
    lesson = planted(())
    student = lesson.learner.speaker.id
    release(store, lesson.learner.id)
    for verdict in ("ok", "ok", "different", "unclear"):
        add_try(store, student, "r", Try(lesson.words[RED], 0, verdict, None, None, None, b"", 1.0))
    rows = re.findall(r'data-(progress|practice)="r">.*?<li><b>(.*?)</b>', progress(History(store, student)))
    assert rows == [("progress", "5/5"), ("practice", "2/3")]


def opened(store, student, by_teacher=False):
    def page(store, student, by_teacher):
        from tongue.ui.student.overview import show_student

        show_student(store, student, by_teacher=by_teacher)

    app = AppTest.from_function(page, args=(store, student, by_teacher), default_timeout=300).run()
    assert not app.exception
    return app


def shown(store, student):
    """The HTML of the whole page."""
    return "".join(element.proto.body for element in opened(store, student).get("html"))


@pytest.fixture(autouse=True)
def no_links(monkeypatch):
    """Only the running app knows its pages."""
    monkeypatch.setattr("tongue.ui.student.lesson.link", Mock())
    monkeypatch.setattr("tongue.ui.student.homework.link", Mock())


def test_the_page_does_without_the_voices_while_they_are_fetched(store, planted, monkeypatch):
    asked = threading.Event()
    monkeypatch.setattr(voice, "ready", lambda _name: False)
    monkeypatch.setattr(voice, "download", lambda _name: asked.set())
    student = (lesson := planted({"r"})).learner.speaker
    release(store, lesson.learner.id)
    assert "Computer voice" not in shown(store, student)
    assert asked.wait(60)


def test_the_report_holds_the_audio_of_its_words(school):
    aiko = next(stored for stored in recordings(school).values() if stored.speaker.name == "Aiko")
    report = lesson_report(school, plant(school, aiko.id, {"r"}, targets=["r"]))
    clips = dict(re.findall('<audio controls aria-label="(.*?)" src="data:audio/wav;base64,(.*?)"', report))
    assert list(clips) == ["Me: rain", "Native speaker: rain"]
    assert all(np.frombuffer(b64decode(clip), "<i2", offset=44).max() > 1000 for clip in clips.values())


def test_a_released_lesson_whose_natives_are_deleted_still_shows(school):
    people = {stored.speaker.name: stored for stored in recordings(school).values()}
    lesson = plant(school, people["Aiko"].id, {"r"}, targets=["r"])
    release(school, lesson.learner.id)
    assert "Native speaker" in lesson_report(school, lesson)
    delete_recordings(school, [people[name].id for name in ("Nat One", "Nat Two")])
    assert "It sounded like a quick tap" in shown(school, lesson.learner.speaker)
    report = read(lesson_report(school, load_lesson(school, lesson.id)).partition("<footer")[0])
    assert "Computer tongue" in report
    assert "native" not in report.lower()


def test_lessons_of_store_format_1_are_shown_and_printed(home):
    shutil.unpack_archive(Path(__file__).parents[1] / "store" / "formats" / "full" / "version-1.zip", home)
    store = open_store(home)
    lessons = [load_lesson(store, r.comparison_id) for r in recordings(store).values() if r.released]
    assert any(review.comment for lesson in lessons for review in lesson.reviews.values())
    for lesson in lessons:
        for html in (shown(store, lesson.learner.speaker), lesson_report(store, lesson)):
            assert all(review.comment in read(html) for review in lesson.reviews.values())


def test_a_flag_in_another_language_is_left_to_the_teacher(store, tmp_path):
    path = made.contour_file(tmp_path / "a.csv", 3, text="see talk")
    write_words(path.with_suffix(".TextGrid"), [Word("ありがとう", 0.2, 0.5), Word("さようなら", 0.6, 0.9)], 1.0)
    lesson = current_lesson(store, made.stored(store, path, "Ann"))
    decide(store, lesson, [1], "confirmed")
    release(store, lesson.learner.id)
    assert "Ask your teacher to say this word" in shown(store, lesson.learner.speaker)
    assert "Computer" not in read(lesson_report(store, again(store, lesson)))


def test_the_models_tongue_keeps_step_with_the_voice(store, planted):
    lesson = planted({"r"})
    word = lesson.words[RAIN]
    learner, model = Matcher(store, lesson).parts(word.start, word.end, natives=1)
    edges = (0.15, 0.5, 0.6, 0.9)
    phones = tuple(Phone(phone.symbol, *edges[i : i + 2]) for i, phone in enumerate(word.phones))
    samples = np.zeros(AUDIO_RATE)
    samples[round(0.5 * AUDIO_RATE)] = 1
    voiced = listening.in_step(model, [word], samples, [Word("rain", 0.15, 0.9, phones=phones)])
    assert voiced.moments[0] + voiced.audio.argmax() / AUDIO_RATE == pytest.approx(0.5, abs=1e-3)
    assert len(voiced.audio) / AUDIO_RATE == pytest.approx(voiced.moments[-1] - voiced.moments[0], abs=1e-3)
    assert voiced.moments[0] < 0.15 < 0.9 < voiced.moments[-1]
    assert len(voiced.moments) == len(learner.moments)
    before, after = model.reading.contours.times, voiced.reading.contours.times
    assert np.interp(word.phones[1].start, before, after) == pytest.approx(0.5, abs=0.03)
    assert [listening.label(part) for part in (model, voiced)] == ["Computer tongue", "Computer tongue and voice"]


def test_every_sound_has_a_sketch_and_its_tongue_reaches_where_it_touches():
    assert sketches().sounds.keys() == cue_book().sounds.keys()
    for sound, sketch in sketches().sounds.items():
        assert mouth(sound).startswith("<img")
        if sketch.touch and sketch.lips in ("open", "round"):
            assert np.linalg.norm(np.subtract(sketches().shapes[sketch.tongue], sketch.touch), axis=1).min() < 14, sound
    teeth, ridge = (266, 126), (244, 97)
    assert sketches().sounds["θ"].touch == teeth
    assert sketches().sounds["l"].touch == pytest.approx(ridge, abs=2)
