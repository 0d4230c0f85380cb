"""A take on disk while it is recorded. Its files only grow, so whatever stops the recording, all that came is there."""

import os
import shutil
import struct
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from heapq import merge
from pathlib import Path
from typing import Any

import av
import msgspec
import numpy as np
from filelock import FileLock, Timeout

from tongue.core.options import Options
from tongue.io.audio import AUDIO_RATE
from tongue.io.roster import Person
from tongue.io.saving import saving
from tongue.live.devices import Packet
from tongue.store.database import Store
from tongue.store.speakers import identities

_LABEL, _FRAMES, _SAMPLES, _PROBLEM = "label.json", "frames.ivf", "samples.pcm", "problem.txt"

_IVF_HEADER, _IVF_FRAME = struct.Struct("<4sHH4sHHIIII"), struct.Struct("<Iq")
_TICKS = 1000
"""A second's. Matroska keeps no finer times."""


@dataclass(frozen=True)
class Label:
    """Whose a take is, and of what."""

    person: Person
    recorded_on: date
    options: Options
    lesson: int | None = None
    """The stored recording that it is a further take of."""
    palate: tuple[tuple[float, float], ...] = ()
    """In pixels of the screen."""
    with_pictures: bool = False
    """Whether a capture card was on, even if it gave nothing."""
    identity: str = ""
    """The speaker's, by which they are found under any name."""


class Journal:
    """A take's folder, held against other threads and programs until `release` or `delete`."""

    def __init__(self, folder: Path) -> None:
        """Raises `Timeout` if it is held already."""
        self.folder = folder
        self._lock = FileLock(folder / "held.lock", thread_local=False)
        self._lock.acquire(blocking=False)

    @staticmethod
    def begin(store: Store, speaker: int, label: Label) -> "Journal":
        folder = store.unstored / str(speaker) / str(time.time_ns())
        folder.mkdir(parents=True)
        journal = Journal(folder)
        (folder / _SAMPLES).touch()
        journal.relabel(replace(label, identity=identities(store).get(speaker, "")))
        return journal

    @property
    def label(self) -> Label:
        return msgspec.json.decode((self.folder / _LABEL).read_bytes(), type=Label)

    def relabel(self, label: Label) -> None:
        with saving(self.folder / _LABEL) as draft:
            draft.write_bytes(msgspec.json.encode(label))

    @property
    def problem(self) -> str:
        """Why it could not be stored; empty if that has not been tried."""
        path = self.folder / _PROBLEM
        return path.read_text("utf-8") if path.exists() else ""

    def note_problem(self, sentence: str) -> None:
        with suppress(OSError):  # the disk may be full, which is then the problem
            (self.folder / _PROBLEM).write_text(sentence, "utf-8")

    @property
    def duration(self) -> float:
        """Of the audio."""
        return (self.folder / _SAMPLES).stat().st_size // 2 / AUDIO_RATE

    @property
    def has_frames(self) -> bool:
        return (self.folder / _FRAMES).exists() and len(list(zip(range(2), self.packets(), strict=False))) == 2

    @property
    def needs_frames(self) -> bool:
        """Whether it may be stored as audio alone only if the teacher says so."""
        return self.label.with_pictures or self.has_frames

    def longest_stall(self) -> float:
        """Seconds in which audio came and no frame did."""
        return float(np.diff([0, *(packet.time for packet in self.packets()), self.duration]).max())

    def add_samples(self, samples: np.ndarray) -> np.ndarray:
        """At `AUDIO_RATE`, from -1 to 1. They are given back as they will be read from the file."""
        rounded = (samples.clip(-1, 1) * 32767).round().astype("<i2")
        with (self.folder / _SAMPLES).open("ab") as file:
            file.write(rounded.tobytes())
        return rounded / np.float32(32768)

    def add_packet(self, packet: Packet) -> None:
        """Its time is the take's own. The first is a keyframe."""
        with (self.folder / _FRAMES).open("ab") as file:
            if not file.tell():
                file.write(_IVF_HEADER.pack(b"DKIF", 0, _IVF_HEADER.size, b"VP80", *packet.size, _TICKS, 1, 0, 0))
            file.write(_IVF_FRAME.pack(len(packet.data), round(packet.time * _TICKS)) + packet.data)

    def sync(self) -> None:
        """Make what has come so far outlast a power cut too."""
        for path in filter(Path.exists, (self.folder / _SAMPLES, self.folder / _FRAMES)):
            with path.open("ab") as file:
                os.fsync(file.fileno())

    def packets(self) -> Iterator[Packet]:
        """Every whole packet. Each is read only when it is asked for, so the file may grow meanwhile."""
        with (self.folder / _FRAMES).open("rb") as file:
            file.seek(_IVF_HEADER.size)
            while len(head := file.read(_IVF_FRAME.size)) == _IVF_FRAME.size:
                size, ticks = _IVF_FRAME.unpack(head)
                if not size or len(data := file.read(size)) < size:
                    return
                yield Packet(ticks / _TICKS, data)

    def write_recording(self, path: Path, *, with_frames: bool) -> None:
        """A Matroska file of the very frames and samples that came. The same take always gives the same bytes."""
        with av.open(str(path), "w", format="matroska", container_options={"fflags": "+bitexact"}) as file:
            audio = file.add_stream("pcm_s16le", AUDIO_RATE, layout="mono")
            tracks = [self._audio_packets(audio)]
            if with_frames:
                with av.open(str(self.folder / _FRAMES), format="ivf") as frames:
                    tracks.append(self._video_packets(file.add_stream_from_template(frames.streams.video[0])))
            for packet in merge(*tracks, key=lambda packet: packet.pts * packet.time_base):
                file.mux(packet)

    def _audio_packets(self, stream: Any) -> Iterator[Any]:
        with (self.folder / _SAMPLES).open("rb") as file:
            while len(data := file.read(AUDIO_RATE // 2)) > 1:
                first = (file.tell() - len(data)) // 2
                yield _for_stream(stream, data[: len(data) // 2 * 2], first, AUDIO_RATE, is_keyframe=True)

    def _video_packets(self, stream: Any) -> Iterator[Any]:
        for packet in self.packets():
            yield _for_stream(stream, packet.data, round(packet.time * _TICKS), _TICKS, is_keyframe=packet.is_keyframe)

    def release(self) -> None:
        self._lock.release()

    def delete(self) -> None:
        (self.folder / _LABEL).unlink(missing_ok=True)  # first, so that nobody takes it up again
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


def _for_stream(stream: Any, data: bytes, ticks: int, rate: int, *, is_keyframe: bool) -> Any:
    packet: Any = av.Packet(data)
    packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, rate), is_keyframe
    packet.pts = packet.dts = ticks
    return packet


def _folders(store: Store) -> set[Path]:
    return {path.parent for path in store.unstored.glob(f"*/*/{_LABEL}")}


def speakers_with_takes_under_way(store: Store) -> set[int]:
    """Those with a take that is being recorded or stored."""
    return {int(folder.parent.name) for folder in _folders(store) - {journal.folder for journal in unstored(store)}}


def unstored(store: Store) -> Iterator[Journal]:
    """The takes that nobody is recording or storing, the earliest first. Each is held until the next is asked for."""
    for folder in sorted(_folders(store), key=lambda folder: folder.name):
        try:
            journal = Journal(folder)
        except Timeout:
            continue
        try:
            if (folder / _LABEL).exists():
                yield journal
        finally:
            journal.release()
