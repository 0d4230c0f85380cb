"""Texts as teachers write them. The readings are synthetic: they check the logic, not the accuracy."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import resample_poly

from tongue.articulation.results import WordEvidence
from tongue.core.errors import TongueError
from tongue.feedback.calibration import shipped_calibration
from tongue.feedback.verdicts import judge_word
from tongue.io.audio import AUDIO_RATE
from tongue.speech import voice
from tongue.speech.accents import pronunciations
from tongue.speech.align import align, check_english
from tongue.speech.download import NotDownloaded
from tongue.speech.encoder import RATE
from tongue.speech.passage import parse, unjudged
from tongue.speech.readings import readings


@pytest.mark.parametrize(
    ("token", "said"),
    [
        ("1,800", "eighteen hundred"),
        ("1,800", "one thousand eight hundred"),
        ("1", "first"),
        ("305", "three oh five"),
        ("1990s", "nineteen nineties"),
        ("$3.50", "three dollars and fifty cents"),
        ("¥1,000", "a thousand yen"),
        ("50%", "fifty percent"),
        ("3.5", "three point five"),
        ("3:00", "three o'clock"),
        ("10-20", "ten to twenty"),
        ("555-0123", "five five five oh one two three"),
        ("km", "kilometers"),
        ("vs", "versus"),
        ("WHO", "w. h. o."),
        ("WHO", "who"),
    ],
)
def test_the_usual_readings_are_accepted(token, said):
    assert tuple(said.split()) in readings(token)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("the twen\u00adtieth time", "the twentieth time"),
        ("the twen-\r\ntieth time", "the twentieth time"),
        ("a well-\nknown time", "a well-known time"),
        ("evening（夕方）the", "evening 夕方 the"),
        ("evening夕方", "evening 夕方"),
        ("001   gap", "gap"),
        ("It costs $3.50, or 50% at 9 a.m. vs. 20°C", "It costs $3.50 or 50% at 9 a.m vs 20°C"),
    ],
)
def test_tokens_stay_whole_and_in_one_sentence(text, words):
    assert [(word.text, word.sentence) for word in parse(text)] == [(word, 0) for word in words.split()]


def test_a_gloss_is_pointed_out_and_a_japanese_text_refused():
    check_english(words := parse("That evening（夕方）we saw Zxqarth"))
    assert unjudged(words) == ["夕方", "Zxqarth"]
    with pytest.raises(TongueError, match="not in English letters"):
        check_english(parse("夕方 に 狼 came"))


@given(st.text("0123456789,.:-$%stndh aKM°&夕", min_size=1, max_size=40))
def test_any_token_has_a_few_readings_in_plain_words(text):
    for word in parse(f"the {text}"):
        assert len(pronunciations(word.text)) <= 30
        assert all(part.isascii() and not any(map(str.isdigit, part)) for own in readings(word.text) for part in own)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("School starts on April first", "School starts on April 1."),
        ("Please go to room three oh five after lunch", "Please go to room 305 after lunch."),
        ("About fifty percent of them pay three dollars and fifty cents", "About 50% of them pay $3.50."),
        ("It was Japan versus Brazil that evening at home", "It was Japan vs. Brazil that evening（夕方）at home."),
    ],
)
def test_a_good_reading_has_no_word_flagged_or_missing(speech_model, monkeypatch, said, written):
    monkeypatch.setattr(voice, "VARIATION", 0)
    try:
        voice.download()
    except NotDownloaded:
        pytest.skip("The voice cannot be downloaded here.")
    words = align(resample_poly(voice.say(said)[0], RATE, AUDIO_RATE), parse(written), Path("a.wav"))
    verdicts = {word.text: judge_word(word, WordEvidence(None), shipped_calibration()).verdict for word in words}
    assert {"different", "missing"}.isdisjoint(verdicts.values()), verdicts
    assert verdicts.get("夕方", "unclear") == "unclear"
