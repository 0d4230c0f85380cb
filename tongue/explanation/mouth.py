"""The mouth around a speaker's contours: where they lie in the drawing, and the roof above them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from tongue.articulation.fit import Speaker, fit, speaker_of
from tongue.articulation.gestures import UNIT
from tongue.articulation.model import shipped_model
from tongue.articulation.observation import pose_onto
from tongue.articulation.probe import as_complex, as_points, steadied
from tongue.articulation.tracing import Kind, kinds_of, tracing_of
from tongue.core.geometry import resample
from tongue.core.reading import Reading, per_reading
from tongue.core.signals import TONGUE_POINTS
from tongue.explanation.sketches import MM, sketches, typical_roof

_MIDDLE = complex(170, 190)
"""Of the tongue. The roof is held as its distance from here along each ray."""

_RAYS = 40
_OUTLINE = slice(12, 89)
"""The hundredths of the keypoints' contour that another tracker's outline usually covers."""

_TIP_SHORTFALL = 2j * MM
"""How far below the ridge the mean tracked tip of a t is taken to stay."""

_HIGHEST = 97
"""The percentile of a speaker's contours that a typical roof is lifted to clear."""


@cache
def _placing(kind: Kind) -> tuple[complex, complex]:
    """The a and b for which a * point + b takes a mirrored point of the model to the drawing. Natives' k then touches
    where the sketch's does, and their t all but does."""
    natives = shipped_model().natives
    if kind == "outline":
        surface = resample(as_points(natives["keypoints"].rest, 1)[None], 101)[:, _OUTLINE]
        return pose_onto(natives[kind].rest.conj(), in_drawing(as_complex(resample(surface)[0], 1), "keypoints"))
    rest, targets = natives[kind].rest, natives[kind].targets
    touching = ("T", "tip2"), ("K", "body2")
    measured = np.array([(rest + targets[UNIT[unit], 0])[TONGUE_POINTS.index(point)] for unit, point in touching])
    contacts = np.array([sketches().sounds[sound].contact for sound in "tk"])
    return pose_onto(measured.conj(), contacts + (_TIP_SHORTFALL, 0))


def in_drawing(posed: np.ndarray, kind: Kind) -> np.ndarray:
    """Points that are posed on the model."""
    turn, shift = _placing(kind)
    return np.asarray(posed.conj() * turn + shift)


def on_model(drawn: np.ndarray, kind: Kind) -> np.ndarray:
    turn, shift = _placing(kind)
    return np.asarray((drawn - shift) / turn).conj()


def _polar(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Angles rise from the back to the front, and 0 is straight up."""
    return np.angle((points - _MIDDLE) * 1j), abs(points - _MIDDLE)


@dataclass(frozen=True, eq=False)
class Roof:
    """The palate and the ridge, from back to front."""

    points: np.ndarray
    is_own: bool = False
    """Whether it was traced on the speaker."""

    @staticmethod
    def typical(clearing: np.ndarray | None = None) -> "Roof":
        """The drawn roof, lifted where the contours `clearing`, (n, k), would pass through it."""
        angles, radii = _polar(typical_roof())
        rays = np.linspace(angles[0], angles[-1], _RAYS)
        radii = np.interp(rays, angles, radii)
        if clearing is not None:
            heights = [_along(contour, rays) for contour in clearing[:: 1 + len(clearing) // 300]]
            lift = (np.percentile(heights, _HIGHEST, axis=0) - radii).clip(0)
            radii = radii + gaussian_filter1d(maximum_filter1d(lift, 5), 2)
        return Roof(_MIDDLE - 1j * radii * np.exp(1j * rays))

    @staticmethod
    def traced(palate: np.ndarray) -> "Roof":
        """The typical roof, moved onto a traced palate as far as that goes, and continued from its ends."""
        typical = Roof.typical()
        (rays, radii), (angles, own) = _polar(typical.points), _polar(palate)
        order = np.argsort(angles)
        reached = rays.clip(angles.min(), angles.max())
        lift = np.interp(reached, angles[order], own[order]) - np.interp(reached, rays, radii)
        return Roof(_MIDDLE - 1j * (radii + lift) * np.exp(1j * rays), is_own=True)

    def gap(self, points: np.ndarray) -> np.ndarray:
        """How far below the roof points are, along their rays; inf behind or before it."""
        angles, radii = _polar(points)
        return np.asarray(np.interp(angles, *_polar(self.points), left=np.inf, right=np.inf) - radii)

    def onto(self, points: np.ndarray, clearance: float = 0) -> np.ndarray:
        """The points, moved along their rays to this far below the roof. Any behind or before it stay."""
        gap = np.nan_to_num(self.gap(points) - clearance, posinf=0)
        return np.asarray(points + gap * (points - _MIDDLE) / abs(points - _MIDDLE))


def _along(contour: np.ndarray, rays: np.ndarray) -> np.ndarray:
    angles, radii = _polar(contour)
    return np.asarray(np.interp(rays, np.maximum.accumulate(angles), radii, left=0, right=0))


@dataclass(frozen=True, eq=False)
class Posed:
    """A reading's tongue, posed on the model and so placed in the drawing."""

    kind: Kind
    speaker: Speaker
    gain: float

    def drawn(self, traced: np.ndarray) -> np.ndarray:
        """Complex points like the reading's tracing."""
        turn, shift = self.speaker.pose
        return in_drawing(traced * turn + shift, self.kind)

    def in_picture(self, reading: Reading, drawn: np.ndarray, times: np.ndarray) -> np.ndarray:
        """(times, k) points of the drawing, as (times, k, 2) where the picture had them at those times."""
        (turn, shift), tracing = self.speaker.pose, tracing_of(reading, self.kind)
        steady = tracing.unmirrored((on_model(drawn, self.kind) - shift) / turn)
        return as_points(steadied(reading).as_filmed(steady, times), reading.aspect)

    def roof(self, reading: Reading, palate: np.ndarray | None = None) -> Roof:
        """`palate` is (k, 2) in the reading's picture, as the probe lay at first."""
        if palate is None:
            return Roof.typical(self.drawn(self.speaker.observation.points))
        return Roof.traced(self.drawn(tracing_of(reading, self.kind).unmirrored(as_complex(palate, reading.aspect))))


def surface_kind(reading: Reading) -> Kind | None:
    return next((kind for kind in kinds_of(reading) if kind != "landmarks"), None)


@per_reading
def posed(reading: Reading) -> Posed | None:
    """None if the model cannot follow the reading: it has no pictures, is not English, or is out of step."""
    model, kind = shipped_model(), surface_kind(reading)
    speaker = speaker_of(reading, kind, model) if kind and reading.offset is not None else None
    if not kind or not speaker or speaker.out_of_step:
        return None
    return Posed(kind, speaker, fit(speaker, model.weighing.stiffness).gain)
