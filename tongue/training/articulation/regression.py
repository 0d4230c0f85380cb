"""Learn each unit's target: generalised least squares, with units that share a feature drawn together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tongue.articulation.gestures import FEATURES, UNITS, gestures_of
from tongue.articulation.model import Natives
from tongue.articulation.observation import Observation, observe, pose_onto
from tongue.articulation.probe import flat
from tongue.articulation.tracing import Kind, kinds_of, tracing_of
from tongue.core.geometry import POINTS
from tongue.training.articulation.corpus import Clip, traced_as

DIMENSIONS = 8

_OWN, _SHARED = 0.2, 0.4
"""The prior variance of a unit's own part of its target, and of each feature's, in natives' variance."""

_MOUTHED = 0.3
"""What a mouthed clip counts for: its phone times are rough."""

_SHRINKAGE = 0.06
_OUTLINES = 3
"""Each clip is learned from as this many outlines, with different ends."""


@dataclass(frozen=True, eq=False)
class Sums:
    """All that the regression needs of one clip. X is the units' activation, Y the posed points, and products are
    weighted by the inverse covariance in time."""

    speaker: str
    weight: float
    samples: int
    usual: np.ndarray
    xx: np.ndarray
    xy: np.ndarray
    yy: np.ndarray


def sums_of(clips: Sequence[Clip], kind: Kind) -> list[Sums]:
    clips = [clip for clip in clips if kind in kinds_of(clip.reading)]
    copies = _OUTLINES if kind == "outline" else 1
    cases = [(clip, traced_as(clip.reading, kind, 1000 + seed)) for seed, clip in enumerate([*clips] * copies)]
    usuals = [tracing_of(reading, kind).points.mean(axis=0) for _, reading in cases]
    template = np.mean([(usual - usual[0]) / (usual[POINTS - 1] - usual[0]) - 0.5 for usual in usuals], axis=0)
    sums = []
    for clip, reading in cases:
        seen = observe(reading, gestures_of(reading.words), kind)
        usual = seen.points.mean(axis=0)
        turn, shift = pose_onto(usual, template)
        x, y = _by_unit(seen), flat((seen.points - usual) * turn)
        weight, weighted = (1 if clip.spoken else _MOUTHED) / copies, seen.weighted(x).T
        sums.append(
            Sums(clip.speaker, weight, len(x), usual * turn + shift, weighted @ x, weighted @ y, y.T @ seen.weighted(y))
        )
    return sums


def _by_unit(observation: Observation) -> np.ndarray:
    """(n, 2 * units): the activation of each unit's hold and glide."""
    columns = (2 * observation.gestures.unit[:, None] + (0, 1)).ravel()
    return np.asarray(observation.activation @ np.eye(2 * len(UNITS))[columns])


def regress(sums: Sequence[Sums]) -> Natives:
    weights = np.array([clip.weight for clip in sums])
    xx, xy, yy = (np.tensordot(weights, [getattr(clip, name) for clip in sums], 1) for name in ("xx", "xy", "yy"))
    targets = np.linalg.solve(xx + np.linalg.inv(_prior()), xy)

    explained = targets.T @ xx @ targets
    covariance = (yy - targets.T @ xy - xy.T @ targets + explained) / (weights @ [clip.samples for clip in sums])
    covariance += _SHRINKAGE * np.trace(covariance) / len(covariance) * np.eye(len(covariance))
    whiten = np.linalg.inv(np.linalg.cholesky(covariance)).T
    most_telling = np.linalg.eigh(whiten.T @ explained @ whiten)[1][:, ::-1][:, :DIMENSIONS]

    across, up = np.split(targets.reshape(len(UNITS), 2, -1), 2, axis=2)
    rest = np.average([clip.usual for clip in sums], axis=0, weights=weights)
    return Natives(rest, across + 1j * up, whiten @ most_telling)


def _prior() -> np.ndarray:
    """(2 * units, 2 * units): the covariance of the targets before any speech is seen."""
    features = [set(FEATURES[name].split()) for name in UNITS]
    in_common = np.array([[len(one & other) for other in features] for one in features])
    return np.kron(_OWN * np.eye(len(UNITS)) + _SHARED * in_common, np.eye(2))
