"""The whole path from audio to evidence. The voice is synthetic: it checks the logic, not the accuracy."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import resample_poly

from benchmarks.audio import is_flagged
from tongue.articulation.results import WordEvidence
from tongue.core.signals import Word
from tongue.feedback.calibration import shipped_calibration
from tongue.feedback.verdicts import judge_word
from tongue.io.audio import AUDIO_RATE
from tongue.speech import voice
from tongue.speech.acoustics import frames_of, new_encoder
from tongue.speech.align import align
from tongue.speech.download import NotDownloaded
from tongue.speech.encoder import RATE
from tongue.speech.levels import too_noisy
from tongue.speech.passage import parse
from tongue.speech.scoring import score
from tongue.training.speech.augment import with_fan

PATH = Path("a.wav")


@pytest.fixture
def speak(speech_model, monkeypatch):
    monkeypatch.setattr(voice, "VARIATION", 0)
    try:
        voice.download()
    except NotDownloaded:
        pytest.skip("The voice cannot be downloaded here.")

    def speak(text, errors=None):
        samples, words = voice.speak(voice.USUAL_VOICE, parse(text), errors or {}, 1.15, pause=0.3)
        return resample_poly(samples, RATE, AUDIO_RATE), words

    return speak


def passes(word):
    return judge_word(word, WordEvidence(None), shipped_calibration()).verdict == "ok"


def worst(word):
    return max(word.phones, key=lambda phone: phone.audio.log_odds)


def test_a_substitute_and_an_added_vowel_are_named_and_do_not_pass(speak):
    text = "I thought that the light is good"
    words = align(speak(text, {1: ("TH", "S"), 6: ("D", "D OW")})[0], parse(text), PATH)
    assert [word.text for word in words if not passes(word)] == ["thought", "good"]
    assert (is_flagged(words[1]), worst(words[1]).audio.instead, worst(words[6]).audio.added) == (True, "S", "OW")


@pytest.mark.xfail(reason="This added vowel scores just under the limit, and is called unclear.")
def test_a_substitute_and_an_added_vowel_are_named(speak):
    text = "I thought that the light is good"
    words = align(speak(text, {1: ("TH", "S"), 6: ("D", "D OW")})[0], parse(text), PATH)
    assert [word.text for word in words if is_flagged(word)] == ["thought", "good"]
    assert (worst(words[1]).symbol, worst(words[1]).audio.instead) == ("TH", "S")
    assert (worst(words[6]).symbol, worst(words[6]).audio.added is not None) == ("D", True)


def with_another_word(speak, place, claimed):
    said = "Shepherds watch their flocks near a dark forest".split()
    return align(speak(" ".join(said))[0], parse(" ".join([*said[:place], claimed, *said[place + 1 :]])), PATH)[place]


OTHER_WORDS = pytest.mark.parametrize(("place", "claimed"), [(0, "Perhaps"), (3, "canoe"), (7, "little")])


@OTHER_WORDS
def test_a_wholly_different_word_never_passes(speak, place, claimed):
    assert not passes(with_another_word(speak, place, claimed))


@OTHER_WORDS
@pytest.mark.xfail(reason="It is called unclear, or not said: no single phone of it scores over the limit.")
def test_a_wholly_different_word_is_flagged(speak, place, claimed):
    assert is_flagged(with_another_word(speak, place, claimed))


def test_a_word_that_is_wrong_every_time_is_scored(speak):
    samples = speak("Light. Light. Light. Light. Light.")[0]
    (word,) = align(samples, parse("right"), PATH)
    assert (is_flagged(word), worst(word).audio.instead) == (True, "L")
    assert word.start > 0.7 * len(samples) / RATE


def test_other_printings_of_the_passage_are_right(speak):
    words = align(
        speak("his flocks in the fields next to a forest")[0], parse("his flocks in the field next to a forest"), PATH
    )
    assert (words[4].phones[-1].symbol, is_flagged(words[4])) == ("Z", False)


def test_given_phones_are_judged_and_keep_their_times(speak):
    samples, words = speak("We see the ship today")
    words[3] = replace(words[3], phones=(replace(words[3].phones[0], symbol="S"), *words[3].phones[1:]))
    scored = score(samples, words)
    assert [(p.symbol, p.start, p.end) for w in scored for p in w.phones] == [
        (p.symbol, p.start, p.end) for w in words for p in w.phones
    ]
    assert [(word.text, worst(word).audio.instead) for word in scored if is_flagged(word)] == [("ship", "SH")]


def test_noise_and_unknown_words_give_no_evidence(speak):
    samples, words = speak("The sheppurd found a very small wolf")
    assert [
        w.text for w in align(samples, parse("The sheppurd found a very small wolf"), PATH) if not w.phones[0].audio
    ] == ["sheppurd"]
    noisy = with_fan(samples, 5, np.random.default_rng(0))
    assert (too_noisy(samples), too_noisy(noisy)) == (False, True)
    assert not any(phone.audio for word in score(noisy, words) for phone in word.phones)


def test_a_tone_gives_no_evidence_and_needs_no_model(monkeypatch, tmp_path):
    monkeypatch.setenv("TONGUE_MODELS", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (word,) = score(0.3 * np.sin(np.arange(RATE) / 5), [Word("red", 0.2, 0.6)])
    assert [(phone.symbol, phone.audio) for phone in word.phones] == [("R", None), ("EH", None), ("D", None)]


def test_audio_that_arrives_in_pieces_is_heard_the_same(speech_model):
    samples, encoder = np.random.default_rng(0).normal(0, 0.1, 7 * RATE).astype(np.float32), new_encoder()
    for end in range(RATE // 2, len(samples), RATE):
        encoder.advance(samples[:end])
    whole = frames_of(samples).rows
    assert np.array_equal(frames_of(samples, encoder=encoder).rows, whole)
    assert np.array_equal(new_encoder().excerpt(samples, 290, 320), whole[290:320])


def test_a_words_score_does_not_depend_on_the_rest_of_the_text(speak):
    """So a fluent reader is not forgiven what a weak one is flagged for."""
    samples, words = speak("We see the ship today and then we go home")
    weak = [word if index == 3 else Word("frog", word.start, word.end) for index, word in enumerate(words)]
    assert score(samples, weak)[3] == score(samples, words)[3]
