"""Faults of the picture, as the contours show them: frozen stretches, and a slip of the probe or a change of zoom."""

from dataclasses import dataclass, replace
from functools import cache

import msgspec
import numpy as np
from scipy.ndimage import maximum_filter1d, rank_filter, uniform_filter1d

from tongue.core.geometry import POINTS, resample, usable
from tongue.core.paths import SHIPPED
from tongue.core.reading import Reading, per_reading
from tongue.core.signals import Contours, Word, nearest

LIMITS_FILE = SHIPPED / "models" / "tongue-picture.json"

STILL_WINDOWS = (0.25, 1.0)
"""Seconds. A short stretch is frozen if it does not move at all, and a long one if it moves no more than noise."""

_SIDE = 1.0
"""Seconds before and after a moment, over which the two poses are measured."""

_LONG_SIDE = 3
_MOSTLY = 0.65

_JUMP, _SYLLABLE = 0.025, 0.2
"""Seconds: the shortest step that is looked at, and the one over which speech moves the tongue all ways."""

_TRACKING_NOISE = 0.004
"""Chords."""


@dataclass(frozen=True)
class PictureLimits:
    """Fitted beyond all that native speech shows."""

    still: tuple[float, ...]
    """Chords of movement, for each of `STILL_WINDOWS`."""
    sudden: float
    """For a change of pose from one frame to the next, in the spread of the speaker's own movement."""
    gradual: float
    """For any change of pose."""


@cache
def picture_limits() -> PictureLimits:
    return msgspec.json.decode(LIMITS_FILE.read_bytes(), type=PictureLimits)


