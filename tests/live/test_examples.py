"""Which recording or voice a student is given to listen to."""

import random
from collections import Counter

import numpy as np
import pytest

from tests.live.spoken import fetch_voices
from tongue.live import voices
from tongue.live.examples import QUESTIONS, listening_round, model_of
from tongue.speech import voice
from tongue.speech.passage import parse
from tongue.store.recordings import recordings
from tongue.store.removal import withdraw_references


@pytest.fixture(autouse=True)
def in_place(speech_model):
    fetch_voices()
    yield
    voices._judged.cache_clear()


def natives(store):
    return [stored for stored in recordings(store).values() if stored.speaker.role == "native"]


def test_the_schools_natives_come_before_a_voice_and_a_learner_is_never_a_model(school):
    assert model_of(school, "rain").speaker in {stored.speaker.id for stored in natives(school)}
    assert model_of(school, "red").is_synthetic
    withdraw_references(school, [stored.id for stored in natives(school)])
    assert model_of(school, "rain").is_synthetic


@pytest.mark.parametrize("faulty", [voices.VOICES[:1], voices.VOICES])
def test_a_voice_that_says_a_word_wrongly_is_passed_over(store, monkeypatch, faulty):
    def say(text, name):
        return voice.speak(name, parse(text), {0: ("R", "L")} if name in faulty else {}, 1.15, 0.15)

    monkeypatch.setattr(voice, "say", say)
    model = model_of(store, "right")
    assert model is None if faulty == voices.VOICES else model.speaker in voices.VOICES[1:]


def test_a_round_has_both_words_in_several_voices_and_only_natives_who_say_both(school):
    questions = listening_round(school, [("rain", "lane")], random.Random(0))
    assert len(questions) == QUESTIONS
    assert {(one.word, one.choices) for one in questions} == {("rain", ("lane", "rain")), ("lane", ("lane", "rain"))}
    heard = {one.example.speaker for one in questions}
    assert len(heard) > 1
    assert heard <= set(voices.VOICES)
    turns = Counter(one.example.speaker for one in listening_round(school, [("see", "shoe")], random.Random(0)))
    assert list(turns)[:2] == [stored.speaker.id for stored in natives(school)]
    assert listening_round(school, [], random.Random(0)) == []


def test_a_pair_is_left_out_if_one_of_its_words_has_no_model(store, monkeypatch):
    monkeypatch.setattr(voices, "spoken", lambda text, _names: None if text == "thick" else (np.ones(10), ()))
    questions = listening_round(store, [("thick", "sick"), ("think", "sink")], random.Random(0))
    assert {one.word for one in questions} == {"think", "sink"}
