"""Contours as trajectories: a fixed number of points for each frame."""

import numpy as np

from tongue.core.signals import Contours, Series

POINTS = 11


def interpolate_rows(at: np.ndarray, places: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`np.interp` on every row at once. `places` (n, k) rise along each row; `at` is (m,) or (n, m)."""
    at = np.clip(at, places[:, :1], places[:, -1:])
    offsets = np.arange(len(places))[:, None] * (np.ptp(places) + 1)
    return np.interp(at + offsets, (places + offsets).ravel(), values.ravel())


def usable(contours: Contours) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The times, points and confidences of frames with three points or more; a missing point repeats its neighbour."""
    present = np.isfinite(contours.points).all(axis=2)
    rows = np.flatnonzero(present.sum(axis=1) >= 3)
    present = present[rows]
    source = np.maximum.accumulate(
        np.where(present, np.arange(present.shape[1]), present.argmax(axis=1)[:, None]), axis=1
    )
    return contours.times[rows], contours.points[rows[:, None], source], contours.confidence[rows[:, None], source]


def resample(points: np.ndarray, count: int = POINTS) -> np.ndarray:
    """(n, k, 2) contours as `count` points evenly spaced along each."""
    arc = np.linalg.norm(np.diff(points, axis=1, prepend=points[:, :1]), axis=2).cumsum(axis=1)
    arc /= arc[:, -1:] + 1e-12
    return np.dstack([interpolate_rows(np.linspace(0, 1, count), arc, points[..., axis]) for axis in (0, 1)])


def trajectory(contours: Contours) -> Series:
    """The raw trajectory: x and y of 11 points, in the source's own units. Eleven keypoints are taken as they are."""
    times, points, _ = usable(contours)
    if points.shape[1] != POINTS or np.isnan(contours.points).any():
        points = resample(points)
    return Series(times, points.reshape(len(times), -1))
