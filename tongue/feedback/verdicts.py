"""From evidence to verdicts. The audio says whether a word was wrong and the tongue says how; each does both when the
other is missing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tongue.articulation.results import TongueEvidence, WordEvidence
from tongue.core.signals import Phone, PhoneEvidence, Word
from tongue.feedback.calibration import Calibration, Joint, Limits
from tongue.feedback.results import Advice, Judgement, PhoneJudgement, Reason, Verdict

_WORST_FIRST: tuple[Verdict, ...] = ("different", "unclear", "ok")


def judge(words: Sequence[Word], tongue: TongueEvidence, calibration: Calibration) -> tuple[Judgement, ...]:
    """A judgement for each word. Its phones carry the audio's evidence."""
    judgements = []
    for index, (word, seen) in enumerate(zip(words, tongue.words, strict=True)):
        judgement = judge_word(word, seen, calibration)
        if judgement.verdict == "different":
            judgement = replace(judgement, advice=_advice(judgement, index, tongue))
        judgements.append(judgement)
    return tuple(judgements)


def _joint_log_odds(audio: float, tongue: PhoneEvidence | None, joint: Joint) -> float:
    """The audio's log odds that a phone was wrong, moved by what the tongue shows."""
    if tongue is None:
        return audio
    return audio + joint.tongue_weight * max(tongue.log_odds - joint.tongue_neutral, 0)


def _probability(log_odds: float) -> float:
    return round(float(np.exp(-np.logaddexp(0, -log_odds))), 8)


def _verdict(log_odds: float, limits: Limits) -> Verdict:
    if log_odds > limits.different_above:
        return "different"
    return "unclear" if log_odds > limits.unclear_above else "ok"


def judge_word(word: Word, seen: WordEvidence, calibration: Calibration) -> Judgement:
    """One word's verdict, without advice."""
    pairs = list(zip(word.phones, seen.phones or [None] * len(word.phones), strict=True))
    unjudged = tuple(PhoneJudgement(phone, "unclear", tongue=tongue) for phone, tongue in pairs)
    if not word.said:
        return Judgement(word, "missing", reason="not_heard")
    if any(phone.audio for phone in word.phones):
        phones = tuple(_by_audio(phone, tongue, calibration) for phone, tongue in pairs)
        judgement = _from_phones(word, phones, calibration)
    elif seen.log_odds is not None:
        judgement = _by_tongue(word, seen.log_odds, unjudged, calibration.tongue)
        judgement = replace(judgement, reason=seen.unseen or judgement.reason)
    else:
        return Judgement(word, "unclear", reason=seen.unseen or "no_evidence", phones=unjudged)
    if word.confidence < calibration.audio.least_confidence:
        return Judgement(word, "unclear", judgement.score, "weakly_aligned", phones=unjudged)
    return judgement


def _by_audio(phone: Phone, tongue: PhoneEvidence | None, calibration: Calibration) -> PhoneJudgement:
    audio = phone.audio
    if audio is None:
        return PhoneJudgement(phone, "unclear", tongue=tongue)
    score = _joint_log_odds(audio.log_odds, tongue, calibration.joint)
    sounds_right = audio.log_odds < calibration.joint.sounds_right_below
    verdict = "ok" if sounds_right else _verdict(score, calibration.audio)
    judged = PhoneJudgement(phone, verdict, _probability(score), tongue=tongue)
    if verdict != "different":
        return judged
    return replace(judged, instead=audio.instead, added=audio.added)


def _from_phones(word: Word, phones: tuple[PhoneJudgement, ...], calibration: Calibration) -> Judgement:
    """A word is as wrong as its worst phone."""
    scored = [phone for phone in phones if phone.score is not None]
    verdict = min((phone.verdict for phone in scored), key=_WORST_FIRST.index)
    flagged = [phone.tongue for phone in phones if phone.flagged]
    also_seen = any(tongue and tongue.log_odds > calibration.tongue.unclear_above for tongue in flagged)
    score = max(phone.score or 0 for phone in scored)
    return Judgement(word, verdict, score, _why(verdict), "both" if also_seen else "heard", phones=phones)


def _by_tongue(word: Word, log_odds: float, phones: tuple[PhoneJudgement, ...], limits: Limits) -> Judgement:
    """A word that differs is blamed on its worst phone at least, and one that does not on none."""
    verdict = _verdict(log_odds, limits)
    worst = max((phone.tongue.log_odds for phone in phones if phone.tongue), default=None)

    def judged(phone: PhoneJudgement) -> PhoneJudgement:
        if phone.tongue is None:
            return phone
        own = verdict if phone.tongue.log_odds == worst else _verdict(min(phone.tongue.log_odds, log_odds), limits)
        instead = phone.tongue.instead if own == "different" else None
        return replace(phone, verdict=own, score=_probability(phone.tongue.log_odds), instead=instead)

    return Judgement(word, verdict, _probability(log_odds), _why(verdict), "seen", phones=tuple(map(judged, phones)))


def _why(verdict: Verdict) -> Reason | None:
    return "borderline" if verdict == "unclear" else None


def _advice(judgement: Judgement, index: int, tongue: TongueEvidence) -> Advice:
    word, flagged = judgement.word, [i for i, phone in enumerate(judgement.phones) if phone.flagged]
    worst = max(flagged, key=lambda i: judgement.phones[i].score or 0, default=None)
    departure = tongue.departure(index, worst)
    if worst is None:
        return Advice(word.text, "", "", departure.time if departure else _middle(word), departure=departure)
    judged = judgement.phones[worst]
    letters, time = word.text[slice(*judged.phone.letters)], departure.time if departure else _middle(judged.phone)
    seen = judgement.basis == "seen"
    return Advice(word.text, judged.sound, letters, time, judged.instead, judged.added, departure, seen)


def _middle(said: Word | Phone) -> float:
    return (said.start + said.end) / 2
