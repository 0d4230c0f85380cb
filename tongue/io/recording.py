"""What every reader returns, and the limits that all of them share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tongue.core.errors import BadFile
from tongue.core.notes import Note
from tongue.core.signals import Contours, Frame, Word

if TYPE_CHECKING:
    from tongue.io.audio import Audio

MAX_SECONDS = 16 * 60
MAX_SIDE = 4096
MAX_BYTES = 2 * 1024**3
GLIMPSES = 16


@dataclass(frozen=True)
class Pictures:
    """A lazy sequence of frames."""

    count: int
    stream: Callable[[], Iterator[Frame]]
    """Decodes every frame in order, holding few at a time."""
    glimpse: Callable[[], list[np.ndarray]]
    """A few pictures from all over the recording, at little cost."""
    aspect: float = 1.0
    """A pixel's width over its height."""
    box: tuple[int, int, int, int] | None = None
    """The fan's left, top, right and bottom, where the file states them."""
    probe: tuple[float, float, float] | None = None
    """The x and y of the fan's origin and the pixels per mm of its scanner's own tracings, where known."""


@dataclass(frozen=True)
class Recording:
    """Pictures, contours or audio alone, with whatever was found beside them."""

    path: Path
    duration: float
    """The time of the end of the last frame or of the audio."""
    pictures: Pictures | None = None
    contours: Contours | None = None
    mm_per_unit: float | None = None
    """Millimetres per pixel of height, or per unit of the contours, where the file states it."""
    sound: Path | None = None
    """The file that holds the audio."""
    words: tuple[Word, ...] = ()
    prompt: str = ""
    tracing: Path | None = None
    """Another program's contours for these pictures."""
    palate: Path | None = None
    files: dict[str, Path] = field(default_factory=dict)
    """Every file that was read, by what follows the stem in its name."""
    unpacked: object = None
    """Keeps a zip's temporary folder alive."""
    notes: tuple[Note, ...] = ()
    """What the user should know about how the files were read."""

    def audio(self, rate: int) -> np.ndarray | None:
        """The speech as mono samples from -1 to 1; None if there is no audio or it is silent. It is decoded once."""
        return None if self._decoded is None else self._decoded.at(rate)

    @cached_property
    def _decoded(self) -> "Audio | None":
        from tongue.io.audio import decode_audio  # the readers import this module

        return decode_audio(self.sound) if self.sound else None


class NeedsRate(BadFile):
    """A source that holds no times was opened with no frame rate."""


def check_file(path: Path) -> None:
    """Refuse a file that is absent, empty or too large."""
    if not path.is_file():
        raise BadFile(path, "is a folder, not a file" if path.is_dir() else "does not exist")
    if not path.stat().st_size:
        raise BadFile(path, "is empty")
    if path.stat().st_size > MAX_BYTES:
        raise BadFile(path, "is larger than the limit of 2 GB")


def check_extent(path: Path, seconds: float = 0, width: int = 0, height: int = 0) -> None:
    """Refuse a recording that is too long or whose pictures are too large."""
    if seconds > MAX_SECONDS:
        raise BadFile(path, f"lasts {seconds / 60:.1f} minutes, and the limit is {MAX_SECONDS // 60}")
    if max(width, height) > MAX_SIDE:
        raise BadFile(path, f"has pictures of {width}x{height}, and the limit is {MAX_SIDE} pixels a side")


def spread(count: int, most: int = GLIMPSES) -> list[int]:
    """Up to `most` indices, evenly spread over `count` items."""
    taken = min(count, most)
    return [int((i + 0.5) * count / taken) for i in range(taken)]


def indexed(times: np.ndarray, picture: Callable[[int], np.ndarray]) -> Pictures:
    """The `Pictures` of a source that can give any frame directly."""
    return Pictures(
        len(times),
        lambda: (Frame(float(time), picture(i)) for i, time in enumerate(times)),
        lambda: [picture(i) for i in spread(len(times))],
    )
