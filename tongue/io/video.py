"""Video files, decoded in order as a stream. Headers are not trusted for counts or times."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from tongue.core.errors import BadFile
from tongue.core.signals import Frame
from tongue.core.threads import CORES
from tongue.io.audio import open_media
from tongue.io.recording import GLIMPSES, Pictures, Recording, check_extent, spread

SUFFIXES = (".mp4", ".mov", ".avi", ".mkv", ".wmv", ".dv", ".m4v", ".webm", ".mpg", ".mpeg", ".mts")

_GLIMPSE_PIXELS = 50_000_000
_DAMAGED = "is damaged or cut short"


@dataclass(frozen=True)
class _Index:
    """What one pass over the packets, with no decoding, shows."""

    times: np.ndarray
    keyframes: list[int]
    step: float


def read_video(path: Path) -> Recording:
    with open_media(path) as container:
        videos = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
        if not videos:
            raise BadFile(path, "has only sound, and no picture" if container.streams.audio else "has no picture")
        stream = videos[0]
        if stream.codec_context is None:
            raise BadFile(path, "uses a video codec that is not supported")
        check_extent(path, (container.duration or 0) / av.time_base, stream.width, stream.height)
        index = _scan(path, container, stream)
        aspect = float(stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio or 1)
        number, has_sound = stream.index, bool(container.streams.audio)
    origin, turned = _first_frames(path, number)
    origin = index.times[0] if origin is None else origin
    pictures = Pictures(
        len(index.times),
        lambda: _stream(path, number, index, origin),
        lambda: _glimpse(path, number, index),
        1 / aspect if turned else aspect,
    )
    return Recording(path, float(index.times[-1] + index.step - origin), pictures, sound=path if has_sound else None)


def _scan(path: Path, container: av.container.InputContainer, video: av.VideoStream) -> _Index:
    times, keyframes, end = list[float](), [], 0.0
    in_order = container.format.name == "avi"  # AVI has no presentation times: FFmpeg's are guesses
    try:
        for packet in container.demux():
            if packet.is_corrupt:
                raise BadFile(path, _DAMAGED)
            stamp = packet.dts if in_order or packet.pts is None else packet.pts
            if not packet.size or packet.time_base is None:
                continue
            time = float((stamp or 0) * packet.time_base)
            end = max(end, time + float((packet.duration or 0) * packet.time_base))
            if packet.stream.index == video.index:
                if packet.is_keyframe:
                    keyframes.append(len(times))
                times.append(time)
    except av.FFmpegError as error:
        raise BadFile(path, _DAMAGED) from error
    if len(times) < 2:
        raise BadFile(path, "has no moving picture")
    ordered = np.sort(times)
    step = float(np.median(np.diff(ordered))) or 1 / float(video.average_rate or 30)
    check_extent(path, ordered[-1] - ordered[0])
    stated = (container.duration or 0) / av.time_base
    if "mov" in container.format.name:
        cut = len(times) < video.frames and end < stated - 1.5 * step
    elif container.format.name == "dv":
        cut = all(path.stat().st_size % size for size in (120_000, 144_000))
    else:
        cut = "matroska" in container.format.name and end < stated - max(0.1, 2 * step)
    if cut:
        raise BadFile(path, f"is cut short: it stops at {end:.1f} s")
    return _Index(ordered, keyframes or [0], step)


def _first_frames(path: Path, number: int) -> tuple[float | None, bool]:
    """When the sound starts, and whether the picture is stored on its side."""
    try:
        with open_media(path) as container:
            sound = next(container.decode(audio=0), None) if container.streams.audio else None
        with open_media(path) as container:
            frame = next(container.decode(container.streams[number]))
    except (av.FFmpegError, StopIteration) as error:
        raise BadFile(path, _DAMAGED) from error
    assert isinstance(frame, av.VideoFrame)
    return sound.time if sound else None, round(frame.rotation / 90) % 2 == 1


class _Grey:
    """Upright grey pictures, all of the first frame's size."""

    def __init__(self) -> None:
        self.reformatter = VideoReformatter()
        self.first: av.VideoFrame | None = None

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        first = self.first = self.first or frame
        grey = self.reformatter.reformat(frame, first.width, first.height, "gray", threads=1).to_ndarray()
        return np.ascontiguousarray(np.rot90(grey, round(first.rotation / 90)))


def _stream(path: Path, number: int, index: _Index, origin: float) -> Iterator[Frame]:
    grey, time, count = _Grey(), -np.inf, 0
    with open_media(path) as container:
        stream = container.streams[number]
        assert isinstance(stream, av.VideoStream)
        stream.thread_type, stream.thread_count = "AUTO", max(1, CORES // 2)  # the other cores are tracking
        try:
            for count, frame in enumerate(container.decode(stream), 1):
                by_place = container.format.name == "avi" or frame.time is None
                stamp = index.times[min(count, len(index.times)) - 1] if by_place else frame.time
                time = stamp if stamp > time else time + index.step
                yield Frame(float(time - origin), grey(frame))
        except av.FFmpegError as error:
            raise BadFile(path, f"{_DAMAGED} after frame {count}") from error
    if count < len(index.times) / 2 and time < index.times[-1] - 1:
        raise BadFile(path, f"{_DAMAGED} after frame {count}")


def _glimpse(path: Path, number: int, index: _Index) -> list[np.ndarray]:
    """Decode only the first few packets after some keyframes."""
    grey, frames = _Grey(), []
    starts = {index.keyframes[i] for i in spread(len(index.keyframes))}
    with open_media(path) as container:
        stream = container.streams[number]
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        budget = max(3 * GLIMPSES, _GLIMPSE_PIXELS // max(1, codec.width * codec.height))
        reach = 1 if len(starts) == GLIMPSES else budget // len(starts)
        left = 0
        try:
            for place, packet in enumerate(p for p in container.demux(stream) if p.size):
                left = reach if place in starts else left
                if left:
                    frames += codec.decode(packet)
                    left -= 1
                    if not left or place == len(index.times) - 1:
                        frames += codec.decode(None)
                        codec.flush_buffers()
        except av.FFmpegError as error:
            raise BadFile(path, _DAMAGED) from error
    if not frames:
        raise BadFile(path, _DAMAGED)
    return [grey(frames[i]) for i in spread(len(frames))]
