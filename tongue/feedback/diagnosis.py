"""Pool each sound's tokens into the share of them that is wrong, with an interval. One token is weak evidence, and ten
are strong. Cards, progress, the class's table and the overall mark all rest on this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from scipy.special import expit

from tongue.core.paths import SHIPPED
from tongue.core.phonetics import VOWELS
from tongue.core.signals import Word
from tongue.speech.passage import key
from tongue.speech.phones import sound_of

FITTED = SHIPPED / "models" / "calibration" / "diagnosis.json"
ADDED = "+"
"""The sound under which added vowels are counted. Its tokens are the consonants that no vowel follows."""
LEAST_TOKENS = 3
"""For a habit, and on each side of a comparison."""
LEAST_FOR_A_MARK = 30

_RATES = np.linspace(0.01, 0.99, 50)
_HABITUAL, _REAL_CHANGE = 0.25, 0.1
"""The share of wrong tokens from which a sound is worth teaching, and the least change in it that counts."""
_FUNCTIONAL_LOAD = {
    **dict.fromkeys("r l".split(), 1.0),
    **dict.fromkeys(f"{ADDED} p b t d k ɡ f h s ʃ m n i ɪ ɛ æ ʌ ɝ".split(), 0.7),
    **dict.fromkeys("ð ʒ ŋ ʊ u ə -r j".split(), 0.25),
}
"""How much a sound matters for being understood, by roughly how many words it tells apart. Any other has 0.5."""

Change = Literal["better", "worse", "unknown"]


class Token(NamedTuple):
    """One saying of a sound that was judged."""

    sound: str
    """As `speech.phones.sound_of` gives it, or `ADDED`."""
    word: str
    margin: float
    """Its log odds of being wrong, less the limit for a flag. A teacher's decision is infinite."""
    heard: str | None = None
    """The symbol of what was said instead, or of the vowel that was added."""
    phone_margin: float | None = None
    """That of the phone's whole score, which also has the raters' sense of degree. It sets the mark, but no habit: it
    is high for every sound of a garbled word."""


@dataclass(frozen=True)
class Pooling:
    """Fitted by `python -m tongue.training.speech`."""

    slope: float
    intercept: float
    """From a token's margin to the log likelihood ratio that it was wrong."""
    prior: tuple[float, float]
    """Of the beta distribution of learners' rates, over all sounds."""
    habit_above: float
    habit_above_by_sound: dict[str, float]
    """The probability from which a habit is named, and higher ones for sounds that natives vary too, such as z."""
    change_above: float
    """The probability from which a change is reported."""
    mark_slope: float
    mark_intercept: float
    mark_error: float
    """From `severity` to the raters' total out of 100, and the standard deviation of what that leaves."""


@cache
def shipped_pooling() -> Pooling:
    return msgspec.json.decode(FITTED.read_bytes(), type=Pooling)


@dataclass(frozen=True)
class Diagnosis:
    sound: str
    heard: str | None
    """What most of the wrong tokens have instead, if they agree."""
    tokens: int
    rate: float
    low: float
    high: float
    """The estimated share of tokens that are wrong, and its 90% interval."""
    habit_probability: float
    habit: bool

    @property
    def importance(self) -> float:
        return self.rate * _FUNCTIONAL_LOAD.get(self.sound, 0.5)


class Mark(NamedTuple):
    """Out of 100, with a 90% interval."""

    value: float
    low: float
    high: float


def phone_tokens(word: Word, index: int, margin: float, instead: str | None = None) -> list[Token]:
    """A phone's token, and one of `ADDED` if a vowel could be added after it. `margin` is that of either error.

    `instead` is the tongue's substitute, for a phone whose audio was not judged.
    """
    phone, text = word.phones[index], key(word.text)
    if (audio := phone.audio) is None:
        return [Token(sound_of(phone), text, margin, instead)]
    if audio.replaced_log_odds is None or audio.added_log_odds is None:  # stored before the two were kept apart
        only_added = audio.added and not audio.instead
        return [
            Token(ADDED, text, margin, audio.added)
            if only_added
            else Token(sound_of(phone), text, margin, audio.instead)
        ]
    shift = margin - audio.log_odds
    tokens = [Token(sound_of(phone), text, audio.replaced_log_odds + shift, audio.instead, margin)]
    if VOWELS.isdisjoint(own.symbol for own in word.phones[index : index + 2]):
        tokens.append(Token(ADDED, text, audio.added_log_odds + shift, audio.added))
    return tokens


def by_sound(tokens: Iterable[Token]) -> dict[str, list[Token]]:
    sounds = defaultdict(list)
    for token in tokens:
        sounds[token.sound].append(token)
    return sounds


