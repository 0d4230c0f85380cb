"""How trajectories are compared, and the curves and peaks that come of it."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from tongue.core.errors import TongueError

Features = Literal["contour", "mutis"]

FEATURES: tuple[Features, ...] = get_args(Features)
PAPER_STREAMS = ("none", "DL", "NM", "DL-KL", "NM-DL", "KL-DL", "NM-KL", "NM-KL-DL", "NM-DL-KL")
STREAMS = ("speaker", *PAPER_STREAMS)


@dataclass(frozen=True)
class Method:
    features: Features = "contour"
    stream: str = "speaker"

    @staticmethod
    def of(features: str = "contour", stream: str | None = None) -> "Method":
        """A checked method, with the features' default stream if none is named."""
        kind = next((name for name in FEATURES if name == features.lower()), None)
        if kind is None:
            raise TongueError(f"There are no features called “{features}”: choose {' or '.join(FEATURES)}.")
        wanted = (stream or ("speaker" if kind == "contour" else "NM-KL")).lower().replace("→", "-")
        name = next((name for name in STREAMS if name.lower() == wanted), None)
        if name is None:
            raise TongueError(f"There is no stream called “{stream}”: choose from {', '.join(STREAMS)}.")
        return Method(kind, name)


@dataclass(frozen=True)
class Peak:
    time: float
    frame: int
    value: float
    word: int | None
    """An index into the words."""
    matches: tuple[tuple[float, int] | None, ...]
    """Each reference's time and frame."""
    moment: float
    """Its place on the curves, within half a frame of `time`."""
    beyond_natives: bool | None = None
    """Whether the tongue is further from the references here than natives get from each other; None if not known."""


@dataclass(frozen=True, eq=False)
class Curves:
    """Values at n moments of the learner's speech, for r references; NaN where a reference lacks the word."""

    times: np.ndarray
    matched: np.ndarray
    """(r, n): each reference's time along the DTW path."""
    distances: np.ndarray
    """(r, n)."""
    correlation: np.ndarray
    """(n,); NaN where there is only one reference."""
    error: np.ndarray
    """(n,): distance times correlation, or distance alone."""

    @staticmethod
    def empty(references: int) -> "Curves":
        nothing = np.zeros((references, 0))
        return Curves(np.zeros(0), nothing, nothing, np.zeros(0), np.zeros(0))
