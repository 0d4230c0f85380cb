"""The evidence for each sound, pooled over its instances: an error made every time shows even where each is slight."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tongue.articulation.evidence import Evidence
from tongue.articulation.natives import Variation
from tongue.core.numerics import mean
from tongue.core.signals import Phone, Word
from tongue.speech.passage import key
from tongue.speech.phones import made_by_tongue

NEAREST_SHARE = 0.65
"""How far towards the limit the distance to the nearest reference must be, so that matching any one is enough."""

_POOLED, _INSTANCE = 0.5, 0.33
_FEWEST_INSTANCES = 3
_LOCAL_CHORDS, _LOCAL_SCATTERS = 0.05, 5
"""A difference at one place must be about 3 mm, and this many times the speaker's median difference there."""

_LEAST_WEIGHT = 0.3


@dataclass(frozen=True, eq=False)
class Unit:
    """A phone, or a whole word that has none."""

    word: int
    phone: Phone | None
    label: str
    samples: np.ndarray
    matched: np.ndarray
    """The samples that were matched to this sound in the references. If it was left out, they lie beside it."""
    scores: np.ndarray
    """(references,)."""


def units_of(words: Sequence[Word], evidence: Evidence) -> list[Unit]:
    units, meant = [], mean(np.array([match.meant for match in evidence.matches]))
    for index, part in evidence.samples.slices.items():
        weak = np.where(np.isfinite(evidence.words[:, index]), 0, np.nan)
        if np.isnan(weak).all():
            continue
        rows = np.arange(part.start, part.stop)
        phones = [phone for phone in words[index].phones if made_by_tongue(phone.symbol)]
        for phone in phones:
            inside, matched = (rows[_within(phone, times[part])] for times in (evidence.samples.times, meant))
            scores = evidence.moments[:, inside].mean(axis=1) + weak
            units.append(Unit(index, phone, phone.symbol, inside, matched, scores))
        if not phones:
            units.append(Unit(index, None, key(words[index].text), rows, rows, evidence.words[:, index]))
    return units


def _within(phone: Phone, times: np.ndarray) -> np.ndarray:
    """Which times fall in the phone, or else nearest to it."""
    gap = np.maximum(phone.start - times, times - phone.end).clip(0)
    return np.asarray(gap == gap.min())


def patterns(units: Sequence[Unit], evidence: Evidence, natives: Variation) -> set[Unit]:
    """The instances that take part in a sound's being off in the same way throughout."""
    by_sound = defaultdict(list)
    for unit in units:
        by_sound[unit.label].append(unit)
    excess, weight = (np.array([getattr(match, name) for match in evidence.matches]) for name in ("excess", "weight"))
    scatter = np.ma.median(np.ma.masked_where(weight == 0, abs(excess)), axis=1).filled(np.inf)
    limits = np.maximum(_LOCAL_CHORDS, _LOCAL_SCATTERS * scatter)
    found = set()
    for instances in (group for group in by_sound.values() if len(group) >= _FEWEST_INSTANCES):
        scores = np.array([unit.scores for unit in instances])
        off, sure = (np.array([a[:, unit.samples].mean(axis=1) for unit in instances]) for a in (excess, weight))
        usable = np.isfinite(scores)[..., None] & (sure >= _LEAST_WEIGHT)
        chosen = _off_as_a_whole(scores, (off * sure).sum(axis=1), natives) | _off_in_one_place(
            np.where(usable, off / limits, np.nan)
        )
        found |= {unit for unit, takes_part in zip(instances, chosen, strict=True) if takes_part}
    return found


def _off_as_a_whole(scores: np.ndarray, leaning: np.ndarray, natives: Variation) -> np.ndarray:
    """`scores` are (instances, references), and `leaning` is each instance's difference along the rays."""
    spread = float(natives.spread_against(np.isfinite(scores).sum(axis=1)).mean())
    limit = max(_POOLED, 3.5 * spread * np.sqrt(0.4 + 0.6 / len(scores)))
    agreement = np.linalg.norm(leaning.mean(axis=0)) / (np.linalg.norm(leaning, axis=1).mean() + 1e-12)
    own = mean(scores, axis=1)
    off = np.median(own) > limit and np.nanmin(mean(scores)) > NEAREST_SHARE * limit and agreement > 0.6
    return np.asarray(off & (own > _INSTANCE) & (np.nanmin(scores, axis=1) > 0.2))


def _off_in_one_place(excess: np.ndarray) -> np.ndarray:
    """An error of the tip alone hardly moves a whole contour's distance. `excess` is (instances, references, rays), in
    limits; most instances must pass the limit on one ray, in one direction, against every reference."""
    least = np.concatenate([np.fmin.reduce(excess, axis=1), np.fmin.reduce(-excess, axis=1)], axis=1)
    beyond = (least > 1).sum(axis=0)
    ray = beyond.argmax()
    return np.asarray((least[:, ray] > 0.7) & (beyond[ray] >= max(_FEWEST_INSTANCES, 0.6 * len(excess))))
