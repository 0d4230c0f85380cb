"""Contours as curves: even resampling, and the mean sum of distances between two."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.distance import cdist

from tongue.core.signals import Contours

_NEAR = 0.03
"""A contour follows a tongue where it lies within this share of that tongue's length: about 3 mm."""


def spline(points: np.ndarray, count: int = 100) -> np.ndarray:
    """`count` even samples of the cubic spline through `points` (n, 2), by chord length; NaN points are skipped."""
    points = points[np.isfinite(points).all(axis=1)]
    chord = np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1).cumsum()
    chord, first = np.unique(chord, return_index=True)
    if len(chord) < 2:
        return np.full((count, 2), np.nan)
    return CubicSpline(chord, points[first])(np.linspace(0, chord[-1], count))


def msd(one: np.ndarray, other: np.ndarray, *, city_block: bool = False) -> float:
    """The mean distance from each contour to the other, in their units (Jaumard-Hakoun et al. use `city_block`)."""
    distances = cdist(spline(one), spline(other), "cityblock" if city_block else "euclidean")
    return float(distances.min(axis=0).mean() + distances.min(axis=1).mean()) / 2


def distance_to(points: np.ndarray, contour: np.ndarray) -> float:
    """The mean distance from `points` (n, 2) to the curve through `contour`."""
    return float(cdist(points, spline(contour, 400)).min(axis=1).mean())


def coverage(traced: np.ndarray, tongues: np.ndarray) -> float:
    """The share of the tongue that a tracing usually follows. Both are (frames, points, 2), of one recording.

    Some frames of `traced` are each set against whichever of some `tongues` they follow best, so the two need not be
    of the same moments. A frame with no contour follows nothing.
    """
    wholes = np.array([spline(tongue) for tongue in tongues[:: 1 + len(tongues) // 50]])
    reach = _NEAR * np.linalg.norm(np.diff(wholes, axis=1), axis=2).sum(axis=1, keepdims=True)

    def share(contour: np.ndarray) -> float:
        distances = cdist(wholes.reshape(-1, 2), spline(contour)).min(axis=1).reshape(len(wholes), -1)
        return float((distances < reach).mean(axis=1).max())

    return float(np.median([share(contour) for contour in traced[:: 1 + len(traced) // 50]]))


def agreement(tracings: Mapping[str, Contours], scale: Sequence[float]) -> Iterator[tuple[str, str, int, float, float]]:
    """For each two tracings of a recording: how many shared frames were measured, their mean MSD, and the same with
    city-block distance. `scale` gives the length of a step along x and along y."""
    for (name, one), (other_name, other) in combinations(tracings.items(), 2):
        sparse, dense = sorted((one, other), key=lambda contours: len(contours.times))
        matches = dense.nearest(sparse.times)
        rows = np.flatnonzero(abs(dense.times[matches] - sparse.times) < 0.02)
        pairs = [(sparse.points[i] * scale, dense.points[matches[i]] * scale) for i in rows[:: 1 + len(rows) // 100]]
        distances = [(d, msd(a, b, city_block=True)) for a, b in pairs if np.isfinite(d := msd(a, b))]
        if distances:
            straight, city_block = np.mean(distances, axis=0).tolist()
            yield name, other_name, len(distances), straight, city_block
