"""A reading's tongue in the model's terms, and how it strays from a model: slowly, and about a shape of its own.

What is left when the model's movement is taken from a tongue is treated as a Gaussian process in time: a constant for
each pose of the probe, a slow drift, and a wander that forgets itself in a tenth of a second.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from tongue.articulation.gestures import Gestures
from tongue.articulation.probe import steadied
from tongue.articulation.tracing import Kind, tracing_of
from tongue.core.geometry import POINTS
from tongue.core.reading import Reading

STEP = 0.03
"""Seconds between samples."""

MEMORY = 0.075
"""Seconds in which the wander's correlation falls to 1/e."""

_UNKNOWN_SHAPE = 30.0
"""The variance of a speaker's own resting shape, in the wander's: so wide that it says nothing."""

_DRIFT_SECONDS, _DRIFT_VARIANCE = 4.0, 0.15
_SETTLING = 0.05
"""Seconds each side of a change of pose that are not used."""


@dataclass(frozen=True, eq=False)
class Observation:
    """The moments within phones at which the tongue was seen."""

    gestures: Gestures
    times: np.ndarray
    """(n,)."""
    points: np.ndarray
    """(n, k) complex, as traced."""
    stretch: np.ndarray
    """(n,): how many changes of pose came before."""

    @cached_property
    def activation(self) -> sparse.csr_array:
        return self.gestures.activation(self.times)

    def weighted(self, values: np.ndarray) -> np.ndarray:
        """(n, columns) times the inverse of the process's covariance."""
        changes = self._innovation @ values
        return np.asarray(self._innovation.T @ (changes - self._slow @ (self._slow.T @ changes)))

    def slow_part(self, values: np.ndarray, times: np.ndarray) -> np.ndarray:
        """The likeliest constant and drift in (n, columns), at any times."""
        curves = self._innovation @ self._slow_curves(self.times)
        weights = np.linalg.solve(curves.T @ curves + np.eye(curves.shape[1]), curves.T @ (self._innovation @ values))
        return np.asarray(self._slow_curves(times) @ weights)

    @cached_property
    def information(self) -> np.ndarray:
        """(phones, 2, 2): the precision with which each gesture's hold and glide are seen."""
        changes = sparse.csc_array(self._innovation @ self.activation)
        parts, slow = (changes[:, ::2], changes[:, 1::2]), (changes.T @ self._slow).reshape(len(self.gestures), 2, -1)
        whole = np.array([[one.multiply(other).sum(axis=0) for other in parts] for one in parts])
        return np.asarray(whole.transpose(2, 0, 1) - slow @ slow.transpose(0, 2, 1))

    @cached_property
    def _innovation(self) -> sparse.csr_array:
        """(n, n): takes from each sample what the one before foretold, which leaves white noise of variance 1."""
        carried = np.exp(-np.diff(self.times) / MEMORY) * (np.diff(self.stretch) == 0)
        scale = 1 / np.sqrt(1 - np.append(0, carried) ** 2)
        return sparse.diags_array([scale, -carried * scale[1:]], offsets=[0, -1], shape=(len(scale),) * 2).tocsr()

    @cached_property
    def _slow(self) -> np.ndarray:
        """(n, m): taking its outer product from the identity discounts what constant and drift would explain."""
        curves = self._innovation @ self._slow_curves(self.times)
        root = np.linalg.cholesky(curves.T @ curves + np.eye(curves.shape[1]))
        return np.linalg.solve(root, curves.T).T

    def _slow_curves(self, times: np.ndarray) -> np.ndarray:
        """(times, m) curves, each scaled by its prior spread."""
        stretch = self.stretch[np.searchsorted(self.times, times).clip(None, len(self.times) - 1)]
        constants = (stretch[:, None] == np.unique(self.stretch)) * np.sqrt(_UNKNOWN_SHAPE)
        knots = np.arange(self.times[0], self.times[-1] + _DRIFT_SECONDS, _DRIFT_SECONDS)
        tents = (1 - abs(times.clip(knots[0], knots[-1])[:, None] - knots) / _DRIFT_SECONDS).clip(0)
        return np.hstack([constants, tents * np.sqrt(_DRIFT_VARIANCE)])


def moments_in(gestures: Gestures) -> np.ndarray:
    """Times `STEP` apart that fall within the gestures."""
    times = np.arange(gestures.start.min() + STEP / 2, gestures.end.max(), STEP)
    return times[gestures.at(times) >= 0]


def observe(reading: Reading, gestures: Gestures, kind: Kind, lag: float = 0.0) -> Observation:
    """Sample the tongue through the gestures, with the pictures moved later by `lag`."""
    times, picture = moments_in(gestures), steadied(reading)
    points, seen = tracing_of(reading, kind).at(times - lag, STEP)
    stretch = picture.stretch(times - lag - _SETTLING)
    seen &= stretch == picture.stretch(times - lag + _SETTLING)
    return Observation(gestures, times[seen], points[seen], stretch[seen])


def pose_onto(shape: np.ndarray, goal: np.ndarray) -> tuple[complex, complex]:
    """The a and b for which a * shape + b lies best on `goal`. Both are complex points, of which the surface counts."""
    shape, goal = shape[:POINTS], goal[:POINTS]
    own, wanted = shape - shape.mean(), goal - goal.mean()
    turn = np.vdot(wanted, wanted) / (np.vdot(wanted, own) + 1e-12)
    return complex(turn), complex(goal.mean() - turn * shape.mean())
