"""Does the tongue fit the phone that was meant, or another? For each gesture, and for a sound throughout a reading."""

from functools import cache

import numpy as np
from scipy.special import expit

from tongue.articulation.fit import Fit, Speaker
from tongue.articulation.gestures import UNIT, UNITS, symbol_of
from tongue.articulation.model import Natives, Weighing
from tongue.articulation.results import Contrast
from tongue.speech.phones import made_by_tongue

CONFUSIONS = (
    ("R", "L D"),
    ("L", "D"),
    ("-R", "-L D"),
    ("-L", "D UW"),
    ("S", "TH SH"),
    ("TH", "SH"),
    ("Z", "DH ZH"),
    ("T", "K"),
    ("IY IH UW UH", "AA AE"),
    ("ER", "AA"),
)
"""What learners usually put for what, either way round. These rivals are the likeliest beforehand."""

VARIANTS = {"-R": "AX", "ER": "AX"}
"""Other good ways to say a unit: many natives have no r after a vowel."""

CONTRASTS = (("R", "L"), ("S", "SH"), ("S", "TH"), ("IH", "IY"), ("AE", "AH"))

_TOLD_BY_THE_TIP = [UNIT[name] for name in ("S", "Z", "TH", "DH")]
_FEWEST_TOKENS = 3
_HABIT_RATE = 0.7
"""The share of a sound's tokens that a habit spoils."""


@cache
def _usual() -> np.ndarray:
    """(units, units): 1 where the second is usually put for the first."""
    usual = np.zeros((len(UNITS),) * 2)
    for ones, others in CONFUSIONS:
        usual[np.ix_([UNIT[name] for name in ones.split()], [UNIT[name] for name in others.split()])] = 1
    return np.maximum(usual, usual.T)


def prior(natives: Natives, weighing: Weighing) -> np.ndarray:
    """(units, units): the weight of each rival to each unit. An unusual one that looks much the same has
    none; nor has any rival to a phone of the lips or the breath, during which the tongue is free."""
    holds = natives.on_axes(natives.targets[:, 0])
    distinct = np.linalg.norm(holds[:, None] - holds, axis=2) >= weighing.least_distance
    weights = _usual() / _usual().sum(axis=1, keepdims=True).clip(1) + distinct * weighing.unusual / len(UNITS)
    weights[[not made_by_tongue(symbol_of(unit)) for unit in range(len(UNITS))]] = 0
    if not natives.shows_tip:
        weights[np.ix_(_TOLD_BY_THE_TIP, _TOLD_BY_THE_TIP)] = 0
    for name, variant in VARIANTS.items():
        weights[UNIT[name], [UNIT[variant], UNIT["AH"]]] = 0
    return np.asarray(weights)


def leaning(speaker: Speaker, fitted: Fit) -> tuple[np.ndarray, np.ndarray]:
    """For each gesture and each unit, (phones, units): how far the tongue goes towards that unit's target, and how far
    away that target is. Both are squared distances at a noise of 1: their ratio is 0 on target and 1 on the rival."""
    towards = fitted.targets - fitted.targets[fitted.units][:, None]
    gone = np.einsum("pubd,pbd->pu", towards, fitted.pull)
    away = (towards * (speaker.observation.information[:, None] @ towards)).sum(axis=(2, 3))
    return gone, away


def log_ratios(speaker: Speaker, fitted: Fit, weighing: Weighing) -> np.ndarray:
    """(phones, units): the log likelihood of each unit in each gesture's place, over that of what was meant."""
    gone, away = (distance / max(fitted.noise, weighing.least_noise) for distance in leaning(speaker, fitted))
    ratios = weighing.temper * (gone - away / 2) / np.sqrt(1 + weighing.saturation * away)
    for name, variant in VARIANTS.items():
        tokens = fitted.units == UNIT[name]
        ratios[tokens] -= np.logaddexp(0, ratios[tokens, UNIT[variant], None]) - np.log(2)
    return np.asarray(ratios)


