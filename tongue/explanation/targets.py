"""Where the tongue should be: natives' measured shape, brought to the contact that the sound's cue asks for.

Natives' mean falls short of a contact, because their tokens are brief and the tip fades from the picture as it rises.
"""

from dataclasses import replace
from functools import cache
from typing import Literal

import msgspec
import numpy as np

from tongue.articulation.fit import modelled_points
from tongue.articulation.gestures import UNITS, gestures_of
from tongue.articulation.model import shipped_model
from tongue.articulation.observation import pose_onto
from tongue.articulation.probe import as_points, steadied
from tongue.articulation.tracing import Kind, tracing_of
from tongue.core.geometry import POINTS
from tongue.core.paths import SHIPPED
from tongue.core.reading import Reading, per_reading
from tongue.core.signals import Contours, Word
from tongue.explanation.mouth import Posed, Roof, in_drawing, on_model, posed, surface_kind
from tongue.explanation.sketches import MM, sketches
from tongue.speech.phones import ipa, made_by_tongue

R_SHAPES_FILE = SHIPPED / "models" / "tongue-r.json"

RShape = Literal["bunched", "tip-up"]
RHOTIC = ("r", "-r", "ɝ")

_BENDING = 1.5
"""Keypoints: how far along the tongue a contact pulls."""

_BLADE_BELOW = np.array([1.5, 1, 0]) * MM

_CLEARANCE, _R_CLEARANCE = MM, 3 * MM
"""How far from the roof a sound with no contact stays, and an r."""


def sound_of_unit(unit: int) -> str:
    name = UNITS[unit]
    return f"-{ipa(name[1:])}" if name.startswith("-") else ipa(name)


@cache
def r_shapes() -> dict[RShape, np.ndarray]:
    """How far each keypoint of each kind of r lies from natives' mean r, in the drawing."""
    read = msgspec.json.decode(R_SHAPES_FILE.read_bytes(), type=dict[RShape, list[tuple[float, float]]])
    return {name: np.array(points) @ (1, 1j) for name, points in read.items()}


def as_cued(shape: np.ndarray, sound: str, roof: Roof, kind: Kind) -> np.ndarray:
    """A shape, (11,) in the drawing, that touches where the cue says and nowhere passes through the roof."""
    contact = sketch.contact if (sketch := sketches().sounds.get(sound)) else None
    if contact is not None:
        goal = roof.onto(np.array(contact))
        point = int(abs(shape - goal).argmin())
        if point < POINTS - 1 or kind != "outline":  # an outline stops short of the tip
            shape = shape + (goal - shape[point]) * np.exp(-0.5 * ((np.arange(POINTS) - point) / _BENDING) ** 2)
    if sound in ("l", "-l") and kind != "outline":  # the tip alone touches, so the blade slopes up to it
        shape = shape + 1j * np.append(np.zeros(POINTS - 3), (shape[-1].imag + _BLADE_BELOW - shape[-3:].imag).clip(0))
    clearance = _R_CLEARANCE if sound in RHOTIC else _CLEARANCE if contact is None else 0
    return np.where(roof.gap(shape) < clearance, roof.onto(shape, clearance), shape)


def citation_target(unit: int, kind: Kind = "keypoints") -> np.ndarray:
    """(11,): a sound said by itself, in the typical mouth."""
    natives = shipped_model().natives[kind]
    measured = in_drawing(natives.rest + natives.targets[unit, 0], kind)
    return as_cued(measured, sound_of_unit(unit), Roof.typical(), kind)


def target_contours(reading: Reading, times: np.ndarray, palate: np.ndarray | None = None) -> np.ndarray | None:
    """(times, 11, 2) in the reading's picture: NaN between words, and None if the model cannot follow the reading."""
    if (tongue := posed(reading)) is None:
        return None
    rising, order = np.unique(times, return_inverse=True)
    shapes = _cued_movement(tongue, tongue.roof(reading, palate), rising)
    shapes[tongue.speaker.observation.gestures.at(rising) < 0] = complex(np.nan, np.nan)
    return np.asarray(tongue.in_picture(reading, shapes, rising)[order])


@per_reading
def taught_contours(model: Reading) -> Contours | None:
    """A built-in model's contours as they are shown: upright as in the drawing, and agreeing with the cues."""
    if (tongue := posed(model)) is None:
        return None
    shapes = _cued_movement(tongue, Roof.typical(), model.contours.times)
    return replace(model.contours, points=np.dstack([shapes.real, shapes.imag]))


def _cued_movement(tongue: Posed, roof: Roof, rising: np.ndarray) -> np.ndarray:
    """(times, 11) in the drawing: the model's movement, which is `as_cued` at the middle of each phone."""
    gestures, times = tongue.speaker.observation.gestures, rising + tongue.speaker.lag
    middles, first = np.unique((gestures.start + gestures.end) / 2, return_index=True)
    at_middles, shapes = (tongue.drawn(modelled_points(tongue.speaker, tongue.gain, t)) for t in (middles, times))
    sounds = map(sound_of_unit, gestures.unit[first])
    cued = [as_cued(shape, sound, roof, tongue.kind) for shape, sound in zip(at_middles, sounds, strict=True)]
    return np.asarray(shapes + np.column_stack([np.interp(times, middles, change) for change in (cued - at_middles).T]))


def target_for(word: Word, phone_index: int, recent: Contours) -> np.ndarray | None:
    """(11, 2): one phone of a word, placed on the tongue of the last few seconds.

    None if no tongue was seen, or the picture cannot show that phone.
    """
    reading = Reading("recent", recent)
    kind, gestures = surface_kind(reading), gestures_of([word])
    units = gestures.unit[gestures.phone == phone_index]
    if not kind or not len(units) or not made_by_tongue(word.phones[phone_index].symbol):
        return None
    tracing, rest = tracing_of(reading, kind), shipped_model().natives[kind].rest
    if not tracing.seen.any():
        return None
    usual = tracing.points[tracing.seen].mean(axis=0)
    target = usual + (on_model(citation_target(units[0], kind), kind) - rest) / pose_onto(usual, rest)[0]
    return as_points(steadied(reading).as_filmed(tracing.unmirrored(target), recent.times[-1:])[0], reading.aspect)
