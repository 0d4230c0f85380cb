"""From evidence to verdicts. The audio says whether a word was wrong and the tongue says how; each does both when the
other is missing. Every verdict is a score held against the audio's two limits, so scores and verdicts always agree."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tongue.articulation.gestures import plain
from tongue.articulation.results import TongueEvidence, WordEvidence
from tongue.core.signals import Phone, PhoneEvidence, Word
from tongue.feedback.calibration import Calibration, Joint, Limits
from tongue.feedback.results import Advice, Basis, Judgement, PhoneJudgement, Reason, Verdict


def judge(words: Sequence[Word], tongue: TongueEvidence, calibration: Calibration) -> tuple[Judgement, ...]:
    """A judgement for each word. Its phones carry the audio's evidence."""
    judgements = []
    for index, (word, seen) in enumerate(zip(words, tongue.words, strict=True)):
        judgement = judge_word(word, seen, calibration)
        if judgement.verdict == "different":
            judgement = replace(judgement, advice=_advice(judgement, index, tongue))
        judgements.append(judgement)
    return tuple(judgements)


def judge_word(word: Word, seen: WordEvidence, calibration: Calibration) -> Judgement:
    """One word's verdict, without advice. A word is as wrong as its worst phone."""
    if not word.said and not word.confidence:  # it could not be read out, so it was not looked for
        return Judgement(word, "unclear", reason="no_evidence")
    if not word.said:
        return Judgement(word, "missing", reason="not_heard")
    pairs = zip(word.phones, seen.phones or [None] * len(word.phones), strict=True)
    unjudged = tuple(PhoneJudgement(phone, "unclear", tongue=tongue) for phone, tongue in pairs)
    basis: Basis
    if any(phone.audio for phone in word.phones):
        evidence = [
            _together(p.audio, seen.ratios.get(index, {}), calibration.joint) for index, p in enumerate(word.phones)
        ]
        basis, log_odds = "heard", max(own.log_odds for own in evidence if own)
    elif seen.log_odds is not None:
        evidence = [
            p.tongue and replace(p.tongue, log_odds=_rescaled(p.tongue.log_odds, calibration)) for p in unjudged
        ]
        basis, log_odds = "seen", _rescaled(seen.log_odds, calibration)
    else:
        return Judgement(word, "unclear", reason=seen.unseen or "no_evidence", phones=unjudged)
    if word.confidence < calibration.audio.least_confidence:
        return Judgement(word, "unclear", _probability(log_odds), "weakly_aligned", phones=unjudged)

    phones = tuple(_judged(phone, own, calibration.audio) for phone, own in zip(unjudged, evidence, strict=True))
    also_seen = (p.tongue.log_odds > calibration.tongue.unclear_above for p in phones if p.flagged and p.tongue)
    if basis == "heard" and any(also_seen):
        basis = "both"
    verdict = _verdict(log_odds, calibration.audio)
    reason: Reason | None = "borderline" if verdict == "unclear" else None
    return Judgement(word, verdict, _probability(log_odds), reason, basis, phones=phones)


def tongue_support(audio: PhoneEvidence, ratios: Mapping[str | None, float]) -> float:
    """The tongue's log likelihood ratio for the very substitute that was heard, or for the usual ones if none was.

    It is about 0 for an error that the picture cannot show, such as one of voicing or an added vowel. A tongue that is
    merely unlike natives' favours no substitute.
    """
    if audio.instead is None:
        return 0.0 if audio.added else ratios.get(None, 0.0)
    return ratios.get(plain(audio.instead), 0.0)


def _together(audio: PhoneEvidence | None, ratios: Mapping[str | None, float], joint: Joint) -> PhoneEvidence | None:
    if audio is None:
        return None
    support = tongue_support(audio, ratios)
    change = joint.tongue_weight * (min(support, 0) + max(support - joint.natives_reach, 0))
    return replace(audio, log_odds=audio.log_odds + float(np.clip(change, -joint.most_change, joint.most_change)))


def _rescaled(log_odds: float, calibration: Calibration) -> float:
    """The tongue's log odds, moved and stretched so that its two limits fall on the audio's."""
    audio, tongue = calibration.audio, calibration.tongue
    stretch = (audio.different_above - audio.unclear_above) / (tongue.different_above - tongue.unclear_above)
    return audio.different_above + stretch * (log_odds - tongue.different_above)


def _judged(phone: PhoneJudgement, evidence: PhoneEvidence | None, limits: Limits) -> PhoneJudgement:
    if evidence is None:
        return phone
    phone = replace(phone, verdict=_verdict(evidence.log_odds, limits), score=_probability(evidence.log_odds))
    return replace(phone, instead=evidence.instead, added=evidence.added) if phone.flagged else phone


def _probability(log_odds: float) -> float:
    return round(float(np.exp(-np.logaddexp(0, -log_odds))), 8)


def _verdict(log_odds: float, limits: Limits) -> Verdict:
    if log_odds > limits.different_above:
        return "different"
    return "unclear" if log_odds > limits.unclear_above else "ok"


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
