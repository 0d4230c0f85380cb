"""Which part of the tongue is furthest from its target, and in which direction."""

from collections.abc import Sequence

import numpy as np

from tongue.articulation.evidence import Evidence
from tongue.articulation.profile import DEPTH, PLACES, pose_of, profile_of
from tongue.articulation.results import Departure
from tongue.core.numerics import mean
from tongue.core.reading import Reading

PARTS = {"root": 0.24, "back": 0.5, "middle": 0.75, "tip": 1.0}
"""Where each part ends, along the contour from the root."""

PART_OF_RAY = np.array(list(PARTS))[np.searchsorted(list(PARTS.values()), PLACES)]

_LEAST_SURE = 0.4
_LEAST_GAP = 0.025
"""Chords, about 1.5 mm: natives miss the model's targets by as much, so a smaller gap names no part."""


def departure_between(mine: np.ndarray, target: np.ndarray, confidence: np.ndarray, time: float) -> Departure:
    """From two contours (k, 2) of one picture, point for point, and the confidence (k,) of the first."""
    pose = pose_of(target, 1.0)
    along = np.linalg.norm(np.diff(target, axis=0, prepend=target[:1]), axis=1).cumsum()
    native = np.column_stack([np.interp(PLACES, along / along[-1], axis) for axis in pose(target).T])
    rays, own = native + (0, DEPTH), pose(mine) + (0, DEPTH)
    angles, own_angles = np.arctan2(*rays.T), np.maximum.accumulate(np.arctan2(*own.T))
    heights = np.linalg.norm(rays, axis=1)
    excess = np.interp(angles, own_angles, np.linalg.norm(own, axis=1)) - heights
    sure = np.interp(angles, own_angles, confidence)
    reached = (angles >= own_angles[0]) & (angles <= own_angles[-1])
    outline = native + (_shown(excess, sure) / heights)[:, None] * rays
    return _described(time, excess, sure * reached, sure, outline, native)


def departure(rows: np.ndarray, evidence: Evidence, references: Sequence[Reading]) -> Departure:
    """From references, at the worst moment among the samples `rows`. The nearest native variant counts most."""
    worst = rows[np.nanargmax(mean(evidence.moments[:, rows] + evidence.instants[:, rows]))]
    rows = rows[abs(rows - worst) <= 2]
    has_word = np.isfinite(evidence.words[:, evidence.samples.word[worst]])
    nearness = np.nan_to_num(np.exp(-2 * evidence.moments[:, worst]) * has_word)

    def averaged(by_reference: list[np.ndarray]) -> np.ndarray:
        return np.asarray(np.average([rays[rows].mean(axis=0) for rays in by_reference], axis=0, weights=nearness))

    excess = averaged([match.excess for match in evidence.matches])
    weight = averaged([match.weight for match in evidence.matches])
    sure = averaged([match.sure for match in evidence.matches])
    nearest = int(nearness.argmax())
    target, shape = evidence.matches[nearest].target[rows].mean(axis=0), profile_of(references[nearest])
    mine, native = shape.outline(target + _shown(excess, sure)), shape.outline(target)
    return _described(float(evidence.samples.times[worst]), excess, weight, sure, mine, native)


def _shown(excess: np.ndarray, sure: np.ndarray) -> np.ndarray:
    """A difference is drawn only as far as it was surely tracked."""
    return np.asarray(excess * (sure / _LEAST_SURE).clip(0, 1))


def _described(
    time: float, excess: np.ndarray, weight: np.ndarray, sure: np.ndarray, mine: np.ndarray, native: np.ndarray
) -> Departure:
    """`excess` is how much higher the learner's tongue is on each ray, in chords."""
    ray = int(abs(np.convolve(excess * np.sqrt(weight), [1, 2, 1], "same")).argmax())
    part = str(PART_OF_RAY[ray])
    outward, inward = ("back", "forward") if part == "root" else ("raise", "lower")
    direction = inward if excess[ray] > 0 else outward
    if sure[ray] < _LEAST_SURE or abs(excess[ray]) < _LEAST_GAP:
        part, direction = "", ""
    return Departure(time, part, direction, mine.round(4).tolist(), native.round(4).tolist())
