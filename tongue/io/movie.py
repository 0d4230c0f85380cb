"""Pictures with contours drawn on them, and MP4 files of those."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np

from tongue.core.errors import BadFile
from tongue.core.signals import Contours, Frame
from tongue.io.audio import AUDIO_RATE
from tongue.io.recording import Recording

ORANGE, BLUE = (230, 159, 0), (86, 180, 233)

_TICKS = 60_000


def draw(picture: np.ndarray, points: np.ndarray, colour: tuple[int, int, int] = ORANGE) -> np.ndarray:
    """An RGB copy of a picture with a line through `points` (n, 2)."""
    canvas = cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if picture.ndim == 2 else picture.copy()
    line = (16 * points[np.isfinite(points).all(axis=1)]).round().astype(np.int32)
    return cv2.polylines(canvas, [line], False, colour, max(1, round(len(canvas) / 220)), cv2.LINE_AA, 4)


def write_overlay(path: Path, recording: Recording, contours: Contours) -> None:
    """The recording with its audio, and with a contour drawn on each frame."""
    if recording.pictures is None:
        raise BadFile(recording.path, "has no pictures to draw on")
    pairs = zip(recording.pictures.stream(), contours.points, strict=True)
    frames = (Frame(time, draw(picture, points)) for (time, picture), points in pairs)
    write_movie(path, frames, recording.audio(AUDIO_RATE), aspect=recording.pictures.aspect)


def write_movie(
    path: Path,
    frames: Iterable[Frame],
    audio: np.ndarray | None,
    *,
    aspect: float = 1.0,
    quality: int = 20,
    preset: str = "veryfast",
) -> None:
    """H.264 with each frame at its own time. Pictures are grey or RGB, and `audio` is at `AUDIO_RATE`."""
    stream = iter(frames)
    first = next(stream)
    height, width = (side + side % 2 for side in first.picture.shape[:2])
    lead = max(0.0, -first.time)  # MP4 has no times before zero, so both tracks are delayed
    with av.open(str(path), "w", format="mp4") as file:
        video = file.add_stream("libx264", options={"crf": str(quality), "preset": preset})
        assert isinstance(video, av.VideoStream)
        codec = video.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.time_base = tick = Fraction(1, _TICKS)
        codec.sample_aspect_ratio = Fraction(aspect).limit_denominator(1000)
        if audio is not None:
            track = file.add_stream("aac", AUDIO_RATE, layout="mono", bit_rate=48_000)
            samples = np.pad(audio, (round(lead * AUDIO_RATE), 0)).astype(np.float32)
            block = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
            block.sample_rate, block.pts = AUDIO_RATE, 0
            file.mux([*track.encode(block), *track.encode(None)])
        for time, picture in chain([first], stream):
            even = cv2.copyMakeBorder(
                picture, 0, height - len(picture), 0, width - picture.shape[1], cv2.BORDER_REPLICATE
            )
            frame = av.VideoFrame.from_ndarray(np.asarray(even, np.uint8), "gray" if even.ndim == 2 else "rgb24")
            frame.pts, frame.time_base = round((time + lead) * _TICKS), tick
            file.mux(video.encode(frame))
        file.mux(video.encode(None))
