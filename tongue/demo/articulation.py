"""A simulated tongue that moves through a sequence of phones, as the native model does. Millimetres from the probe,
with y up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicSpline

from tongue.articulation.gestures import gestures_of
from tongue.articulation.model import shipped_model
from tongue.core.signals import Phone, Word

_ROOT, _TIP = complex(-25, 14), complex(35, 37)
_CENTRE = complex(3, 22)

_CLEAR_SPEECH = 1.3
"""The model is of running speech, averaged over speakers. One speaker reading with care moves further."""

_OWN_SHAPE_MM, _WANDER_MM, _WANDER_SECONDS = 1.0, 0.25, 0.15
_KNOTS = 5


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
    said: Mapping[str, str] | None = None,
) -> np.ndarray:
    """(times, 11, 2). `said` gives, for the symbol of a phone, that of the one which is made in its place."""
    natives = shipped_model().natives["keypoints"]
    made = tuple(replace(phone, symbol=(said or {}).get(phone.symbol, phone.symbol)) for phone in phones)
    gestures = gestures_of([Word("", 0, np.inf, phones=made)])
    posed = natives.rest + _CLEAR_SPEECH * anatomy.vigour * natives.movement(gestures, times)
    points = (_ROOT + _TIP) / 2 + posed * (_TIP - _ROOT)

    own, rng = np.random.default_rng(anatomy.seed), np.random.default_rng([anatomy.seed, take + 1])
    moments = np.arange(times[0], times[-1] + 2 * _WANDER_SECONDS, _WANDER_SECONDS)
    wander = CubicSpline(moments, rng.normal(0, _WANDER_MM, (len(moments), _KNOTS)))(times)
    knots = wander + own.normal(0, _OWN_SHAPE_MM, _KNOTS)
    outward = CubicSpline(np.linspace(0, 1, _KNOTS), knots, axis=1, bc_type="natural")(
        np.linspace(0, 1, posed.shape[1])
    )
    points += outward * (points - _CENTRE) / abs(points - _CENTRE)
    points *= anatomy.size * np.exp(1j * np.radians(anatomy.probe_degrees))
    return np.dstack([points.real, points.imag])
