"""Drills, their verdicts, and what is kept of them."""

import queue
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from benchmarks.devices import in_a_room
from tests.live.sending import send
from tests.live.spoken import word
from tongue.core.errors import TongueError
from tongue.core.signals import Contours
from tongue.io.audio import AUDIO_RATE
from tongue.live import practice as practice_module
from tongue.live.drills import drill_of
from tongue.live.practice import Listeners, Practice
from tongue.live.targets import moved_like
from tongue.store import attempts, decisions, removal
from tongue.store.attempts import Filmed, PracticeDay, Try
from tongue.tracking.window import Window

pytestmark = pytest.mark.usefixtures("speech_model")

RIGHT = drill_of("r", ["right"])
MADE = Try(RIGHT.prompts[0].word, 0, "ok", 0.1, None, None, b"audio", 1.0)


class Student:
    def __init__(self, store, lesson, drill, alone=True):
        self.heard = queue.Queue()
        listeners = Listeners(
            lambda: None, lambda _prompt, made: self.heard.put(made), lambda _id: None, self.heard.put
        )
        self.practice = Practice(store, lesson.speaker.id, None, listeners, alone=alone)
        self.practice.begin(drill)

    def says(self, text):
        audio = in_a_room(0.3, word(text), 0.5)
        self.practice._began -= len(audio) / AUDIO_RATE  # as if it had taken its time to say
        send(self.practice, audio)
        return self.heard.get(timeout=120)


@pytest.mark.parametrize(
    ("sound", "words", "judged"),
    [
        ("r", ["right", "light"], ["r", "l"]),
        ("r", ["grass", "glass"], ["r", "l"]),
        ("-l", ["bell"], ["-l"]),
        ("l", ["bell"], None),
        ("r", ["right", "write"], None),
        ("r", ["rqzxk"], None),
        ("r", ["r" * 10_000], None),
        ("r", [], None),
        ("r", ["right", "light", "night"], None),
    ],
)
def test_a_drill_judges_the_phone_in_which_its_words_differ(sound, words, judged):
    drill = drill_of(sound, words)
    assert (drill and [prompt.sound for prompt in drill.prompts]) == judged


def test_wrong_tries_are_wrong_even_when_there_is_no_right_one(school, students):
    student = Student(school, students["Aiko"], RIGHT)
    assert [(made.verdict, made.instead) for made in map(student.says, ["light"] * 3)] == [("different", "L")] * 3
    assert student.says("moon") is None
    assert student.says("right").verdict == "ok"
    student.practice.close(wait=True)
    assert attempts.practice_days(school, students["Aiko"].speaker.id) == [PracticeDay(date.today(), "r", 1, 3, 0)]
    assert attempts.practice_days(school, students["Botan"].speaker.id) == []


def test_a_pair_goes_on_to_its_other_word_after_a_good_try(school, students):
    student = Student(school, students["Aiko"], drill_of("r", ["right", "light"]))
    tries = [(made.word.text, made.verdict) for made in map(student.says, ["light", "right", "right", "light"])]
    assert tries == [("right", "different"), ("right", "ok"), ("light", "different"), ("light", "ok")]
    student.practice.close(wait=True)


def test_nothing_is_judged_while_a_clip_plays(school, students):
    student = Student(school, students["Aiko"], RIGHT)
    student.practice.listen(False)
    send(student.practice, in_a_room(0.3, word("right"), 0.1))
    student.practice.listen(True)
    send(student.practice, in_a_room(1.0))
    student.practice.close(wait=True)
    assert student.heard.empty()


def test_a_student_alone_has_only_released_sounds_and_a_teacher_any(school, students):
    with pytest.raises(TongueError, match="only the sounds of your own lessons"):
        Student(school, students["Botan"], drill_of("ʒ", ["measure"]))
    student = Student(school, students["Aiko"], RIGHT)
    decisions.release(school, students["Aiko"].id, False)
    assert "only the sounds of your own lessons" in student.says("right")
    assert Student(school, students["Aiko"], drill_of("ʒ", ["measure"]), alone=False).practice.prompt.sound == "ʒ"


def test_the_limits_of_rate_and_length(school, students, monkeypatch):
    with pytest.raises(TongueError, match="faster than it can be spoken"):
        Student(school, students["Aiko"], RIGHT).practice.add_samples(0, np.zeros(60 * AUDIO_RATE))
    monkeypatch.setattr(practice_module, "MINUTES_AT_A_TIME", 0)
    with pytest.raises(TongueError, match="Take a break"):
        Student(school, students["Aiko"], RIGHT).practice.add_samples(0, np.zeros(100))
    monkeypatch.setattr(practice_module, "TRIES_A_DAY", 1)
    attempts.add_try(school, students["Aiko"].speaker.id, "r", MADE)
    with pytest.raises(TongueError, match="go on tomorrow"):
        Student(school, students["Aiko"], RIGHT)
    assert Student(school, students["Botan"], RIGHT).practice.drill is RIGHT


def test_old_tries_lose_their_media_but_still_count_and_all_go_with_the_student(school, students, monkeypatch):
    monkeypatch.setattr(attempts, "KEPT", 3)
    aiko, botan = (students[name].speaker.id for name in ("Aiko", "Botan"))
    other = attempts.add_try(school, botan, "r", MADE)
    ids = [attempts.add_try(school, aiko, "r", replace(MADE, audio=bytes([index]))) for index in range(5)]
    attempts.delete_try(school, aiko, other)
    kept = attempts.kept_attempts(school, aiko, "r")
    assert [one.id for one in kept] == [ids[0], *ids[-2:]]
    assert attempts.load_try(school, kept[-1]).audio == b"\x04"
    assert [day.tries for day in attempts.practice_days(school, aiko)] == [5]
    assert len(list(school.media.glob("*/try.msgpack"))) == 4
    removal.delete_speakers(school, [aiko])
    assert len(list(school.media.glob("*/try.msgpack"))) == 1
    with pytest.raises(TongueError, match="deleted"):
        attempts.add_try(school, aiko, "r", MADE)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_good_try_follows_the_probe_to_another_day(mirrored):
    x = np.linspace(-1, 1, 11)
    usual, good = (np.column_stack([150 + 60 * x, 140 - height * (1 - x**2)]) for height in (40, 55))
    own = Filmed(Contours(np.zeros(1), np.zeros(1), good[None], np.ones((1, 11))), (), Window(150, 130, 200), 0, usual)
    turn = 1.3 * np.array([[np.cos(0.2), np.sin(0.2)], [-np.sin(0.2), np.cos(0.2)]]) * (-1 if mirrored else 1, 1)
    today = Window(300, 200, 260, mirrored)
    np.testing.assert_allclose(moved_like(own, usual @ turn + 30, today), good @ turn + 30, atol=1e-6)
