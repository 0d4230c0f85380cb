"""Video files, decoded in order as a stream. Headers are not trusted for counts or times."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from tongue.core.errors import BadFile, undecodable
from tongue.core.notes import Note
from tongue.core.signals import Frame
from tongue.core.threads import CORES
from tongue.io.audio import audio_tracks, read_audio_file
from tongue.io.media import PYAV_VERSION, end_of, is_unfinished, open_media, whole_packets
from tongue.io.recording import GLIMPSES, Pictures, Recording, check_extent, spread

SUFFIXES = (
    ".mp4",
    ".mov",
    ".avi",
    ".mkv",
    ".wmv",
    ".dv",
    ".m4v",
    ".webm",
    ".mpg",
    ".mpeg",
    ".mts",
    ".m2ts",
    ".ts",
    ".flv",
    ".3gp",
)

_GLIMPSE_PIXELS = 50_000_000
_RAGGED_END = 0.5
"""Seconds. Damage that is followed by no more than this is only where the file stops."""
_BLOCK_BYTES = {"dv": (120_000, 144_000), "mpegts": (188, 192)}
_ONE_THREAD: dict[str, Any] = {"threads": 1} if PYAV_VERSION >= 18 else {}  # older Macs have PyAV 15
_DAMAGED = "is damaged or cut short"


@dataclass(frozen=True)
class _Index:
    """What one pass over the packets, with no decoding, shows. Times are the file's own."""

    times: np.ndarray
    keyframes: list[int]
    step: float
    audio_end: float | None
    unfinished: bool


def read_video(path: Path) -> Recording:
    """A video, or the audio of a video file that has no picture. One that was never finished is read to its end."""
    with open_media(path) as container:
        videos = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
        if not videos and container.streams.audio:
            return read_audio_file(path)
        if not videos:
            raise BadFile(path, "has neither picture nor sound")
        stream = videos[0]
        codec = stream.codec_context
        if codec is None:
            raise BadFile(path, "uses a video codec that is not supported")
        if container.streams.audio and not audio_tracks(container):
            raise BadFile(path, "uses an audio codec that is not supported")
        check_extent(path, (container.duration or 0) / av.time_base, codec.width, codec.height)
        index = _scan(path, container, stream)
        aspect = float(stream.sample_aspect_ratio or codec.sample_aspect_ratio or 1)
        number = stream.index
    audio_start, turned = _first_frames(path, number)
    origin = float(index.times[0]) if audio_start is None else audio_start
    pictures = Pictures(
        len(index.times),
        lambda: _stream(path, number, index, origin),
        lambda: _glimpse(path, number, index),
        1 / aspect if turned else aspect,
    )
    ends = [float(end - origin) for end in (index.times[-1] + index.step, index.audio_end) if end is not None]
    notes = (Note("ends_early", (min(ends),)),) if index.unfinished else ()
    return Recording(path, max(ends), pictures, sound=None if index.audio_end is None else path, notes=notes)


def _scan(path: Path, container: av.container.InputContainer, video: av.VideoStream) -> _Index:
    times, keyframes, ends, broken = list[float](), list[int](), dict[int, float](), dict[int, float]()
    in_order = container.format.name == "avi"  # AVI has no presentation times: FFmpeg's are guesses
    try:
        for packet in container.demux():
            number = packet.stream.index
            if packet.is_corrupt:
                broken.setdefault(number, ends.get(number, 0))
            if packet.is_corrupt or not packet.size or packet.time_base is None:
                continue
            if ends.get(number, 0) > broken.get(number, np.inf) + _RAGGED_END:
                raise BadFile(path, f"is damaged at about {broken[number]:.1f} s")
            stamp = packet.dts if in_order or packet.pts is None else packet.pts
            time = float((stamp or 0) * packet.time_base)
            ends[number] = max(ends.get(number, 0), time + float((packet.duration or 0) * packet.time_base))
            if number == video.index:
                if packet.is_keyframe:
                    keyframes.append(len(times))
                times.append(time)
    except av.FFmpegError as error:
        raise undecodable(path, _DAMAGED) from error
    sizes = _BLOCK_BYTES.get(container.format.name, (1,))
    mid_block = all(path.stat().st_size % size for size in sizes)
    unfinished = is_unfinished(path) or (mid_block and container.format.name == "mpegts")
    if len(times) < 2:
        raise BadFile(path, "is cut short before its picture starts" if unfinished else "has no moving picture")
    ordered = np.sort(times)
    step = float(np.median(np.diff(ordered))) or 1 / float(video.average_rate or 30)
    check_extent(path, ordered[-1] - ordered[0])

    end, stated = max(ends.values()), (container.duration or 0) / av.time_base
    if "mov" in container.format.name and not unfinished:
        cut = bool(broken) or (len(times) < video.frames and end < stated - 1.5 * step)
    else:
        cut = container.format.name == "dv" and mid_block
    if cut:
        raise BadFile(path, f"is cut short: it stops at {end:.1f} s")
    audio_end = max((ends[track.index] for track in audio_tracks(container) if track.index in ends), default=None)
    return _Index(ordered, keyframes or [0], step, audio_end, unfinished or bool(broken))


