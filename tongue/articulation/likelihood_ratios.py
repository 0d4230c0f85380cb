"""Does the tongue fit the phone that was meant, or another? For each gesture, and for a sound throughout a reading."""

from functools import cache

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.special import expit

from tongue.articulation.fit import Fit, Speaker, fit
from tongue.articulation.gestures import CONTRASTS, UNIT, UNITS, symbol_of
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
"""What learners usually put for what, either way round. These substitutes are the likeliest beforehand."""

VARIANTS = {"-R": "AX", "ER": "AX"}
"""Other good ways to say a unit: many natives have no r after a vowel."""

_TOLD_BY_THE_TIP = [UNIT[name] for name in ("S", "Z", "TH", "DH")]
_FEWEST_TOKENS = 3

_TEMPER, _SATURATION = 0.7, 0.2
"""Real spreads are not Gaussian, so only this share of a likelihood ratio is believed, and a longer phone or a more
distant substitute soon stops adding to it."""

_LOOK_ALIKE = 2.6
"""Two units whose targets are closer, in natives' spreads, look alike in the picture and are left to the audio."""

_HABIT_PRIOR, _HABIT_RATE, _HABIT_WEIGHT = -2.6, 0.7, 4.5
"""The log odds that a speaker makes one usual confusion throughout, the share of the sound's tokens that it then
spoils, and what the odds of that count for beside the substitutes' prior weights."""

_SHARED = 0.1
"""The correlation between the errors of two tokens of one speaker's phone."""

_NEIGHBOURS = 2
"""A wrong phone bends this many phones on each side."""

_SUPPOSED_ABOVE = 1.5
"""Log odds, before the bias: such a substitute is supposed to have been said when its neighbours are weighed."""

_SYMBOLS = np.array([symbol_of(unit) for unit in range(len(UNITS))])
_LINGUAL = np.array([made_by_tongue(symbol) for symbol in _SYMBOLS])


@cache
def _usual() -> np.ndarray:
    """(units, units): 1 where the second is usually put for the first."""
    usual = np.zeros((len(UNITS),) * 2)
    for ones, others in CONFUSIONS:
        usual[np.ix_([UNIT[name] for name in ones.split()], [UNIT[name] for name in others.split()])] = 1
    return np.maximum(usual, usual.T)


def weigh_substitutes(
    speaker: Speaker, weighing: Weighing, units: np.ndarray | None = None
) -> tuple[Fit, np.ndarray, np.ndarray]:
    """The fit; each unit's log likelihood ratio in each gesture's place, (phones, units); and its log odds before the
    bias, which are -inf if it could not be seen. `units` stand in for those that were meant."""
    fitted, weights = fit(speaker, weighing.stiffness, units), _prior(speaker.natives, weighing)
    ratios = _log_ratios(speaker, fitted, weighing)
    odds = _log_odds(fitted.units, ratios, weights)
    worst = odds.max(axis=1)
    supposed = (worst > _SUPPOSED_ABOVE) & (worst == maximum_filter1d(worst, 2 * _NEIGHBOURS + 1))
    if supposed.any():
        refitted = fit(speaker, weighing.stiffness, np.where(supposed, odds.argmax(axis=1), fitted.units))
        bent = maximum_filter1d(supposed, 2 * _NEIGHBOURS + 1) & ~supposed
        ratios[bent] = np.minimum(ratios, _log_ratios(speaker, refitted, weighing))[bent]
        odds = _log_odds(fitted.units, ratios, weights)
    return fitted, ratios, odds


def _prior(natives: Natives, weighing: Weighing) -> np.ndarray:
    """(units, units): the weight of each substitute for each unit. An unusual one that looks much the same has
    none; nor has any substitute for a phone of the lips or the breath, during which the tongue is free."""
    holds = natives.on_axes(natives.targets[:, 0])
    distinct = np.linalg.norm(holds[:, None] - holds, axis=2) >= _LOOK_ALIKE
    weights = _usual() / _usual().sum(axis=1, keepdims=True).clip(1) + distinct * weighing.unusual / len(UNITS)
    weights[~_LINGUAL] = 0
    if not natives.shows_tip:
        weights[np.ix_(_TOLD_BY_THE_TIP, _TOLD_BY_THE_TIP)] = 0
    for name, variant in VARIANTS.items():
        weights[UNIT[name], [UNIT[variant], UNIT["AH"]]] = 0
    return np.asarray(weights)


def _leaning(speaker: Speaker, fitted: Fit) -> tuple[np.ndarray, np.ndarray]:
    """For each gesture and each unit, (phones, units): how far the tongue goes towards that unit's target, and how far
    away that target is. Both are squared distances at a noise of 1: their ratio is 0 on target and 1 on the other."""
    towards = fitted.targets - fitted.targets[fitted.units][:, None]
    gone = np.einsum("pubd,pbd->pu", towards, fitted.pull)
    away = (towards * (speaker.observation.information[:, None] @ towards)).sum(axis=(2, 3))
    return gone, away


