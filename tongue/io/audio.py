"""Sound, from a file of its own or from a video."""

import io
import wave
from pathlib import Path

import av
import numpy as np

from tongue.core.errors import BadFile
from tongue.io.recording import check_extent, check_file

SUFFIXES = (".wav", ".flac", ".m4a", ".mp3", ".ogg", ".aif", ".aiff")

AUDIO_RATE = 24_000
"""Samples a second of the sound that is kept for playback or written to a video."""

_CONTAINERS = "mov,avi,matroska,asf,dv,mpeg,mpegts,wav,w64,flac,mp3,ogg,aiff,aac"


def open_media(path: Path) -> av.container.InputContainer:
    """Open a video or sound file. Playlists, which would make FFmpeg open other files or addresses, are refused."""
    check_file(path)
    try:
        container = av.open(str(path.resolve()), options={"format_whitelist": _CONTAINERS}, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise BadFile(path, "is not a video or sound file, or it is damaged or cut short") from error
    if declared_size(path) > path.stat().st_size + 1:
        container.close()
        raise BadFile(path, "is cut short: it is smaller than its header says")
    return container


def declared_size(path: Path) -> int:
    """The size that an AVI, WAV or WMV file says it has, else 0. FFmpeg plays these without complaint when cut."""
    with path.open("rb") as file:
        head = file.read(4096)
    if head.startswith(b"RIFF"):
        size = int.from_bytes(head[4:8], "little")
        return size if size < 0x7FFF0000 else 0  # a streamed file has a placeholder
    properties = head.find(bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365"))
    return int.from_bytes(head[properties + 40 : properties + 48], "little") if properties > 0 else 0


def audio_length(path: Path) -> float:
    with open_media(path) as container:
        if not container.streams.audio:
            raise BadFile(path, "has no sound")
        return (container.duration or 0) / av.time_base


def read_audio(path: Path, rate: int) -> np.ndarray | None:
    """Mono samples from -1 to 1, starting at time 0; None if the track is silent."""
    parts: list[np.ndarray] = []
    resampler = av.AudioResampler("flt", "mono", rate)
    with open_media(path) as container:
        check_extent(path, (container.duration or 0) / av.time_base)
        expected = None
        try:
            for frame in container.decode(audio=0):
                time = frame.time if frame.time is not None else expected or 0.0
                if expected is not None and time - expected > 0.08:  # a dropout must not shift what follows
                    check_extent(path, time - expected)
                    parts.append(np.zeros(round((time - expected) * rate), np.float32))
                    expected = time
                expected = (time if expected is None else expected) + frame.samples / frame.sample_rate
                parts += [piece.to_ndarray()[0] for piece in resampler.resample(frame)]
            parts += [piece.to_ndarray()[0] for piece in resampler.resample(None)]
        except (av.FFmpegError, ValueError) as error:
            raise BadFile(path, "has sound that is damaged or cut short") from error
    samples = np.concatenate(parts or [np.zeros(1, np.float32)])
    return samples if np.ptp(samples) > 2e-4 else None


def wav_bytes(samples: np.ndarray, rate: int) -> bytes:
    """A mono 16-bit WAV file of samples from -1 to 1."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return buffer.getvalue()
