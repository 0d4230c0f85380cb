"""Setting homework, handing it in, and the roster. The readings are a simulated native's."""

import re
from datetime import date, datetime, timedelta
from unittest.mock import Mock

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from tests import made
from tests.live.spoken import opening, practising
from tongue.core.errors import TongueError
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.io.roster import Person
from tongue.live.drills import drill_of
from tongue.school import homework as handing_in
from tongue.school import jobs, people
from tongue.school.homework import hand_in, lesson_of, state_of
from tongue.school.outcomes import Outcome
from tongue.store.attempts import Try, add_try
from tongue.store.decisions import release
from tongue.store.homework import activity_since, add_assignment, all_homework, delete_assignment, homework_of
from tongue.store.listening import add_answers
from tongue.store.reports import awaiting_review
from tongue.store.speakers import add_speaker, speakers
from tongue.ui.home.homework import roster

TODAY = date.today()


@pytest.fixture
def pair(store, monkeypatch):
    """Two students. Their jobs wait until `work` is called."""
    monkeypatch.setattr(jobs.Queue, "_work", Mock())
    return [add_speaker(store, Person(name)) for name in ("Aiko", made.AWKWARD)]


def work(store):
    for status in jobs.statuses(store):
        jobs.queue(store)._do(status)


def state(store, student):
    return state_of(store, homework_of(store, student)[0])


def rows(store, shares):
    html = roster(store, list(speakers(store).values()), {one.speaker_id: one for one in shares})
    assert "<img" not in html
    cells = [re.findall("<t[hd]>(.*?)</t[hd]>", row) for row in re.findall("<tr>(.*?)</tr>", html)[1:]]
    return {name: [re.sub("<.*?>", "", cell).strip() for cell in rest] for name, *rest in cells}


def test_a_reading_awaits_review_once_and_only_as_its_own_students(store, pair, speech_model):
    aiko, other = pair
    number = add_assignment(store, "Week 1", opening().text, {aiko: []}, TODAY - timedelta(1))
    reading = wav_bytes(opening().samples, AUDIO_RATE)
    with pytest.raises(TongueError, match="withdrawn"):
        hand_in(store, other, number, reading)
    assert rows(store, all_homework(store))["Aiko"][0] == "Missing"

    hand_in(store, aiko, number, wav_bytes(0.3 * np.sin(np.arange(2 * AUDIO_RATE) * 0.1), AUDIO_RATE))
    work(store)
    assert state(store, aiko) == "unusable"
    for _click in range(2):
        hand_in(store, aiko, number, reading)
    assert (state(store, aiko), homework_of(store, aiko)[0].sendings) == ("analysing", 2)
    work(store)
    (lesson,) = awaiting_review(store)
    assert (lesson.speaker.id, lesson.title, lesson.released) == (aiko, "Week 1", False)
    assert lesson_of(store, homework_of(store, aiko)[0]) == lesson
    assert rows(store, all_homework(store))["Aiko"][0] == "Handed in late"
    people.move_recording(store, lesson.id, other)
    assert lesson_of(store, homework_of(store, aiko)[0]) is None
    delete_assignment(store, number)
    assert (all_homework(store), len(awaiting_review(store))) == ([], 1)


def test_what_is_past_the_limits_is_refused_and_uses_up_no_sending(store, pair, monkeypatch):
    aiko, samples = pair[0], opening().samples
    number = add_assignment(store, "Week 1", opening().text, {aiko: []}, TODAY)
    refused = {
        b"": "could not be read",
        b"#EXTM3U\nother.wav": "could not be read",
        wav_bytes(np.zeros(2 * AUDIO_RATE), AUDIO_RATE): "silent",
        wav_bytes(np.resize(samples[::3], 8000 * 310), 8000): "up to 5 minutes",
        bytes(10_000_001): "up to 5 minutes",
    }
    for content, reason in refused.items():
        with pytest.raises(TongueError, match=reason):
            hand_in(store, aiko, number, content)
    assert (state(store, aiko), jobs.statuses(store)) == ("missing", [])
    monkeypatch.setattr(jobs, "run", lambda *_: Outcome(cancelled=True))
    for _ in range(handing_in.MOST_SENDINGS):
        hand_in(store, aiko, number, wav_bytes(samples, AUDIO_RATE))
        work(store)
    with pytest.raises(TongueError, match="cannot be sent again"):
        hand_in(store, aiko, number, wav_bytes(samples, AUDIO_RATE))


def test_the_roster_counts_practice_from_when_it_was_set_and_all_goes_with_the_student(store, pair):
    aiko, other = pair

    def practise(verdict):
        add_try(store, aiko, "r", Try(drill_of("r", ["red"]).prompts[0].word, 0, verdict, None, None, None, b"", 1.0))

    practise("ok")
    sounds = {aiko: ["r", "θ", "v"], other: []}
    add_assignment(store, "Own targets", "", sounds, TODAY)
    with pytest.raises(TongueError, match="set already"):
        add_assignment(store, "Own targets", "", sounds, TODAY)
    for verdict in ("ok", "different", "unclear"):
        practise(verdict)
    add_answers(store, aiko, "θ", [("think", "think"), ("sink", "think")])
    shown = rows(store, all_homework(store))
    assert shown.pop("Aiko")[:4] == ["–", "r, θ Missing: v", "3 (1 good)", "1 of 2 right"]
    assert list(shown.values()) == [["–", "Missing", "0", "0", "0", "–"]]
    store.execute("UPDATE attempts SET made_at = TIMESTAMP '2020-01-01 09:00:30' + to_minutes(id % 2)")
    assert rows(store, [])["Aiko"][2:5] == ["4 (2 good)", "1 of 2 right", "3"]
    people.delete_speakers(store, [speakers(store)[aiko]])
    assert ([one.speaker_id for one in all_homework(store)], activity_since(store, datetime.min)) == ([other], {})


def test_one_click_sets_each_students_own_targets_from_released_lessons(school):
    def page(store, students):
        from tongue.ui.home.homework import class_homework

        class_homework(store, students)

    aiko, botan = (practising(school)[name] for name in ("Aiko", "Botan"))
    release(school, botan.id, False)
    app = AppTest.from_function(page, args=(school, [aiko.speaker, botan.speaker]), default_timeout=300).run()
    for label in ("Set this homework", "Set each student’s own targets", "Set each student’s own targets"):
        next(button for button in app.button if button.label == label).click().run()
        assert not app.exception
    assert [(one.speaker_id, one.sounds[:1], one.text, one.due) for one in all_homework(school)] == [
        (aiko.speaker.id, ("r",), "", TODAY + timedelta(7)),
        (botan.speaker.id, (), "", TODAY + timedelta(7)),
    ]