def _decoded(container: av.container.InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    for packet in whole_packets(container, stream):
        yield from stream.decode(packet)
    yield from stream.decode(end_of(stream))


def _first_frames(path: Path, number: int) -> tuple[float | None, bool]:
    """When the audio starts, and whether the picture is stored on its side."""
    try:
        with open_media(path) as container:
            heard = (frame for track in audio_tracks(container)[:1] for frame in container.decode(track))
            audio_start = next((frame.time for frame in heard), None)
        with open_media(path) as container:
            stream = container.streams[number]
            assert isinstance(stream, av.VideoStream)
            frame = next(_decoded(container, stream))
    except (av.FFmpegError, StopIteration) as error:
        raise undecodable(path, _DAMAGED) from error
    return audio_start, round(frame.rotation / 90) % 2 == 1


class Grey:
    """Upright grey pictures, all of the first frame's size."""

    def __init__(self) -> None:
        self.reformatter = VideoReformatter()
        self.first: av.VideoFrame | None = None

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        first = self.first = self.first or frame
        grey = self.reformatter.reformat(frame, first.width, first.height, "gray", **_ONE_THREAD).to_ndarray()
        return np.ascontiguousarray(np.rot90(grey, round(first.rotation / 90)))


def _stream(path: Path, number: int, index: _Index, origin: float) -> Iterator[Frame]:
    grey, time, stamp, count = Grey(), -np.inf, np.nan, 0
    with open_media(path) as container:
        stream = container.streams[number]
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.thread_type, codec.thread_count = "AUTO", max(1, CORES // 2)  # the other cores are tracking
        try:
            for count, frame in enumerate(_decoded(container, stream), 1):
                by_place = container.format.name == "avi" or frame.time is None
                on_time = time == stamp
                stamp = index.times[min(count, len(index.times)) - 1] if by_place else frame.time
                # MPEG repeats a time now and then. Half a step lets the next frame keep its own.
                time = stamp if stamp > time else time + (index.step / 2 if on_time else index.step)
                yield Frame(float(time - origin), grey(frame))
        except av.FFmpegError as error:
            if not index.unfinished or time < index.times[-1] - _RAGGED_END:
                raise undecodable(path, f"{_DAMAGED} after frame {count}") from error
    if count < len(index.times) / 2 and time < index.times[-1] - 1:
        raise undecodable(path, f"{_DAMAGED} after frame {count}")


def _glimpse(path: Path, number: int, index: _Index) -> list[np.ndarray]:
    """Decode only the first few packets after some keyframes."""
    grey, frames = Grey(), []
    starts = {index.keyframes[i] for i in spread(len(index.keyframes))}
    with open_media(path) as container:
        stream = container.streams[number]
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        budget = max(3 * GLIMPSES, _GLIMPSE_PIXELS // max(1, codec.width * codec.height))
        reach = 1 if len(starts) == GLIMPSES else budget // len(starts)
        left = 0
        try:
            for place, packet in enumerate(whole_packets(container, stream)):
                left = reach if place in starts else left
                if left:
                    frames += codec.decode(packet)
                    left -= 1
                    if not left or place == len(index.times) - 1:
                        frames += codec.decode(None)
                        codec.flush_buffers()
        except av.FFmpegError as error:
            if not index.unfinished:
                raise undecodable(path, _DAMAGED) from error
    if not frames:
        raise undecodable(path, _DAMAGED)
    return [grey(frames[i]) for i in spread(len(frames))]
