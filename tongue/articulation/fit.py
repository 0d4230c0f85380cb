"""Fit the native model to one speaker, and keep what it leaves unexplained."""

from dataclasses import dataclass

import numpy as np

from tongue.articulation.gestures import gestures_of
from tongue.articulation.model import NativeModel, Natives
from tongue.articulation.observation import Observation, observe, pose_onto
from tongue.articulation.offset import NEARLY_IN_STEP, agreement
from tongue.articulation.probe import flat
from tongue.articulation.tracing import Kind, tracing_of
from tongue.core.geometry import POINTS
from tongue.core.reading import Reading

_USUAL_SAMPLES = 10
"""Natives' gain and noise, which are both 1, count as this many samples of the speaker's."""

_LEAST_GAIN = 0.8
"""A speaker who hardly moves is still shown nearly a native's movement."""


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
    out_of_step: bool


@dataclass(frozen=True, eq=False)
class Fit:
    targets: np.ndarray
    """(units, 2, dimensions), as this speaker would make them."""
    units: np.ndarray
    """(phones,): those that were supposed."""
    gain: float
    """How far the speaker moves, against natives' 1."""
    noise: float
    """The variance of the speaker about the model, against natives' 1."""
    pull: np.ndarray
    """(phones, 2, dimensions): the slope of the log likelihood, were each gesture's target moved, at a noise of 1."""


def speaker_of(reading: Reading, kind: Kind, model: NativeModel) -> Speaker | None:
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
    moved = observation.points * turn + shift - rest
    return Speaker(observation, natives, (turn, shift), moved, rest, lag, in_step.fails(model.weighing))


def fit(speaker: Speaker, stiffness: float, units: np.ndarray | None = None) -> Fit:
    """Explain the tongue as the `units`' targets, carried to the speaker by a linear map. A ridge of `stiffness` holds
    the map near a plain gain, so that it does not learn an error that is made every time."""
    seen, natives = speaker.observation, speaker.natives
    units = seen.gestures.unit if units is None else units
    targets, tongue = natives.on_axes(natives.targets), natives.on_axes(speaker.moved)
    samples, dimensions = tongue.shape
    modelled = seen.activation @ targets[units].reshape(-1, dimensions)
    weighted = seen.weighted(modelled).T
    energy, shared = weighted @ modelled, weighted @ tongue

    prior = _USUAL_SAMPLES * dimensions / 2
    gain = float((np.trace(shared) + prior) / (np.trace(energy) + prior))
    ridge = stiffness * np.eye(dimensions) + energy  # so a long reading too moves the map only half the way
    to_speaker = np.linalg.solve(energy + ridge, shared + gain * ridge)

    residual = tongue - modelled @ to_speaker
    weighted_residual = seen.weighted(residual)
    noise = float(((residual * weighted_residual).sum() / dimensions + _USUAL_SAMPLES) / (samples + _USUAL_SAMPLES))
    pull = (seen.activation.T @ weighted_residual).reshape(len(units), 2, -1)
    return Fit(targets @ to_speaker, units, gain, noise, pull)


def modelled_points(speaker: Speaker, gain: float, times: np.ndarray) -> np.ndarray:
    """(times, 11) complex, like the speaker's tracing: the model's movement about the speaker's own shape."""
    seen, gain = speaker.observation, max(gain, _LEAST_GAIN)
    strayed = speaker.moved - gain * speaker.natives.movement(seen.gestures, seen.times)
    across, up = np.split(seen.slow_part(flat(strayed), times), 2, axis=1)
    posed = speaker.rest + across + 1j * up + gain * speaker.natives.movement(seen.gestures, times)
    turn, shift = speaker.pose
    return np.asarray((posed[:, :POINTS] - shift) / turn)
