"""A lesson's contours in millimetres, turned so that lessons with different probe angles can be laid on each other."""

from dataclasses import dataclass

import numpy as np

from tongue.articulation.profile import DEPTH, FRAME_REACH, Pose, pose_of
from tongue.core.geometry import POINTS, resample, usable
from tongue.core.signals import Contours

USUAL_CHORD_MM = 65.0
"""From root to tip in an adult. It gives a scale to contours that have none."""

_MOST_MOMENTS = 400


@dataclass(frozen=True, eq=False)
class Shapes:
    """The tongue at n moments; NaN where it was not seen."""

    frames: np.ndarray
    """(n,): the number of the nearest frame."""
    points: np.ndarray
    """(n, 11, 2) from root to tip."""
    confidence: np.ndarray
    """(n, 11)."""

    @staticmethod
    def unseen(count: int) -> "Shapes":
        return Shapes(np.full(count, np.nan), np.full((count, POINTS, 2), np.nan), np.full((count, POINTS), np.nan))

    @property
    def seen(self) -> np.ndarray:
        return np.asarray(np.isfinite(self.frames))


@dataclass(frozen=True, eq=False)
class Axes:
    """x runs along the chord of a lesson's mean contour, towards the tip, and y runs up. The origin, about which
    polar coordinates are taken, lies `DEPTH` chords below the middle of the chord."""

    pose: Pose
    chord_mm: float

    def to_mm(self, points: np.ndarray) -> np.ndarray:
        """(..., 2) points in the recording's own units."""
        return np.asarray((self.pose(points) + (0, DEPTH)) * self.chord_mm)


def axes_of(contours: Contours, spans: np.ndarray, aspect: float, mm_per_unit: float | None) -> Axes | None:
    """From the contours inside `spans`, the (n, 2) starts and ends of the words. None if the tongue is never seen."""
    begun, ended = (np.searchsorted(np.sort(edges), contours.times) for edges in spans.T)
    spoken = contours.times[begun > ended]
    shapes = shapes_at(contours, spoken[:: 1 + len(spoken) // _MOST_MOMENTS], aspect)
    if not shapes.seen.any():
        return None
    weights = shapes.confidence[shapes.seen].mean(axis=1)
    usual = np.average(shapes.points[shapes.seen], axis=0, weights=weights)
    chord = float(np.linalg.norm((usual[-1] - usual[0]) * (aspect, 1)))
    if chord == 0:
        return None
    return Axes(pose_of(usual, aspect), chord * mm_per_unit if mm_per_unit else USUAL_CHORD_MM)


def shapes_at(contours: Contours, times: np.ndarray, aspect: float) -> Shapes:
    """The frame nearest to each time, in the contours' own units.

    Eleven keypoints are taken as they are. Any other contour is cut into 11 even points, each with the frame's mean
    confidence. A frame with no confidence at all counts as unseen.
    """
    shapes = Shapes.unseen(len(times))
    if not len(contours.times):
        return shapes
    rows = contours.nearest(times)
    points, confidence = contours.points[rows], contours.confidence[rows]
    present = np.isfinite(points[..., 0] + points[..., 1]).sum(axis=1)
    seen = (abs(contours.times[rows] - times) <= FRAME_REACH) & (present >= 3) & (confidence > 0).any(axis=1)
    shapes.frames[seen] = contours.frames[rows[seen]]
    whole = seen & (present == POINTS) & (points.shape[1] == POINTS)
    if whole.any():
        shapes.points[whole], shapes.confidence[whole] = points[whole], confidence[whole]
    if (other := seen & ~whole).any():
        _, filled, weights = usable(Contours(rows[other], times[other], points[other], confidence[other]))
        shapes.points[other] = resample(filled * (aspect, 1)) / (aspect, 1)
        shapes.confidence[other] = weights.mean(axis=1, keepdims=True)
    return shapes


def polar(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The angle and radius of (..., 2) points. Angles are radians from the front: π/2 is straight up, and the cut is
    straight down, where no tongue is."""
    x, y = points[..., 0], points[..., 1]
    return np.pi / 2 - np.arctan2(x, y), np.hypot(x, y)
