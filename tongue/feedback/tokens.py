"""From a comparison's judgements to the tokens that `diagnosis` pools, and the diagnosis as the commands write it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import logit

from tongue.core.phonetics import IPA
from tongue.core.signals import LEFT_OUT
from tongue.feedback.calibration import Calibration
from tongue.feedback.diagnosis import Diagnosis, Token, diagnose, overall, phone_tokens

if TYPE_CHECKING:
    from tongue.feedback.results import Judgement, PhoneJudgement

WordTokens = dict[str, list[Token]]
"""A word's tokens, under the sound of the phone that each comes from. An added vowel comes from the phone before it."""

_MARGINS_WITHOUT_SCORES = {"different": 2.0, "ok": -8.0}
"""Store format 1 kept only verdicts. These stand for a plain flag and a plainly good phone."""
_SCORE_PRECISION = 1e-8
_SYMBOLS = {sound: symbol for symbol, sound in IPA.items()}


def word_tokens(judgement: "Judgement", calibration: Calibration | None) -> WordTokens:
    """A phone that was not judged gives none."""
    tokens: WordTokens = {}
    for index, judged in enumerate(judgement.phones):
        if (margin := _margin(judged, calibration)) is not None:
            instead = judged.instead or (judged.tongue.instead if judged.tongue else None)
            tokens.setdefault(judged.sound, []).extend(phone_tokens(judgement.word, index, margin, instead))
    return tokens


def _margin(judged: "PhoneJudgement", calibration: Calibration | None) -> float | None:
    if judged.score is None or calibration is None:
        return _MARGINS_WITHOUT_SCORES.get(judged.verdict)
    log_odds = logit(np.clip(judged.score, _SCORE_PRECISION, 1 - _SCORE_PRECISION))
    return float(log_odds - calibration.audio.different_above)


def was_heard(judgements: Sequence["Judgement"]) -> bool:
    """Whether the audio was judged. The overall mark is fitted to what raters hear, so the tongue alone gives none."""
    return any(judgement.basis in ("heard", "both") for judgement in judgements)


def diagnosis_json(judgements: Sequence["Judgement"], calibration: Calibration | None) -> dict[str, Any]:
    """`diagnosis` and `overall`, each only if there is enough to tell."""
    tokens = [token for one in judgements for own in word_tokens(one, calibration).values() for token in own]
    found: dict[str, Any] = {}
    if tokens:
        found["diagnosis"] = [_entry(diagnosis) for diagnosis in diagnose(map(_without_schwa, tokens))]
    if was_heard(judgements) and (mark := overall(tokens)):
        found["overall"] = mark.value
    return found


def arpabet(symbol: str | None) -> str | None:
    """The pronouncing dictionary's set, which writes schwa as AH."""
    return "AH" if symbol == "AX" else symbol


def _without_schwa(token: Token) -> Token:
    """ARPAbet has one symbol for schwa and the vowel of "cut", so the two share an entry."""
    return token._replace(sound=IPA["AH"] if token.sound == IPA["AX"] else token.sound, heard=arpabet(token.heard))


def _entry(diagnosis: Diagnosis) -> dict[str, Any]:
    coda = diagnosis.sound in ("-r", "-l")
    sound = diagnosis.sound.removeprefix("-") if coda else diagnosis.sound
    phone = _SYMBOLS.get(sound, sound)
    return {
        "phone": phone,
        "coda": coda,
        "heard": None if diagnosis.heard in (LEFT_OUT, phone) else diagnosis.heard,
        "tokens": diagnosis.tokens,
        **{name: round(getattr(diagnosis, name), 3) for name in ("rate", "low", "high")},
        "habit": diagnosis.habit,
    }
