"""From judgements, which are made up, to tokens and to the diagnosis that the commands write."""

import json
from dataclasses import replace

import pytest

from tongue.articulation.results import WordEvidence
from tongue.core.signals import LEFT_OUT, PhoneEvidence, Word
from tongue.feedback.calibration import shipped_calibration
from tongue.feedback.tokens import diagnosis_json, word_tokens
from tongue.feedback.verdicts import judge_word
from tongue.speech.phones import place, sound_of

CALIBRATION = shipped_calibration()
LIMIT = CALIBRATION.audio.different_above
FINE = PhoneEvidence(LIMIT - 12, None, None, LIMIT - 12, LIMIT - 12)
ERRORS = {
    "r": PhoneEvidence(LIMIT + 4, "DX", None, LIMIT + 4, LIMIT - 12),
    "-l": PhoneEvidence(LIMIT + 4, LEFT_OUT, None, LIMIT + 4, LIMIT - 12),
    "k": PhoneEvidence(LIMIT + 4, None, "AX", LIMIT - 12, LIMIT + 4),
}


def judged(text, **changes):
    word = place(Word(text, 0, 1))
    phones = tuple(replace(phone, audio=ERRORS.get(sound_of(phone), FINE)) for phone in word.phones)
    return judge_word(replace(word, phones=phones, **changes), WordEvidence(None), CALIBRATION)


def test_a_margin_is_the_distance_from_the_limit_and_an_unjudged_phone_has_none():
    tokens = word_tokens(judged("rock"), CALIBRATION)
    assert [(token.sound, token.heard) for token in tokens["k"]] == [("k", None), ("+", "AX")]
    assert [token.margin for token in (*tokens["r"], *tokens["k"])] == pytest.approx([4, -12, 4], abs=0.01)
    assert word_tokens(judged("rock", confidence=-1), CALIBRATION) == {}


def test_the_diagnosis_is_written_in_arpabet():
    found = json.loads(json.dumps(diagnosis_json([*map(judged, "rock call a cup".split() * 8)], CALIBRATION)))
    entries = {(entry["phone"], entry["coda"]): entry for entry in found["diagnosis"]}
    assert len(entries) == len(found["diagnosis"])
    assert list(found["diagnosis"][0]) == ["phone", "coda", "heard", "tokens", "rate", "low", "high", "habit"]
    habits = {key: entry["heard"] for key, entry in entries.items() if entry["habit"]}
    assert habits.items() >= {("R", False): "DX", ("L", True): None}.items()
    assert (found["diagnosis"][0]["phone"], entries["+", False]["heard"]) == ("R", "AH")
    assert (entries["AH", False]["tokens"], entries["K", False]["habit"]) == (16, False)
    assert 0 <= found["overall"] <= 100


def test_what_cannot_be_told_is_left_out():
    assert list(diagnosis_json([judged("rock")], CALIBRATION)) == ["diagnosis"]
    assert list(diagnosis_json([replace(judged("rock"), basis="seen")] * 20, CALIBRATION)) == ["diagnosis"]
    assert diagnosis_json([judged("rock", confidence=-1)] * 20, CALIBRATION) == {}