@dataclass(frozen=True, eq=False)
class Steadied:
    """A reading's contours as they would be had the probe and the zoom kept their first pose."""

    contours: Contours
    """With no confidence in frozen frames."""
    frozen: np.ndarray
    """(frames,)."""
    changes: np.ndarray
    """The times at which the pose changed."""
    poses: np.ndarray
    """(changes + 1, 2) complex a and b: a * point + b takes a point of each stretch to the first pose."""

    def stretch(self, times: np.ndarray) -> np.ndarray:
        """How many changes of pose come before each time."""
        return np.searchsorted(self.changes, times)

    def changes_in(self, word: Word) -> bool:
        return bool(((self.changes >= word.start) & (self.changes < word.end)).any())

    def as_filmed(self, points: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Complex points (n, k) of the first pose, in the pose that the picture had at these times."""
        turn, shift = self.poses[self.stretch(times)].T[..., None]
        return np.asarray((points - shift) / turn)


def as_complex(points: np.ndarray, aspect: float) -> np.ndarray:
    """(..., 2) points of a picture as x + iy, with square units and y up."""
    return np.asarray(points[..., 0] * aspect - 1j * points[..., 1])


def as_points(points: np.ndarray, aspect: float) -> np.ndarray:
    """The inverse of `as_complex`."""
    return np.stack([points.real / aspect, -points.imag], axis=-1)


def flat(points: np.ndarray) -> np.ndarray:
    """Complex (..., k) as real (..., 2k)."""
    return np.concatenate([points.real, points.imag], axis=-1)


@per_reading
def steadied(reading: Reading) -> Steadied:
    contours, limits = reading.contours, picture_limits()
    times, points = even_points(reading)
    still = np.zeros(len(times), bool)
    for seconds, limit in zip(STILL_WINDOWS, limits.still, strict=True):
        moved, width = movement(times, points, seconds)
        still |= maximum_filter1d(moved < limit, width)
    frozen = np.isin(contours.times, times[still])
    changes, poses = _pose_changes(times[~still], points[~still], limits)
    turn, shift = poses[np.searchsorted(changes, contours.times)].T[..., None]

    def steady(filmed: np.ndarray) -> np.ndarray:
        return as_points(as_complex(filmed, reading.aspect) * turn + shift, reading.aspect)

    if len(changes):
        marks = contours.landmarks
        landmarks = None if marks is None else np.dstack([steady(marks[..., :2]), marks[..., 2]])
        contours = replace(contours, points=steady(contours.points), landmarks=landmarks)
    return Steadied(replace(contours, confidence=contours.confidence * ~frozen[:, None]), frozen, changes, poses)


def even_points(reading: Reading) -> tuple[np.ndarray, np.ndarray]:
    """The times of the traced frames, and (frames, 11) complex points evenly spaced along each contour."""
    times, points, _ = usable(reading.contours)
    if not len(times):
        return times, np.zeros((0, POINTS), complex)
    return times, as_complex(resample(points * (reading.aspect, 1)), 1)


def movement(times: np.ndarray, points: np.ndarray, seconds: float) -> tuple[np.ndarray, int]:
    """How far the points stray from their mean in a window about each frame, in chords; and the window in frames."""
    width = max(5, _frames_in(times, seconds) | 1)
    if len(times) < width:
        return np.full(len(times), np.inf), 1
    centred = flat(points - points.mean(axis=0)) / _chord(points)
    variance = uniform_filter1d(centred**2, width, axis=0) - uniform_filter1d(centred, width, axis=0) ** 2
    moved = np.sqrt(2 * variance.mean(axis=1).clip(0))
    moved[: width // 2] = moved[-(width // 2) :] = np.inf
    return moved, width


@dataclass(frozen=True, eq=False)
class PoseShifts:
    """What happens to the pose after each frame. Sizes are in the spread of the speaker's own movement."""

    lasting: np.ndarray
    """(frames,): the size of the change from the second before to the second after."""
    sudden: np.ndarray
    """(frames,): the size of the step to the next frame, as far as it stays."""
    clean: np.ndarray
    """(frames,): whether that step moves the tongue as a whole, stands alone and stays long, unlike a tracker's."""
    similarity: np.ndarray
    """(frames, 2) complex a and b: a * point + b undoes the change."""


def pose_shifts(times: np.ndarray, points: np.ndarray) -> PoseShifts:
    """Speech bends the tongue in a few ways, and a slip or a zoom moves it as a whole. So the pose is read from the
    contour by generalised least squares, which heeds the directions that speech moves least."""
    side = _frames_in(times, _SIDE)
    centre, chord = points.mean(), _chord(points)
    shape = (points.mean(axis=0) - centre) / chord
    values = flat((points - centre) / chord)
    rigid = flat(np.array([shape, 1j * shape, np.ones_like(shape), 1j * np.ones_like(shape)]))
    pose, to_similarity, _ = _rigid_part(values, rigid, _frames_in(times, _SYLLABLE))
    quick_pose, _, quick_shape = _rigid_part(values, rigid, _frames_in(times, _JUMP))
    jump, quick_jump, quick_change = (np.diff(a, axis=0, append=a[-1:]) for a in (pose, quick_pose, quick_shape))
    shift, long_shift = _after_less_before(pose, side, side / 2), _after_less_before(pose, _LONG_SIDE * side, side / 2)

    def staying(moved: np.ndarray) -> np.ndarray:
        """The share of each jump that is still there in a shift."""
        return np.asarray((jump * moved).sum(axis=1) / ((jump**2).sum(axis=1) + 1e-9))

    size = np.linalg.norm(quick_jump, axis=1)
    lasting, sudden = np.linalg.norm(shift, axis=1), size * staying(shift).clip(0, 1) ** 2
    whole = size**2 > _MOSTLY * (quick_change**2).sum(axis=1)
    alone = size > 2 * rank_filter(size, -2, 2 * _frames_in(times, _SYLLABLE / 2) + 1)
    clean = whole & alone & (staying(long_shift) > _MOSTLY)

    scale, turn, across, up = to_similarity @ shift.T
    undo = 1 / (1 + scale + 1j * turn)
    return PoseShifts(
        lasting, sudden, clean, np.column_stack([undo, centre - undo * (centre + chord * (across + 1j * up))])
    )


def _after_less_before(values: np.ndarray, side: int, fewest: float) -> np.ndarray:
    """The mean of the `side` rows after each row, less that of those up to it; 0 where either has too few."""
    after = np.arange(1, len(values) + 1)
    first, last = (after - side).clip(0), (after + side).clip(None, len(values))
    sums = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    mean_before = (sums[after] - sums[first]) / (after - first)[:, None]
    mean_after = (sums[last] - sums[after]) / np.maximum(last - after, 1)[:, None]
    return np.asarray((mean_after - mean_before) * (np.minimum(after - first, last - after) >= fewest)[:, None])


def _rigid_part(values: np.ndarray, rigid: np.ndarray, lag: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """In the spread of speech's steps of `lag` frames: where each frame lies among the `rigid` motions, (frames, 4);
    the matrix that turns those four numbers into amounts of each motion; and the whole of each frame."""
    whiten = _whitening(values, lag)
    basis, triangle = np.linalg.qr((rigid @ whiten).T)
    return values @ whiten @ basis, np.linalg.pinv(triangle), values @ whiten


def _whitening(values: np.ndarray, lag: int) -> np.ndarray:
    """The matrix that gives speech's own movement a spread of 1 every way. The largest steps, which a change of pose
    would be among, are left out."""
    steps = (values[lag:] - values[:-lag]) / np.sqrt(2)
    usual = np.ones(len(steps), bool)
    for _ in range(2):
        covariance = steps[usual].T @ steps[usual] / usual.sum() + _TRACKING_NOISE**2 * np.eye(values.shape[1])
        whiten = np.linalg.inv(np.linalg.cholesky(covariance)).T
        sizes = np.linalg.norm(steps @ whiten, axis=1)
        usual = sizes <= np.quantile(sizes, 0.9)
    return whiten


def _pose_changes(times: np.ndarray, points: np.ndarray, limits: PictureLimits) -> tuple[np.ndarray, np.ndarray]:
    changes, poses = [], [(1 + 0j, 0j)]
    side = _frames_in(times, _SIDE)
    if len(times) > max(side, 2 * POINTS):
        shifts = pose_shifts(times, points)
        strength = np.maximum(shifts.clean * shifts.sudden / limits.sudden, shifts.lasting / limits.gradual)
        for frame in np.flatnonzero((strength > 1) & (strength == maximum_filter1d(strength, 2 * side + 1))):
            (turn, shift), (next_turn, next_shift) = poses[-1], shifts.similarity[frame]
            changes.append((times[frame] + times[frame + 1]) / 2)
            poses.append((turn * next_turn, turn * next_shift + shift))
    return np.array(changes), np.array(poses)


def frozen_at(reading: Reading, times: np.ndarray) -> np.ndarray:
    return np.asarray(steadied(reading).frozen[nearest(reading.contours.times, times)])


def _frames_in(times: np.ndarray, seconds: float) -> int:
    return max(1, round(seconds / float(np.median(np.diff(times))))) if len(times) > 1 else 1


def _chord(points: np.ndarray) -> float:
    return float(np.median(abs(points[:, -1] - points[:, 0]))) + 1e-12
