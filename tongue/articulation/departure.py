"""Which part of the tongue is furthest from its target, and in which direction."""

import numpy as np

from tongue.articulation.profile import DEPTH, PLACES, pose_of
from tongue.articulation.results import Departure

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
    outline = native + (excess * (sure / _LEAST_SURE).clip(0, 1) / heights)[:, None] * rays  # as far as it is sure

    ray = int(abs(np.convolve(excess * np.sqrt(sure * reached), [1, 2, 1], "same")).argmax())
    part = str(PART_OF_RAY[ray])
    outward, inward = ("back", "forward") if part == "root" else ("raise", "lower")
    direction = inward if excess[ray] > 0 else outward
    if sure[ray] < _LEAST_SURE or abs(excess[ray]) < _LEAST_GAP:
        part, direction = "", ""
    return Departure(time, part, direction, outline.round(4).tolist(), native.round(4).tolist())
