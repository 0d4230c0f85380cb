"""A simulated tongue that moves through a sequence of sounds. Millimetres from the probe, with y up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator

from tongue.core.signals import Phone

_REST = np.array(
    [(-25, 14), (-28, 25), (-26, 36), (-19, 45), (-10, 50), (1, 52), (11, 50), (20, 46), (26, 43), (31, 40), (35, 37)]
)
_KNOTS = (0, 0.15, 0.38, 0.58, 0.78, 1)
_TARGETS = {
    "IY Y": (-7, -1, 8, 5, 0),
    "IH EY": (-4, -1, 5, 3, 0),
    "EH": (-1, -2, 1, 1, -1),
    "AE AY": (2, -2, -2, -1, -3),
    "AH": (1, 0, -2, -2, -2),
    "AA AW": (4, 0, -7, -7, -6),
    "AO OY": (5, 3, -6, -7, -6),
    "OW W": (3, 5, -3, -6, -6),
    "UH UW": (-3, 6, 2, -3, -4),
    "R ER": (4, -1, 3, 7, 4),
    "L": (5, 1, -8, -3, 5),
    "T D N": (-2, -2, 0, 4, 5),
    "S Z": (-4, -2, 2, 6, 4),
    "SH ZH CH JH": (-5, -2, 6, 8, 3),
    "TH DH": (4, 0, -6, -5, 0),
    "K G NG": (-4, 8, 5, -2, -4),
    "DX": (-5, 3, 2, -1, 1),
}
TARGETS = {symbol: np.array(heights, float) for symbols, heights in _TARGETS.items() for symbol in symbols.split()}
"""How far the root, back, middle, blade and tip lie beyond their rest. DX is the Japanese tap. Lip sounds have none."""


@dataclass(frozen=True)
class Anatomy:
    size: float = 1.0
    probe_degrees: float = 0.0
    vigour: float = 1.0
    seed: int = 0
    """Decides the resting shape."""


def tongue_shapes(
    phones: Sequence[Phone],
    times: np.ndarray,
    anatomy: Anatomy,
    take: int = 0,
    targets: Mapping[str, np.ndarray] = TARGETS,
) -> np.ndarray:
    """(times, 11, 2). The tongue holds each target over the middle of its sound, and never repeats one exactly."""
    own, rng = np.random.default_rng(anatomy.seed), np.random.default_rng([anatomy.seed, take + 1])
    moments, heights = [times[0] - 1], [np.zeros(5)]
    for phone in phones:
        if phone.symbol in targets:
            if phone.start - moments[-1] > 0.4:
                moments.append((moments[-1] + phone.start) / 2)
                heights.append(np.zeros(5))
            moments += [phone.start + share * (phone.end - phone.start) for share in (0.3, 0.7)]
            heights += [targets[phone.symbol] * anatomy.vigour + rng.normal(0, 0.3, 5)] * 2
    moving = PchipInterpolator([*moments, max(times[-1], moments[-1]) + 1], [*heights, np.zeros(5)])(
        times
    ) + own.normal(0, 1.3, 5)
    along = np.linalg.norm(np.diff(_REST, axis=0, prepend=_REST[:1]), axis=1).cumsum()
    outward = CubicSpline(_KNOTS, np.column_stack([0.4 * moving[:, 0], moving]), axis=1, bc_type="natural")(
        along / along[-1]
    )
    rays = (_REST - (3, 22)) @ (1, 1j)
    points = (
        (_REST @ (1, 1j) + outward * rays / abs(rays)) * anatomy.size * np.exp(1j * np.radians(anatomy.probe_degrees))
    )
    return np.dstack([points.real, points.imag])
