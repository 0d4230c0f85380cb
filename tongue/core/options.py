"""What a user can say about how a recording is to be read. Whatever is left out is found."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from tongue.core.errors import TongueError

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

Side = Literal["left", "right"]
TrackerName = Literal["keypoints", "autoencoder", "edges"]
TRACKERS: tuple[TrackerName, ...] = get_args(TrackerName)
Accent = Literal["any", "american", "british"]
ACCENTS: tuple[Accent, ...] = get_args(Accent)
Language = Literal["english", "other"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

MAX_REFERENCES = 40

NO_TEXT = "-"
"""In place of a text: look for no words."""


def _check(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not (math.isfinite(value) and low <= value <= high):
        raise TongueError(f"The {name} must be from {low:g} to {high:g}, not {value:g}.")


@dataclass(frozen=True)
class Setup:
    """A scanner's picture."""

    box: Box | None = None
    tip: Side | None = None
    depth_mm: float | None = None
    """The depth of tissue from the bottom of the box to its top."""

    def __post_init__(self) -> None:
        _check("scan depth in mm", self.depth_mm, 20, 300)
        if self.tip not in (None, *get_args(Side)):
            raise TongueError(f"The tip is on the left or the right, not “{self.tip}”.")
        if self.box and min(self.box[2] - self.box[0], self.box[3] - self.box[1]) < 16:
            raise TongueError("The crop must be at least 16 pixels wide and high.")


@dataclass(frozen=True)
class Training:
    """The autoencoder's size and schedule."""

    depth: int = 3
    width: int = 500
    batch: int = 50
    epochs: int = 30

    def __post_init__(self) -> None:
        _check("depth", self.depth, 1, 6)
        _check("width", self.width, 10, 4000)
        _check("batch size", self.batch, 1, 5000)
        _check("number of epochs", self.epochs, 1, 1000)


PRESETS = {"quick": Training(), "paper": Training(depth=3, width=2000, batch=100, epochs=50)}


@dataclass(frozen=True)
class Options:
    text: str | None = None
    """What was read. If None: a TextGrid's words, else a raw export's prompt, else the built-in passage. `NO_TEXT` asks
    for tracking alone."""
    tracker: TrackerName = "keypoints"
    setup: Setup = Setup()
    rate: float | None = None
    """Frames a second, for a source that states no times."""
    offset: float | None = None
    """Seconds by which the sound comes later than the picture. If None, it is found."""
    training: Training = Training()
    accent: Accent = "any"
    """Which native pronunciations count as right."""
    language: Language | None = None
    """Of the text. If None, a TextGrid's words are English if they are spelled so, and any other text is English."""

    def __post_init__(self) -> None:
        _check("frame rate", self.rate, 1, 2000)
        _check("sound's offset in seconds", self.offset, -60, 60)
        if self.tracker not in TRACKERS:
            raise TongueError(f"There is no tracker called “{self.tracker}”: choose from {', '.join(TRACKERS)}.")
        if self.language not in (None, *LANGUAGES):
            raise TongueError(f"The language is english or other, not “{self.language}”.")
        if self.accent not in ACCENTS:
            raise TongueError(f"There is no accent called “{self.accent}”: choose from {', '.join(ACCENTS)}.")
