"""Drills, their verdicts, and what is kept of them."""

import queue
import threading
from dataclasses import replace
from datetime import date

import cv2
import numpy as np
import pytest

from benchmarks.devices import in_a_room
from tests.live.sending import encoded, send
from tests.live.spoken import opening, word
from tongue.core.errors import TongueError
from tongue.core.options import Setup
from tongue.core.signals import Contours
from tongue.io.audio import AUDIO_RATE
from tongue.live import practice as practice_module
from tongue.live.devices import frames_in
from tongue.live.drills import drill_of
from tongue.live.overlay import Overlay
from tongue.live.practice import Listeners, Practice
from tongue.live.targets import moved_like
from tongue.store import attempts, decisions, removal
from tongue.store.attempts import Filmed, PracticeDay, Try
from tongue.tracking import frame_cache
from tongue.tracking.view import find_view
from tongue.tracking.window import Window

pytestmark = pytest.mark.usefixtures("speech_model")

RIGHT = drill_of("r", ["right"])
MADE = Try(RIGHT.prompts[0].word, 0, "ok", 0.1, None, None, b"audio", 1.0)


class Student:
    def __init__(self, store, lesson, drill, alone=True, overlay=None):
        self.heard = queue.Queue()
        put = self.heard.put
        listeners = Listeners(lambda: None, lambda _prompt, made: put(made), put, lambda _id: None, put)
        self.practice = Practice(store, lesson.speaker.id, overlay, listeners, alone=alone)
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
    assert student.says("moon") == "unheard"
    assert student.says("right").verdict == "ok"
    student.practice.close(wait=True)
    assert attempts.practice_days(school, students["Aiko"].speaker.id) == [PracticeDay(date.today(), "r", 1, 3, 0)]
    assert attempts.practice_days(school, students["Botan"].speaker.id) == []


def test_a_pair_goes_on_to_its_other_word_after_a_good_try(school, students):
    student = Student(school, students["Aiko"], drill_of("r", ["right", "light"]))
    tries = [(made.word.text, made.verdict) for made in map(student.says, ["light", "right", "right", "light"])]
    assert tries == [("right", "different"), ("right", "ok"), ("light", "different"), ("light", "ok")]
    student.practice.close(wait=True)
    days = attempts.practice_days(school, students["Aiko"].speaker.id)
    assert [(day.sound, day.ok, day.different) for day in days] == [("l", 1, 1), ("r", 1, 1)]


def test_nothing_is_judged_while_a_clip_plays(school, students):
    student = Student(school, students["Aiko"], RIGHT)
    student.practice.listen(False)
    send(student.practice, in_a_room(0.3, word("right"), 0.1))
    student.practice.listen(True)
    send(student.practice, in_a_room(1.0))
    student.practice.close(wait=True)
    assert student.heard.empty()


def held_up(student):
    """Nothing is judged until the event that this gives is set."""
    student.practice._judging.submit((busy := threading.Event()).wait, 120)
    return busy


def test_every_try_that_waits_is_judged_as_the_word_then_on_show_or_the_student_is_told(school, students, monkeypatch):
    monkeypatch.setattr(practice_module, "_MOST_WAITING", 5)
    student = Student(school, students["Aiko"], drill_of("r", ["right", "light"]), alone=False)
    busy = held_up(student)
    send(student.practice, in_a_room(0.5, *[word("right"), 0.6] * 6))
    assert student.heard.get(timeout=1) == "tooMany"
    busy.set()
    student.practice.close(wait=True)
    assert [(made.word.text, made.verdict) for made in student.heard.queue] == [("right", "ok")] * 5
    assert student.practice.prompt.word.text == "light"


