from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tongue.articulation.results import TongueEvidence, WordEvidence
from tongue.core.reading import Reading
from tongue.core.signals import LEFT_OUT, Contours, Phone, PhoneEvidence, Word
from tongue.feedback.calibration import AudioLimits, Calibration, Joint, Limits
from tongue.feedback.references import excused
from tongue.feedback.results import Comparison
from tongue.feedback.verdicts import judge
from tongue.trajectories.results import Curves, Method

CALIBRATION = Calibration(AudioLimits(-1, 0, 0.5), Limits(1, 2), Joint(0.5, 1, 2))


def judged(audio, tongue, instead="L", **changes):
    """The word "ray", with these log odds for its r and with a flawless vowel."""

    def evidence(log_odds):
        return (None, None) if log_odds is None else (PhoneEvidence(log_odds, instead), PhoneEvidence(-30))

    heard = evidence(audio)
    phones = Phone("R", 0, 0.1, (0, 1), "onset", heard[0]), Phone("EY", 0.1, 0.3, (1, 3), "nucleus", heard[1])
    word = replace(Word("ray", 0, 0.3, phones=phones), **changes)
    seen = WordEvidence(None, unseen="frozen")
    if tongue is not None:
        seen = WordEvidence(tongue, evidence(tongue), ratios={0: {"L": tongue}})
    return judge([word], TongueEvidence((seen,), lambda *_: None), CALIBRATION)[0]


@pytest.mark.parametrize(
    ("audio", "tongue", "verdict", "basis"),
    [
        (1, None, "different", "heard"),
        (1, -9, "ok", "heard"),  # a tongue that looks right lowers the odds
        (3, -30, "different", "heard"),  # but cannot clear what plainly sounds wrong
        (-0.5, 1, "unclear", "heard"),  # natives lean as far
        (1, 3, "different", "both"),
        (-0.5, None, "unclear", "heard"),
        (-0.5, 3, "different", "both"),
        (-4, 30, "ok", "heard"),  # many shapes make a good r
        (None, 3, "different", "seen"),
        (None, 1.5, "unclear", "seen"),
        (None, 0, "ok", "seen"),
        (None, None, "unclear", None),
    ],
)
def test_the_audio_and_the_tongue_decide_together_or_alone(audio, tongue, verdict, basis):
    found = judged(audio, tongue)
    assert (found.verdict, found.basis) == (verdict, basis)


@pytest.mark.parametrize("tongue", [-9, 9])
def test_the_tongue_counts_only_for_the_substitute_that_was_heard(tongue):
    assert judged(-0.5, tongue, instead="W").score == judged(-0.5, None, instead="W").score


def test_a_word_that_may_lie_elsewhere_is_not_accused():
    found = judged(9, 9, confidence=0.4)
    assert (found.verdict, found.reason, found.advice) == ("unclear", "weakly_aligned", None)
    assert judged(9, 9, end=0).verdict == "missing"


odds = st.none() | st.floats(-20, 20)


@given(odds, odds, st.floats(0, 5))
def test_a_flag_names_its_phone_and_worse_evidence_never_clears_it(audio, tongue, more):
    found = judged(audio, tongue)
    flagged = found.verdict == "different"
    assert [phone.flagged for phone in found.phones] == [flagged, False]
    assert (found.advice and (found.advice.letters, found.advice.instead)) == (("r", "L") if flagged else None)
    worse = judged(*(None if value is None else value + more for value in (audio, tongue)))
    assert (worse.score or 0) >= (found.score or 0)
    assert worse.verdict == "different" or not flagged


@given(odds, odds, odds, odds)
def test_a_worse_verdict_always_has_a_higher_score(audio, tongue, other_audio, other_tongue):
    words = [judged(audio, tongue), judged(other_audio, other_tongue)]
    scored = [one for one in (*words, *words[0].phones, *words[1].phones) if one.score is not None]
    ranks = sorted((["ok", "unclear", "different"].index(one.verdict), one.score) for one in scored)
    assert [score for _, score in ranks] == sorted(score for _, score in ranks)


def test_json_gives_every_phone_in_the_dictionarys_symbols():
    def sounds(instead):
        comparison = Comparison(Method(), Curves.empty(0), (), (judged(2, None, instead),), (), False)
        return comparison.to_json()["words"][0]["sounds"]

    assert [(sound["phone"], sound["heard"]) for sound in sounds("AX")] == [("R", "AH"), ("EY", None)]
    assert sounds("L")[0]["score"] == pytest.approx(0.8808, abs=1e-4)
    assert (sounds(LEFT_OUT)[0]["heard"], sounds(LEFT_OUT)[0]["left_out"]) == (None, True)


@pytest.mark.parametrize(("native", "instead", "left"), [(2, "L", -0.5), (2, "W", 2.5), (-5, "L", 2.5)])
def test_only_what_a_reference_says_in_the_same_way_is_excused(native, instead, left):
    reference = Reading("native", Contours.empty(), (judged(native, None, instead).word,))
    [word] = excused([judged(2.5, None).word], [reference], -1)
    assert [phone.audio.log_odds for phone in word.phones] == [left, -30]


def test_references_that_each_share_a_little_of_an_error_do_not_add_up_to_excuse_it():
    references = [Reading("native", Contours.empty(), (judged(odds, None).word,)) for odds in (0, 0.5, 0, 0)]
    [word] = excused([judged(2.5, None).word], references, -1)
    assert word.phones[0].audio.log_odds == 1