def _log_ratios(speaker: Speaker, fitted: Fit, weighing: Weighing) -> np.ndarray:
    """(phones, units): the log likelihood of each unit in each gesture's place, over that of what was meant."""
    gone, away = (distance / max(fitted.noise, weighing.least_noise) for distance in _leaning(speaker, fitted))
    ratios = _TEMPER * (gone - away / 2) / np.sqrt(1 + _SATURATION * away)
    for name, variant in VARIANTS.items():
        tokens = fitted.units == UNIT[name]
        ratios[tokens] -= np.logaddexp(0, ratios[tokens, UNIT[variant], None]) - np.log(2)
    return np.asarray(ratios)


def _habits(units: np.ndarray, ratios: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(phones, units): the chance, from a sound's other tokens, that this speaker has the habit of each confusion."""
    chances = np.zeros_like(ratios)
    pooled = _usual() * weights > 0
    pooled[np.ix_(_TOLD_BY_THE_TIP, _TOLD_BY_THE_TIP)] = False  # one native's s can lie as near θ as another's s
    usual = pooled[units]
    for symbol in np.unique(_SYMBOLS[units]):
        tokens = np.flatnonzero(_SYMBOLS[units] == symbol)
        if len(tokens) < _FEWEST_TOKENS:
            continue
        for substitute in np.unique(_SYMBOLS[usual[tokens].any(axis=0)]):
            allowed = usual[tokens] & (substitute == _SYMBOLS)
            ratio = np.where(allowed.any(axis=1), np.where(allowed, ratios[tokens], -np.inf).max(axis=1), 0)
            support = np.logaddexp(np.log(1 - _HABIT_RATE), np.log(_HABIT_RATE) + ratio)
            others = (support.sum() - support) / (1 + _SHARED * (len(tokens) - 2))
            chances[tokens] += allowed * expit(_HABIT_PRIOR + others)[:, None]
    return chances


def _log_odds(units: np.ndarray, ratios: np.ndarray, weights: np.ndarray) -> np.ndarray:
    habit = _habits(units, ratios, weights) * _HABIT_RATE
    with np.errstate(divide="ignore"):
        return np.asarray(ratios + np.log(weights[units] + _HABIT_WEIGHT * habit / (1 - habit)))


def said_instead(unit: int, odds: np.ndarray) -> str | None:
    """The likeliest usual confusion, if those have most of a gesture's odds, (units,)."""
    usual = np.where(_usual()[unit] > 0, odds, -np.inf)
    mostly = np.logaddexp.reduce(usual) > np.logaddexp.reduce(odds) - np.log(2)
    return symbol_of(int(usual.argmax())) if mostly else None


def by_substitute(unit: int, ratios: np.ndarray) -> dict[str | None, float]:
    """One gesture's ratios, (units,), as in `WordEvidence.ratios`."""
    found: dict[str | None, float] = {}
    for other in np.flatnonzero(_LINGUAL & (_SYMBOLS[unit] != _SYMBOLS)):
        found[str(_SYMBOLS[other])] = max(float(ratios[other]), found.get(_SYMBOLS[other], -np.inf))
    if len(usual := ratios[_usual()[unit] > 0]):
        found[None] = float(np.logaddexp.reduce(usual) - np.log(len(usual)))
    return found


def contrasts(speaker: Speaker, fitted: Fit, weighing: Weighing, judged: np.ndarray) -> tuple[Contrast, ...]:
    """How far apart the speaker keeps each pair that the reading has both of. `judged` picks the gestures to use."""
    gone, away = _leaning(speaker, fitted)
    found = []
    for pair, natives_keep in zip(CONTRASTS, weighing.separations, strict=True):
        one, other = (UNIT[name] for name in pair)
        sides = [
            (np.flatnonzero(judged & (fitted.units == own)), substitute)
            for own, substitute in ((one, other), (other, one))
        ]
        if all(away[tokens, substitute].sum() > 0 for tokens, substitute in sides):
            strayed = sum(
                gone[tokens, substitute].sum() / away[tokens, substitute].sum() for tokens, substitute in sides
            )
            variance = sum(
                fitted.noise * (1 + _SHARED * (len(tokens) - 1)) / away[tokens, substitute].sum()
                for tokens, substitute in sides
            )
            counts = len(sides[0][0]), len(sides[1][0])
            separation, error = np.array([1 - strayed, weighing.separation_error * np.sqrt(variance)]) / natives_keep
            found.append(Contrast(pair, counts, round(float(separation), 3), round(float(error), 3)))
    return tuple(found)