def test_a_try_that_waits_while_the_drill_changes_is_stored_as_it_was_said_and_not_shown(school, students):
    student = Student(school, students["Aiko"], RIGHT, alone=False)
    busy = held_up(student)
    send(student.practice, in_a_room(0.5, word("right"), 0.6))
    student.practice.begin(drill_of("l", ["light"]))
    busy.set()
    student.practice.close(wait=True)
    assert student.heard.empty()
    assert [(day.sound, day.tries) for day in attempts.practice_days(school, students["Aiko"].speaker.id)] == [("r", 1)]


def test_a_try_that_began_before_tongue_listened_is_not_kept_as_the_first(school, students):
    student = Student(school, students["Aiko"], RIGHT)
    onset = np.argmax(abs(word("right")) > 0.05)
    send(student.practice, in_a_room(word("right")[onset:], 0.6))
    assert student.heard.get(timeout=60) == "cutOff"
    whole = student.says("right")
    student.practice.close(wait=True)
    (first,) = attempts.kept_attempts(school, students["Aiko"].speaker.id, "r")
    assert attempts.load_try(school, first).audio == whole.audio


def watch(overlay, shown, packets):
    for packet in packets:
        overlay.add(packet)
        shown.get(timeout=60)


@pytest.fixture
def scanner(school):
    """An overlay on a screen with a name over the fan, the frames that it shows, its packets, and the name's ink."""
    pictures, shown = opening().pictures[:100], queue.Queue()
    view = find_view(pictures[::8])
    x, y = view.window.x - 0.3 * view.window.size, view.window.y - 0.3 * view.window.size
    scale = view.window.size / 500
    ink = cv2.putText(np.zeros_like(pictures[0]), "TANAKA Aiko", (int(x), int(y)), cv2.FONT_HERSHEY_SIMPLEX, scale, 255)
    overlay = Overlay(shown.put, print, lambda _glimpses: Setup())
    overlay.use(view, pinned=True)
    yield overlay, shown, encoded([np.maximum(picture, ink) for picture in pictures]), ink
    overlay.close()


def test_a_tries_pictures_hold_no_name_and_the_next_student_has_their_own_target(school, students, scanner):
    overlay, shown, packets, ink = scanner
    aiko = Student(school, students["Aiko"], RIGHT, alone=False, overlay=overlay)
    watch(overlay, shown, packets[:50])
    send(aiko.practice, in_a_room(0.6, word("right"), 0.6), packets)
    made = aiko.heard.get(timeout=120)
    window = made.filmed.window

    def brightness(jpegs):
        return np.mean([frame_cache.decode(jpeg) for jpeg in jpegs], axis=0)[window.cut(ink) > 100].max()

    assert brightness(made.filmed.pictures) < 10
    aiko.practice.close(wait=True)
    unmasked = tuple(frame_cache.encode(frame.picture, window) for frame in frames_in(packets[:40]))
    older = replace(made, filmed=replace(made.filmed, pictures=unmasked))
    attempts.add_try(school, aiko.practice.speaker, "l", older)
    (kept,) = attempts.kept_attempts(school, aiko.practice.speaker, "l")
    assert brightness(attempts.load_try(school, kept).filmed.pictures) < 10 < 100 < brightness(unmasked)

    assert aiko.practice.target(RIGHT.prompts[0]) is not None
    botan = Student(school, students["Botan"], RIGHT, alone=False, overlay=overlay).practice
    assert botan.target(RIGHT.prompts[0]) is None
    watch(overlay, shown, packets[50:90])
    assert botan.target(RIGHT.prompts[0]) is not None
    assert overlay.recent().times[0] == packets[50].time
    watch(overlay, shown, [packets[90]._replace(time=packets[90].time + 10)])
    assert botan.target(RIGHT.prompts[0]) is None, "the probe has been away, and may be under another chin"


def test_a_student_with_no_released_lesson_can_practise_any_sound(school, students):
    decisions.release(school, students["Aiko"].id, False)
    assert Student(school, students["Aiko"], drill_of("ʒ", ["measure"])).practice.prompt.sound == "ʒ"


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
