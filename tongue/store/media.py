"""What the media folders hold: dataclasses in MessagePack, with arrays in NumPy's format."""

import io
import mmap
import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from tongue.core.signals import Contours
from tongue.tracking.window import Window

Value = TypeVar("Value")

READING, PLAYBACK, FRAMES, SOUND = "reading.msgpack", "playback.msgpack", "film.bin", "sound.wav"
COMPARISON, TRACING, MODEL = "comparison.msgpack", "contours.msgpack", "autoencoder.safetensors"
GIVEN_WORDS = "textgrid.msgpack"
"""A TextGrid's words, for a take whose files are not kept."""


@dataclass(frozen=True, eq=False)
class Playback:
    """What showing a recording needs."""

    window: Window
    """From the contours' units to the frame cache's pixels."""
    film_ends: np.ndarray | None = None
    """The byte at which each frame ends in the frame cache; None if there are no pictures."""
    overlays: dict[str, Contours] = field(default_factory=dict)
    """The `imported` tracing and the `palate`, where they came with the recording."""
    screen: tuple[int, int] | None = None
    """The height and width of the original pictures, where they are known."""


def _pack(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    assert isinstance(value, np.ndarray)
    buffer = io.BytesIO()
    np.save(buffer, value, allow_pickle=False)
    return buffer.getvalue()


def save(path: Path, value: object) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(msgspec.msgpack.encode(value, enc_hook=_pack))


def load(path: Path, kind: type[Value]) -> Value:
    return _decode(path.read_bytes(), kind)


def load_part(path: Path, kind: type[Value]) -> Value:
    """Only the fields that `kind` has. The file is mapped, so the others' bytes are never read from the disk."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return _decode(content, kind)


def _decode(content: bytes | mmap.mmap, kind: type[Value]) -> Value:
    return msgspec.msgpack.decode(content, type=kind, dec_hook=lambda _, data: np.load(io.BytesIO(data)))


def share(source: Path, target: Path) -> None:
    """Put a media file in a new folder too. Since neither will change, a hard link does, where the disk has them."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)