def _log_ratios(tokens: Sequence[Token], pooling: Pooling) -> np.ndarray:
    return np.asarray(pooling.slope * np.array([token.margin for token in tokens]) + pooling.intercept)


def _posterior(tokens: Sequence[Token], pooling: Pooling) -> np.ndarray:
    """The probability of each of `_RATES`, if each token is wrong at that rate."""
    wrong = expit(_log_ratios(tokens, pooling))[:, None]
    log_prior = (pooling.prior[0] - 1) * np.log(_RATES) + (pooling.prior[1] - 1) * np.log1p(-_RATES)
    log_posterior = log_prior + np.log(wrong * _RATES + (1 - wrong) * (1 - _RATES)).sum(axis=0)
    posterior = np.exp(log_posterior - log_posterior.max())
    return np.asarray(posterior / posterior.sum())


def diagnose(tokens: Iterable[Token], pooling: Pooling | None = None) -> list[Diagnosis]:
    """One for each sound: the habits first, and the most important first among them and among the others."""
    found = (_diagnosis(sound, own, pooling or shipped_pooling()) for sound, own in by_sound(tokens).items())
    return sorted(found, key=lambda diagnosis: (not diagnosis.habit, -diagnosis.importance, diagnosis.sound))


def _diagnosis(sound: str, tokens: Sequence[Token], pooling: Pooling) -> Diagnosis:
    posterior = _posterior(tokens, pooling)
    rate, habitual = float(posterior @ _RATES), float(posterior[_RATES > _HABITUAL].sum())
    low, high = _RATES[np.searchsorted(posterior.cumsum(), [0.05, 0.95])].tolist()

    shares = Counter[str | None]()
    for token, wrong in zip(tokens, expit(_log_ratios(tokens, pooling) + np.log(rate / (1 - rate))), strict=True):
        if wrong > 0.5:
            shares[token.heard] += 1
    heard = next((symbol for symbol, count in shares.items() if count > shares.total() / 2), None)
    habit = (
        len(tokens) >= LEAST_TOKENS
        and shares.total() > 1
        and habitual > pooling.habit_above_by_sound.get(sound, pooling.habit_above)
    )
    return Diagnosis(sound, heard, len(tokens), rate, min(low, rate), max(high, rate), habitual, habit)


def change_probabilities(then: Sequence[Token], now: Sequence[Token], pooling: Pooling) -> tuple[float, float]:
    """That one sound's rate has really fallen, and that it has really risen.

    If most of the tokens on one side are in words that the other has too, only those words are compared.
    """
    shared = {token.word for token in then} & {token.word for token in now}
    like = [[token for token in side if token.word in shared] for side in (then, now)]
    if any(2 * len(own) > len(side) for own, side in zip(like, (then, now), strict=True)):
        then, now = like
    if min(len(then), len(now)) < LEAST_TOKENS:
        return 0.0, 0.0
    joint, fall = np.outer(_posterior(then, pooling), _posterior(now, pooling)), np.subtract.outer(_RATES, _RATES)
    return float(joint[fall > _REAL_CHANGE].sum()), float(joint[fall < -_REAL_CHANGE].sum())


def change(then: Sequence[Token], now: Sequence[Token], pooling: Pooling | None = None) -> Change:
    """Of one sound. It is unknown if the tokens are too few to show a change, or if there was none."""
    pooling = pooling or shipped_pooling()
    better, worse = change_probabilities(then, now, pooling)
    return "better" if better > pooling.change_above else "worse" if worse > pooling.change_above else "unknown"


def severities(tokens: Iterable[Token]) -> np.ndarray:
    """From 0 to 1 for each phone. It rises well before a flag, so that it grades an accent too."""
    margins = [
        token.margin if token.phone_margin is None or np.isinf(token.margin) else token.phone_margin
        for token in tokens
        if token.sound != ADDED
    ]
    return np.asarray(expit(np.array(margins) / 2))


def overall(tokens: Iterable[Token], pooling: Pooling | None = None) -> Mark | None:
    """What expert raters would give the reading. None if there is too little to tell."""
    pooling, severity = pooling or shipped_pooling(), severities(tokens)
    if len(severity) < LEAST_FOR_A_MARK:
        return None
    value = pooling.mark_intercept + pooling.mark_slope * severity.mean()
    error = np.hypot(pooling.mark_error, pooling.mark_slope * severity.std() / np.sqrt(len(severity)))
    return Mark(*(value + 1.645 * error * np.array([0, -1, 1])).clip(0, 100).round(1).tolist())
