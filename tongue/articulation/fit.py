"""Fit the native model to one speaker, and keep what it leaves unexplained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tongue.articulation.gestures import UNITS, gestures_of
from tongue.articulation.model import NativeModel, Natives
from tongue.articulation.observation import STEP, Observation, observe, pose_onto
from tongue.articulation.offset import NEARLY_IN_STEP, Agreement, agreement
from tongue.articulation.tracing import Kind, tracing_of
from tongue.core.reading import Reading

_USUAL_SAMPLES = 10
"""What is expected of a speaker's vigour and noise counts as this many samples."""

_KNOWN_SAMPLES = 60
"""And what was measured in their passage, as this many."""

_KNOWN_SHAPE = 1.0
"""The variance of a resting shape about the one measured on another day."""

_COPYING = 40.0
"""The prior precision of the share of a reference's own departures that the speaker makes too."""


@dataclass(frozen=True, eq=False)
class Anatomy:
    """What a passage shows of a speaker, so that a word or two of theirs can be judged, with the probe placed anew."""

    rest: np.ndarray
    """(11, 2): the resting keypoints in chords, with y up. NaN if the passage was traced in some other way."""
    vigour: float
    """How far they move, against natives' 1."""
    noise: float
    """The variance of their straying from the model, against natives' 1."""

    def has_rest_for(self, kind: Kind) -> bool:
        return kind == "keypoints" and bool(np.isfinite(self.rest).all())


@dataclass(frozen=True, eq=False)
class Speaker:
    """A reading, posed on the model."""

    observation: Observation
    natives: Natives
    pose: tuple[complex, complex]
    """a * point + b takes a traced point to the model's place."""
    moved: np.ndarray
    """(n, k) complex: how far the posed points are from rest."""
    rest: np.ndarray
    """(k,) complex."""
    lag: float
    in_step: Agreement
    anatomy: Anatomy | None = None


@dataclass(frozen=True, eq=False)
class Fit:
    targets: np.ndarray
    """(units, 2, dimensions), at the speaker's vigour."""
    units: np.ndarray
    """(phones,): those that were supposed."""
    vigour: float
    noise: float
    residual: np.ndarray
    """(n, dimensions)."""
    pull: np.ndarray
    """(phones, 2, dimensions): the slope of the log likelihood, were each gesture's target moved, at a noise of 1."""


def speaker_of(reading: Reading, kind: Kind, model: NativeModel, anatomy: Anatomy | None = None) -> Speaker | None:
    """None if the tongue was not seen in any English phone."""
    gestures, natives = gestures_of(reading.words), model.natives[kind]
    if not len(gestures):
        return None
    in_step = agreement(tracing_of(reading, kind), gestures, natives, NEARLY_IN_STEP)
    lag = in_step.peak() if in_step.fits(model.weighing) else 0.0
    observation = observe(reading, gestures, kind, lag)
    if len(observation.times) < 2:
        return None
    movement, usual = natives.movement(gestures, observation.times).mean(axis=0), observation.points.mean(axis=0)
    turn, shift = pose_onto(usual, natives.rest + movement)
    rest = usual * turn + shift - movement
    if anatomy and anatomy.has_rest_for(kind):
        rest = anatomy.rest @ (1, 1j)
        turn, shift = pose_onto(usual, rest + anatomy.vigour * movement)
        observation = replace(observation, shape_variance=_KNOWN_SHAPE)
    return Speaker(
        observation, natives, (turn, shift), observation.points * turn + shift - rest, rest, lag, in_step, anatomy
    )


def fit(
    speaker: Speaker, targets: np.ndarray, units: np.ndarray | None = None, examples: Sequence[np.ndarray] = ()
) -> Fit:
    """Explain the tongue as the `units`' targets, at the speaker's own vigour, plus a share of each example.

    `targets` are (units, 2, dimensions). An example is (n, dimensions): how a reference departed from the model at the
    same moments of the same words.
    """
    seen, known = speaker.observation, speaker.anatomy
    units = seen.gestures.unit if units is None else units
    tongue = speaker.natives.on_axes(speaker.moved)
    causes = np.array([seen.activation @ targets[units].reshape(-1, targets.shape[2]), *examples])
    weighted = np.array([seen.weighted(cause) for cause in causes])
    energy = np.tensordot(weighted, causes, ((1, 2), (1, 2)))

    expected_samples = _KNOWN_SAMPLES if known else _USUAL_SAMPLES
    expected = np.array([known.vigour if known else 1.0, *[0.0] * len(examples)])
    firmness = np.array([expected_samples * tongue.shape[1] / 2, *[_COPYING] * len(examples)])
    shares = np.linalg.solve(energy + np.diag(firmness), np.tensordot(weighted, tongue, 2) + firmness * expected)

    residual = tongue - np.tensordot(shares, causes, 1)
    weighted_residual = seen.weighted(residual)
    strayed = float((residual * weighted_residual).mean(axis=1).sum())
    noise = (strayed + expected_samples * (known.noise if known else 1)) / (len(residual) + expected_samples)
    pull = (seen.activation.T @ weighted_residual).reshape(len(units), 2, -1)
    return Fit(shares[0] * targets, units, float(shares[0]), noise, residual, pull)


def by_unit(observation: Observation) -> np.ndarray:
    """(n, 2 * units): the activation of each unit's hold and glide."""
    columns = (2 * observation.gestures.unit[:, None] + (0, 1)).ravel()
    cells = observation.activation.tocoo()
    summed = np.zeros((len(observation.times), 2 * len(UNITS)))
    np.add.at(summed, (cells.row, columns[cells.col]), cells.data)
    return summed


def seconds_seen(speaker: Speaker) -> float:
    return STEP * len(speaker.observation.times)
