"""Which stretch of which take lies where on a lesson's clock.

The teacher's corrections are stored in their take's own times, frames and units, so that no retake can move them.
"""

from dataclasses import dataclass
from functools import lru_cache

import msgspec
import numpy as np

from tongue.core.errors import TongueError
from tongue.core.signals import Word
from tongue.store.database import Store

DELETED = "That recording has been deleted."
_ENDLESS = 10**9


@dataclass(frozen=True)
class Piece:
    """By default, the whole of a lesson's only take."""

    take: int
    start: float = -_ENDLESS
    end: float = _ENDLESS
    """Seconds on the lesson's clock."""
    delay: float = 0.0
    """The lesson's time less the take's."""
    frames: tuple[int, int] = (0, _ENDLESS)
    """The lesson's first frame number in it, and the one after its last."""
    frames_before: int = 0
    """The lesson's frame number less the take's."""
    scale: tuple[float, float] = (1.0, 1.0)
    origin: tuple[float, float] = (0.0, 0.0)

    def to_lesson(self, points: np.ndarray) -> np.ndarray:
        """Points (..., 2) of the take, in the lesson's units."""
        return points * self.scale + self.origin

    def to_take(self, points: np.ndarray) -> np.ndarray:
        return (points - self.origin) / self.scale

    def has_frame(self, frame: int) -> bool:
        return self.frames[0] <= frame < self.frames[1]


Pieces = tuple[Piece, ...]


def encode(pieces: Pieces) -> str:
    return msgspec.json.encode(pieces).decode()


@lru_cache(maxsize=4096)
def decode(stored: str) -> Pieces:
    return msgspec.json.decode(stored, type=Pieces)


def pieces_of(store: Store, number: int) -> Pieces:
    """Those of a recording now. It is an error if the recording has been deleted."""
    rows = store.rows("SELECT pieces FROM recordings WHERE id = ?", number)
    if not rows:
        raise TongueError(DELETED)
    return decode(rows[0].pieces)


def piece_of(pieces: Pieces, word: Word) -> Piece:
    """The piece in which a word was said."""
    middle = (word.start + word.end) / 2
    return next((piece for piece in pieces if middle < piece.end), pieces[-1])
