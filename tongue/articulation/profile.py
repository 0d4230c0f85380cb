"""The tongue's height along fixed rays, with the speaker's size and the probe's angle taken out."""

from dataclasses import dataclass

import numpy as np

from tongue.articulation.probe import steadied
from tongue.core.geometry import interpolate_rows, resample, usable
from tongue.core.reading import Reading, per_reading
from tongue.core.signals import Contours, nearest

RAYS = 16
PLACES = np.linspace(0.05, 0.95, RAYS)
"""How far along the speaker's usual contour each ray crosses it, from the root at 0 to the tip at 1."""

DEPTH = 0.4
"""The rays start this far below the middle of the chord, in chords."""

FRAME_REACH = 0.06
"""Seconds: a frame says nothing of moments further from it than this."""

_SMOOTHNESS = 0.2
_NOISE = 0.002


@dataclass(frozen=True, eq=False)
class Pose:
    """The turn, flip and scale that put a speaker's usual contour from (-0.5, 0) to (0.5, 0), arched towards +y."""

    centre: np.ndarray
    matrix: np.ndarray

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return np.asarray((points - self.centre) @ self.matrix)

    def undo(self, posed: np.ndarray) -> np.ndarray:
        return np.asarray(posed @ np.linalg.inv(self.matrix) + self.centre)


@dataclass(frozen=True, eq=False)
class Profile:
    """Heights are departures from the usual contour, in lengths of its chord: about 65 mm in an adult."""

    times: np.ndarray
    heights: np.ndarray
    """(n, RAYS); where a ray misses the contour, a guess from the rays beside it."""
    confidence: np.ndarray
    """(n, RAYS); 0 where a ray misses."""
    trust: np.ndarray
    """(RAYS,): how far each ray of this kind of contour can be relied on."""
    pose: Pose
    usual: np.ndarray
    """(RAYS, 2): the usual contour, posed."""

    def at(self, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Heights and confidence at any times. Far from every frame, confidence is 0."""
        place = np.interp(times, self.times, np.arange(len(self.times)))
        low = place.astype(int)
        high, share = np.minimum(low + 1, len(self.times) - 1), (place - low)[:, None]
        near = abs(self.times[nearest(self.times, times)] - times) <= FRAME_REACH
        share = np.where((self.times[high] - self.times[low] > 2 * FRAME_REACH)[:, None], share.round(), share)
        heights, confidence = (v[low] * (1 - share) + v[high] * share for v in (self.heights, self.confidence))
        return heights, confidence * near[:, None]

    def outline(self, heights: np.ndarray) -> np.ndarray:
        """The posed contour that has these heights."""
        rays = self.usual + (0, DEPTH)
        return np.asarray(self.usual + heights[..., None] * rays / np.linalg.norm(rays, axis=1, keepdims=True))


@per_reading
def profile_of(reading: Reading) -> Profile:
    return profile(steadied(reading).contours, reading.spans, reading.aspect)


def profile(contours: Contours, spans: np.ndarray, aspect: float = 1.0) -> Profile:
    """The usual contour is the median over the surer frames within `spans`, (n, 2) starts and ends."""
    times, points, confidence = usable(contours)
    inside = np.searchsorted(np.sort(spans[:, 0]), times, "right") > np.searchsorted(np.sort(spans[:, 1]), times)
    inside = inside if inside.sum() > 1 else np.ones(len(times), bool)
    sureness = confidence.mean(axis=1)
    typical = np.flatnonzero(inside & (sureness >= 0.6 * np.percentile(sureness[inside], 80)))
    typical = typical[:: 1 + len(typical) // 2000]
    usual = np.median(resample(points[typical] * (aspect, 1), 21), axis=0) / (aspect, 1)
    pose = pose_of(usual, aspect)

    def polar(shapes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x, y = np.moveaxis(pose(shapes) + (0, DEPTH), -1, 0)
        return np.maximum.accumulate(np.arctan2(x, y), axis=-1), np.hypot(x, y)

    rays = np.interp(PLACES, np.linspace(0, 1, len(usual)), polar(usual)[0])
    angle, radius = polar(points)
    radii, weight = (interpolate_rows(rays, angle, values) for values in (radius, confidence))
    weight *= np.clip(1 + np.minimum(rays - angle[:, :1], angle[:, -1:] - rays) / 0.03, 0, 1)
    middle = np.average(radii[typical], axis=0, weights=weight[typical] + 1e-6)
    whole = (
        np.isfinite(contours.points).all(axis=2)[np.isin(contours.times, times)].mean() > 0.97
    )  # else the ends are ragged
    edge = np.minimum(PLACES, 1 - PLACES)
    trust = np.clip(edge / 0.2, 0.6, 1) if whole else np.clip((edge - 0.06) / 0.24, 0.03, 1)
    outline = middle[:, None] * np.column_stack([np.sin(rays), np.cos(rays)]) - (0, DEPTH)
    return Profile(times, _filled(radii - middle, weight), weight, trust, pose, outline)


def pose_of(usual: np.ndarray, aspect: float) -> Pose:
    """The pose of one contour, (k, 2) in the picture."""
    square = usual * (aspect, 1)
    chord = square[-1] - square[0]
    up = np.array([chord[1], -chord[0]])
    if ((square - square[0]) @ up).sum() < 0:
        up = -up
    return Pose((usual[0] + usual[-1]) / 2, np.column_stack([chord, up]) * [[aspect], [1]] / (chord @ chord + 1e-12))


def _filled(heights: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The likeliest smooth heights, given measurements that are the noisier the less they weigh."""
    prior = np.linalg.inv(np.exp(-0.5 * ((PLACES[:, None] - PLACES) / _SMOOTHNESS) ** 2) + 0.01 * np.eye(RAYS))
    precision = weight**2 / _NOISE
    parts = [
        np.linalg.solve(prior + p[:, :, None] * np.eye(RAYS), (p * h)[..., None])[..., 0]
        for p, h in zip(*(np.array_split(a, 1 + len(a) // 5000) for a in (precision, heights)), strict=True)
    ]
    return np.concatenate(parts)