def unknown_shape(speaker: Speaker, fitted: Fit, weighing: Weighing) -> np.ndarray:
    """(phones,): as `log_ratios`, for a target drawn at random with the spread that all units' targets have."""
    noise = max(fitted.noise, weighing.least_noise)
    spread = fitted.targets[:, 0].var(axis=0)
    information = speaker.observation.information[:, :1, 0] / noise
    widening = 1 + spread * information
    ratio = (spread * (fitted.pull[:, 0] / noise) ** 2 / widening - np.log(widening)).sum(axis=1) / 2
    return np.asarray(weighing.temper * ratio / np.sqrt(1 + weighing.saturation * (widening - 1).sum(axis=1)))


def habits(units: np.ndarray, ratios: np.ndarray, weights: np.ndarray, weighing: Weighing) -> np.ndarray:
    """(phones, units): the chance, from a sound's other tokens, that this speaker has the habit of each confusion."""
    chances = np.zeros_like(ratios)
    symbols = np.array([symbol_of(unit) for unit in range(len(UNITS))])
    pooled = _usual() * weights > 0
    pooled[np.ix_(_TOLD_BY_THE_TIP, _TOLD_BY_THE_TIP)] = False  # one native's s can lie as near θ as another's s
    usual = pooled[units]
    for symbol in np.unique(symbols[units]):
        tokens = np.flatnonzero(symbols[units] == symbol)
        if len(tokens) < _FEWEST_TOKENS:
            continue
        for rival in np.unique(symbols[usual[tokens].any(axis=0)]):
            allowed = usual[tokens] & (symbols == rival)
            ratio = np.where(allowed.any(axis=1), np.where(allowed, ratios[tokens], -np.inf).max(axis=1), 0)
            support = np.logaddexp(np.log(1 - _HABIT_RATE), np.log(_HABIT_RATE) + ratio)
            others = (support.sum() - support) / (1 + weighing.shared * (len(tokens) - 2))
            chances[tokens] += allowed * expit(weighing.habit + others)[:, None]
    return chances


def rival_odds(units: np.ndarray, ratios: np.ndarray, natives: Natives, weighing: Weighing) -> np.ndarray:
    """(phones, units): the log odds that each unit was said in each gesture's place; -inf if it could not be seen."""
    weights = prior(natives, weighing)
    habit = habits(units, ratios, weights, weighing) * _HABIT_RATE
    with np.errstate(divide="ignore"):
        return np.asarray(ratios + np.log(weights[units] * np.exp(natives.bias) + habit / (1 - habit)))


def said_instead(unit: int, odds: np.ndarray, total: float) -> str | None:
    """The likeliest usual confusion, if those have most of a gesture's `total` log odds. `odds` are (units,)."""
    usual = np.where(_usual()[unit] > 0, odds, -np.inf)
    return symbol_of(int(usual.argmax())) if np.logaddexp.reduce(usual) > total - np.log(2) else None


def contrasts(speaker: Speaker, fitted: Fit, weighing: Weighing, judged: np.ndarray) -> tuple[Contrast, ...]:
    """How far apart the speaker keeps each pair that the reading has both of. `judged` picks the gestures to use."""
    gone, away = leaning(speaker, fitted)
    found = []
    for pair, natives_keep in zip(CONTRASTS, weighing.separations, strict=True):
        one, other = (UNIT[name] for name in pair)
        sides = [(np.flatnonzero(judged & (fitted.units == own)), rival) for own, rival in ((one, other), (other, one))]
        if all(away[tokens, rival].sum() > 0 for tokens, rival in sides):
            strayed = sum(gone[tokens, rival].sum() / away[tokens, rival].sum() for tokens, rival in sides)
            variance = sum(
                fitted.noise * (1 + weighing.shared * (len(tokens) - 1)) / away[tokens, rival].sum()
                for tokens, rival in sides
            )
            counts = len(sides[0][0]), len(sides[1][0])
            separation, error = np.array([1 - strayed, weighing.separation_error * np.sqrt(variance)]) / natives_keep
            found.append(Contrast(pair, counts, round(float(separation), 3), round(float(error), 3)))
    return tuple(found)
