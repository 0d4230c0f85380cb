"""The drawn mouth, in whose units every explanation is given. The data is in data/cues/sketches.toml.

A point is complex, x + iy, with the lips on the right and y down.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Literal

import msgspec
import numpy as np

from tongue.feedback.cues import CUES

Point = tuple[int, int]

MM = 2.5
"""The drawing's units in a millimetre of an adult's mouth."""

DIRECTIONS = {"forward": 1 + 0j, "lower": 1j, "back": -1 + 0j, "raise": -1j}


@dataclass(frozen=True)
class Sketch:
    tongue: str
    then: str = ""
    lips: Literal["open", "round", "closed", "teeth"] = "open"
    jaw: int = 0
    touch: Point | None = None

    @property
    def contact(self) -> complex | None:
        """Where the tongue touches, if it is the tongue that does."""
        return complex(*self.touch) if self.touch and self.tongue != "rest" else None


@dataclass(frozen=True)
class Sketches:
    roof: list[Point]
    shapes: dict[str, list[Point]]
    sounds: dict[str, Sketch]


@cache
def sketches() -> Sketches:
    return msgspec.convert(tomllib.loads((CUES / "sketches.toml").read_text("utf-8")), Sketches)


def typical_roof() -> np.ndarray:
    """From the soft palate to the top teeth."""
    return np.asarray(np.array(sketches().roof) @ (1, 1j))
