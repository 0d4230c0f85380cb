"""Any tracker's contours as a fixed set of points that the native model knows."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from tongue.articulation.probe import as_complex, as_points, steadied
from tongue.articulation.profile import RAYS, profile_of
from tongue.core.geometry import POINTS, usable
from tongue.core.reading import Reading, per_reading
from tongue.core.signals import Contours, nearest

Kind = Literal["landmarks", "keypoints", "outline"]
"""From the most telling to the least: the 11 keypoints with the hyoid, mandible and short tendon; the keypoints alone;
or any other line along the surface."""

KINDS: tuple[Kind, ...] = get_args(Kind)

LEAST_CONFIDENCE = 0.3
"""A frame that is tracked less surely is not used."""

_CLEAR_LANDMARKS = 0.5
"""The landmarks mislead unless each is mostly tracked this surely."""

_REACH = 0.045
"""Seconds: a frame says nothing of moments further from it than this."""

_OUTLINE_RAYS = np.linspace(0, RAYS - 1, POINTS).round().astype(int)
_MOSTLY = 0.8
_UNEVEN = 1.25
"""Keypoints' longest step is more than this many times their shortest; evenly spaced points' is not."""


@dataclass(frozen=True, eq=False)
class Tracing:
    times: np.ndarray
    points: np.ndarray
    """(frames, k) complex, with y up, mirrored if need be so that the tongue arches to the left of root-to-tip."""
    seen: np.ndarray
    """(frames,): tracked well enough, and not frozen."""
    mirrored: bool
    aspect: float

    def at(self, times: np.ndarray, span: float) -> tuple[np.ndarray, np.ndarray]:
        """The mean points over `span` seconds about each time, whatever the frame rate; and whether they were seen."""
        frames, points = self.times[self.seen], self.points[self.seen]
        if not len(frames):
            return np.zeros((len(times), self.points.shape[1]), complex), np.zeros(len(times), bool)
        moments = times[:, None] + span * np.array([-1, 0, 1]) / 3
        means = np.column_stack([np.interp(moments, frames, column).mean(axis=1) for column in points.T])
        near = abs(frames[nearest(frames, times)] - times) <= _REACH
        inside = (times >= self.times[0] - span) & (times <= self.times[-1] + span)
        return means, near & inside & self.seen[nearest(self.times, times)]

    def unmirrored(self, points: np.ndarray) -> np.ndarray:
        return points.conj() if self.mirrored else points

    def in_picture(self, points: np.ndarray) -> np.ndarray:
        """Complex points like this tracing's, as x and y in the picture."""
        return as_points(self.unmirrored(points), self.aspect)


@per_reading
def kinds_of(reading: Reading) -> tuple[Kind, ...]:
    """The kinds that a reading's contours can be read as, the most telling first."""
    contours = reading.contours
    present = np.isfinite(contours.points).all(axis=2)
    traced = present.sum(axis=1) >= 3
    if not traced.any():
        return ()
    if present.shape[1] != POINTS or present[traced].mean(axis=0).min() < _MOSTLY:
        return KINDS[2:]
    steps = np.nanmedian(abs(np.diff(as_complex(contours.points[traced], reading.aspect), axis=1)), axis=0)
    if not steps.max() > _UNEVEN * steps.min():
        return KINDS[2:]
    marks = contours.landmarks
    clear = marks is not None and np.isfinite(marks).all() and np.median(marks[..., 2], axis=0).min() > _CLEAR_LANDMARKS
    return KINDS if clear else KINDS[1:]


@per_reading
def _tracings(_reading: Reading) -> dict[Kind, Tracing]:
    return {}


def tracing_of(reading: Reading, kind: Kind) -> Tracing:
    known = _tracings(reading)
    if kind not in known:
        contours = steadied(reading).contours
        times, _, confidence = usable(contours)
        if kind == "outline":
            profile = profile_of(reading)
            points = profile.outline(profile.heights)[:, _OUTLINE_RAYS]
            points = as_complex(profile.pose.undo(points), reading.aspect)
        else:
            points = _keypoints(contours, times, reading.aspect, with_landmarks=kind == "landmarks")
        surface = points[:, :POINTS].mean(axis=0)
        mirrored = bool(((surface - surface[0]) * np.conj(surface[-1] - surface[0])).imag.sum() < 0)
        seen = confidence.mean(axis=1) >= LEAST_CONFIDENCE
        known[kind] = Tracing(times, points.conj() if mirrored else points, seen, mirrored, reading.aspect)
    return known[kind]


def _keypoints(contours: Contours, times: np.ndarray, aspect: float, *, with_landmarks: bool) -> np.ndarray:
    """(times, 11 or 14). A missing point is placed as far from the frame's other points as it was before and after."""
    rows = np.isin(contours.times, times)
    points = as_complex(contours.points[rows], aspect)
    for point in np.argsort(np.isnan(points).sum(axis=0), kind="stable"):
        missing = np.isnan(points[:, point])
        if missing.any():
            whole = np.flatnonzero(np.isfinite(points).all(axis=0))
            anchor = points[:, whole[abs(whole - point).argmin()]] if len(whole) else np.zeros(len(times))
            gap = np.interp(times[missing], times[~missing], (points[:, point] - anchor)[~missing])
            points[missing, point] = anchor[missing] + gap
    if with_landmarks and contours.landmarks is not None:
        return np.hstack([points, as_complex(contours.landmarks[rows], aspect)])
    return points
