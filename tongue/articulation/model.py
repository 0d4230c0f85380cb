"""The built-in model of the native tongue, and the references that it stands in for. Its card is models/tongue.md."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tongue.articulation.gestures import CONTRASTS, Gestures, gestures_of
from tongue.articulation.probe import as_points, flat
from tongue.articulation.tracing import KINDS, Kind
from tongue.core.paths import SHIPPED
from tongue.core.reading import Reading, Reference, per_reading
from tongue.core.signals import Contours, Word
from tongue.speech.phones import place, pronounce

MODEL_FILE = SHIPPED / "models" / "tongue.npz"

_FRAME_RATE = 50
_CHORD, _MIDDLE = 130, complex(160, -130)
"""The size and place of a model's tongue in a picture of 320 by 240."""

_PHONE_SECONDS = 0.09


@dataclass(frozen=True, eq=False)
class Shapes:
    """Where natives put k points. They are complex, in chords: the tongue runs from -0.5 at the root to 0.5 at the tip,
    and y is up."""

    rest: np.ndarray
    """(k,): the mean shape in speech."""
    targets: np.ndarray
    """(units, 2, k): how far each unit's hold and glide move the points from rest."""

    def movement(self, gestures: Gestures, times: np.ndarray) -> np.ndarray:
        """(times, k): how far the points are from rest at these rising times."""
        return np.asarray(gestures.activation(times) @ self.targets[gestures.unit].reshape(-1, len(self.rest)))


@dataclass(frozen=True, eq=False)
class Natives(Shapes):
    """The shapes of one kind of tracing, with their spread."""

    axes: np.ndarray
    """(2k, dimensions): the directions that best tell phones apart, scaled so that natives stray from their targets
    with a spread of 1 along each."""
    bias: float = 0.0
    """Added to every phone's log odds, so that even odds flag as many good words under each kind of tracing."""
    shows_tip: bool = True
    """False for tracings that may stop short of it."""

    def on_axes(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(flat(points) @ self.axes)


@dataclass(frozen=True, eq=False)
class Weighing:
    """The numbers that turn distances into odds. `tongue.training.articulation` says where each comes from."""

    stiffness: float
    """The ridge that holds the map from the model's movements to a speaker's near a plain gain."""
    unusual: float
    """The prior weight of all a phone's other substitutes, against 1 for its usual confusions."""
    least_noise: float
    """No speaker is taken to stray less than this share of natives' variance."""
    least_fit: float = 0.0
    """Words and pictures that agree less, in standard errors of their correlation, do not belong together."""
    least_near_fit: float = 0.0
    """The same, for pictures that are taken as they are."""
    weak_correlation: float = 0.0
    """The least correlation to be expected of words and pictures that do belong together."""
    rough_times: float = 0.0
    """Added to the log odds where phones were spaced evenly or carried over, since a misplaced one looks wrong."""
    separations: Sequence[float] = (1.0,) * len(CONTRASTS)
    """(contrasts,): how far apart other natives keep each pair, as a share of the distance between its targets."""
    separation_error: float = 1.0
    """How many times the reckoned standard error natives' separations really vary by."""


@dataclass(frozen=True, eq=False)
class NativeModel:
    natives: dict[Kind, Natives]
    groups: tuple[Shapes, ...]
    """The keypoints of separate groups of speakers."""
    weighing: Weighing

    def save(self, path: Path) -> None:
        groups = {f"group{index}": group for index, group in enumerate(self.groups)}
        parts: dict[str, Any] = {"weighing": self.weighing, **groups}
        parts.update(self.natives.items())
        arrays = {f"{name}.{f.name}": getattr(part, f.name) for name, part in parts.items() for f in fields(part)}
        np.savez_compressed(path, **arrays)

    @staticmethod
    def load(path: Path) -> "NativeModel":
        parts: dict[str, dict[str, Any]] = {}
        with np.load(path) as arrays:
            for key, value in arrays.items():
                name, field = key.split(".")
                parts.setdefault(name, {})[field] = value if value.ndim and name != "weighing" else value.tolist()
        groups = tuple(Shapes(**part) for name, part in parts.items() if name.startswith("group"))
        return NativeModel({kind: Natives(**parts[kind]) for kind in KINDS}, groups, Weighing(**parts["weighing"]))


@cache
def shipped_model() -> NativeModel:
    return NativeModel.load(MODEL_FILE)


class ModelReference:
    """A group of native speakers, as a `Reference` that can say any English words."""

    def __init__(self, name: str, shapes: Shapes) -> None:
        self.name, self._shapes = name, shapes
        self._remembered = per_reading(self._say)

    def reading_for(self, learner: Reading) -> Reading:
        """The learner's words at the learner's times; at an even pace if the learner has no word times."""
        return self._remembered(learner)

    def _say(self, learner: Reading) -> Reading:
        words = learner.words if len(learner.spans) else _at_even_pace(learner.words)
        words = tuple(replace(word.unscored(), confidence=1.0) for word in words)
        end = max([word.end for word in words], default=0) + 0.2
        times = np.arange(round(end * _FRAME_RATE)) / _FRAME_RATE
        points = self._shapes.rest + self._shapes.movement(gestures_of(words), times)
        contours = Contours(
            np.arange(len(times)), times, as_points(_MIDDLE + _CHORD * points, 1), np.ones(points.shape)
        )
        return Reading(self.name, contours, words, "textgrid" if words else "none", is_model=True)


@cache
def _builtin() -> tuple[ModelReference, ...]:
    return tuple(ModelReference(f"Model {chr(65 + i)}", group) for i, group in enumerate(shipped_model().groups))


def builtin_references() -> list[Reference]:
    """Models of separate groups of native speakers. They stay at rest through words for which `can_say` is false."""
    return list(_builtin())


def can_say(reading: Reading) -> bool:
    """Whether the model knows the phones of a reading's words."""
    return len(gestures_of(reading.words)) > 0


def _at_even_pace(words: tuple[Word, ...]) -> tuple[Word, ...]:
    ends = 0.2 + _PHONE_SECONDS * np.cumsum([0, *(max(1, len(pronounce(word.text))) for word in words)])
    return tuple(place(replace(w, start=a, end=b)) for w, a, b in zip(words, ends[:-1], ends[1:], strict=True))
