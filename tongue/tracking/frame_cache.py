"""A recording's frames around the tongue, as small JPEGs in one file, so that any frame shows at once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from tongue.core.orientation import tip_is_right
from tongue.core.signals import Contours
from tongue.io.recording import spread
from tongue.tracking.lettering import find_lettering
from tongue.tracking.view import View
from tongue.tracking.window import Window

SIDE = 256
_MARGIN = 1.15
_SEARCHED, _COPIED_AT_ONCE = 32, 1000


def window_for(view: View) -> Window:
    return replace(view.window, size=view.window.size * _MARGIN, side=SIDE)


def window_around(contours: Contours) -> Window:
    """The window for contours that have no pictures."""
    low, high = np.nanpercentile(contours.points.reshape(-1, 2), [0.5, 99.5], axis=0)
    mirrored = not tip_is_right(contours.points)
    x, y = ((low + high) / 2).tolist()
    return Window(x, y, 1.3 * float((high - low).max()) or 1.0, mirrored, side=SIDE)


def lettering_in(glimpses: Sequence[np.ndarray], view: View) -> np.ndarray:
    """The patches for `encode` to black out, (SIDE, SIDE), from a few of a recording's pictures."""
    return find_lettering([window_for(view).cut(view.clean(picture)) for picture in glimpses])


def encode(picture: np.ndarray, window: Window, lettering: np.ndarray | None = None) -> bytes:
    return _jpeg(window.cut(picture), lettering)


class Writer:
    """Writes every cache, with the screen's lettering blacked out. To `copy` frames from other caches it needs only a
    file. To `encode` pictures it needs their view too, and a few of them in which to find the lettering."""

    def __init__(self, file: BinaryIO, view: View | None = None, glimpses: Sequence[np.ndarray] = ()) -> None:
        self._file = file
        self._cut = (window_for(view), lettering_in(glimpses, view)) if view else None
        self._sizes: list[int] = []

    def encode(self, picture: np.ndarray) -> bytes:
        """Safe on any thread."""
        assert self._cut is not None
        return encode(picture, *self._cut)

    def copy(self, path: Path, ends: np.ndarray, rows: Sequence[int], through: Window | None = None) -> None:
        """Write what `read_frames` gives, or the part of it that is seen `through` a window."""
        for first in range(0, len(rows), _COPIED_AT_ONCE):
            jpegs = read_frames(path, ends, rows[first : first + _COPIED_AT_ONCE])
            self.write([encode(decode(jpeg), through) for jpeg in jpegs] if through else jpegs)

    def write(self, jpegs: Sequence[bytes]) -> None:
        self._sizes += [self._file.write(jpeg) for jpeg in jpegs]

    @property
    def ends(self) -> np.ndarray:
        """(frames,): the byte at which each frame ends."""
        return np.cumsum(self._sizes)


def decode(jpeg: bytes) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))


def read_frames(path: Path, ends: np.ndarray, rows: Sequence[int]) -> list[bytes]:
    """Some frames of the cache at `path`, in which frame i ends at byte `ends[i]`.

    Any writing still in them is blacked out: they may have been stored by an older Tongue, or at another school.
    """
    frames = _stored_frames(path, ends, rows)
    if not frames:
        return []
    return _blacked_out(frames, _lettering_left(path, path.stat().st_mtime_ns, ends.astype(np.int64).tobytes()))


def without_lettering(jpegs: Sequence[bytes]) -> list[bytes]:
    """The same for all the frames of a short clip that is kept in no cache."""
    return _blacked_out(list(jpegs), find_lettering([decode(jpegs[row]) for row in spread(len(jpegs), _SEARCHED)]))


def _blacked_out(jpegs: list[bytes], lettering: np.ndarray) -> list[bytes]:
    return [_jpeg(decode(jpeg), lettering) for jpeg in jpegs] if lettering.any() else jpegs


def copy_frames(path: Path, ends: np.ndarray, target: Path) -> np.ndarray:
    """Write what `read_frames` gives as a new cache, and give its `ends`."""
    with target.open("wb") as file:
        cache = Writer(file)
        cache.copy(path, ends, range(len(ends)))
    return cache.ends


@lru_cache(maxsize=64)
def _lettering_left(path: Path, _changed: int, packed_ends: bytes) -> np.ndarray:
    ends = np.frombuffer(packed_ends, np.int64)
    return find_lettering([decode(jpeg) for jpeg in _stored_frames(path, ends, spread(len(ends), _SEARCHED))])


def _jpeg(frame: np.ndarray, lettering: np.ndarray | None) -> bytes:
    if lettering is not None:
        frame[lettering] = 0
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()


def _stored_frames(path: Path, ends: np.ndarray, rows: Sequence[int]) -> list[bytes]:
    frames = []
    with path.open("rb") as file:
        for row in rows:
            start = file.seek(int(ends[row - 1]) if row else 0)
            frames.append(file.read(int(ends[row]) - start))
    return frames
