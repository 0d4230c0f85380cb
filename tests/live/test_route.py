"""Who may use the live route, and for what. The app here is the route alone, in this process."""

import json
from contextlib import contextmanager
from itertools import takewhile

import numpy as np
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from tongue.school import signin
from tongue.store import credentials
from tongue.store.palates import palate_of
from tongue.ui import SIGN_IN_VARIABLE
from tongue.ui.live import connection
from tongue.ui.live.messages import MEDIA
from tongue.ui.live.record import sentences_of
from tongue.ui.live.route import PATH, ROUTES

SIGN_IN, UNUSABLE = "Sign in again", "cannot use"


@pytest.fixture
def connect(school, students, monkeypatch):
    monkeypatch.setenv(SIGN_IN_VARIABLE, "1")
    codes = credentials.access_codes(school)
    secrets = {name: codes[stored.speaker.id] for name, stored in students.items()} | {"teacher": "teacher password"}

    @contextmanager
    def connected(who, page="practise", pictures=False, origin="http://testserver"):
        token = signin.sign_in(school, secrets.get(who, who), "test") if who else ""
        with client.websocket_connect(PATH, headers={"Origin": origin}) as socket:
            socket.send_json({"type": "Hello", "token": token, "page": page, "pictures": pictures})
            yield socket

    with TestClient(Starlette(routes=ROUTES)) as client:
        yield connected


def ended(socket):
    while (news := socket.receive_json())["type"] != "ended":
        assert news["type"] == "ready"
    return news["reason"]


def test_only_a_teacher_sends_pictures_or_records_and_only_from_tongues_own_pages(school, connect):
    credentials.set_password(school, "researcher", "researcher password")
    refused = [("",), ("researcher password",), ("Aiko", "record"), ("Aiko", "practise", True)]
    for who in [*refused, ("teacher", "record", False, "http://elsewhere.example")]:
        with connect(*who) as socket:
            assert SIGN_IN in socket.receive_json()["reason"]
    for who in [("Aiko",), ("teacher", "record", True)]:
        with connect(*who) as socket:
            assert socket.receive_json() == {"type": "ready"}


def test_a_student_practises_only_as_themselves(connect, students, speech_model):
    with connect("Aiko") as socket:
        socket.receive_json()
        for name, answer in {"Botan": "refused", "Aiko": "listening"}.items():
            socket.send_json({"type": "Practise", "student": students[name].speaker.id, "sound": "r", "words": ["red"]})
            assert socket.receive_json()["type"] == answer


def test_a_revoked_code_ends_the_connection(school, connect, students, monkeypatch):
    monkeypatch.setattr(connection, "_CHECK_EVERY", 0.05)
    with connect("Aiko") as socket:
        assert socket.receive_json() == {"type": "ready"}
        credentials.revoke_code(school, students["Aiko"].speaker.id)
        assert SIGN_IN in ended(socket)


def test_a_student_has_one_connection_and_the_class_a_limit(connect, monkeypatch):
    monkeypatch.setattr(connection, "MOST_STUDENTS", 1)
    with connect("Aiko") as first:
        first.receive_json()
        with connect("Botan") as other:
            assert "Many students" in ended(other)
        with connect("Aiko") as second:
            assert second.receive_json() == {"type": "ready"}
            assert "another window" in ended(first)


def test_a_message_that_makes_no_sense_ends_the_connection_with_a_sentence(connect):
    samples = np.zeros(100, "<i2").tobytes()
    headers = [(np.nan, 48_000, 1), (0, 1, 1), (0, 0, 0), (0, 48_000, 0), (0, 48_000, 3)]
    media = [b"x", *(MEDIA.pack(*header) + samples for header in headers)]
    for message in ["{", json.dumps({"type": "Listen"}), *media, MEDIA.pack(0, 48_000, 1) + samples * 10_000]:
        with connect("Aiko") as socket:
            socket.send({"type": "websocket.receive", "text" if isinstance(message, str) else "bytes": message})
            assert UNUSABLE in ended(socket)
    with connect("teacher", "record", True) as socket:
        socket.send_bytes(MEDIA.pack(0, 0, 0) + b"a broken frame")
        assert "cannot be decoded" in ended(socket)


def answer(socket, **order):
    """All that the server says to an order, which is over when it has answered a Ping."""
    socket.send_json(order)
    socket.send_json({"type": "Ping"})
    return list(takewhile(lambda news: news["type"] != "receipt", iter(socket.receive_json, None)))


def test_a_take_cannot_start_on_another_students_lesson(school, connect, students):
    with connect("teacher", "record", True) as socket:
        socket.receive_json()
        (news,) = answer(
            socket, type="Record", time=1, student=students["Botan"].speaker.id, lesson=students["Aiko"].id
        )
        assert news["reason"] == "That lesson is Aiko’s, so Botan cannot add to it."
        assert list(school.unstored.glob("*/*")) == []


def test_a_palate_goes_to_the_student_that_it_names_and_only_from_a_teacher(school, connect, students):
    aiko, botan = (students[name].speaker.id for name in ("Aiko", "Botan"))
    traced = {"type": "KeepPalate", "points": [[1, 2], [3, 4], [5, 6]], "tongue": [[0, 0]] * 11}
    with connect("Aiko") as socket:
        answer(socket, **traced, student=aiko)
    assert palate_of(school, aiko) is None
    with connect("teacher") as socket:
        answer(socket, **traced, student=botan)
        assert (palate_of(school, aiko), palate_of(school, botan).points.tolist()) == (None, traced["points"])
        answer(socket, type="KeepPalate", student=botan)
    assert palate_of(school, botan) is None


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("“Wolf, wolf!” he cried. Mr. Smith didn’t come.", ["Wolf, wolf!”", "he cried.", "Mr. Smith didn’t come."]),
        ("1. right, light\n2. red, led", ["right, light", "red, led"]),
    ],
)
def test_sentences_are_shown_with_their_punctuation(text, shown):
    assert ["".join(word + after for word, after in sentence) for sentence in sentences_of(text)] == shown
