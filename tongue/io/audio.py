"""Audio, from a file of its own or from a video."""

import io
import wave
from dataclasses import dataclass, field
from pathlib import Path

import av
import numpy as np

from tongue.core.errors import BadFile, undecodable
from tongue.core.notes import Note
from tongue.io.channels import find_speech
from tongue.io.media import end_of, is_unfinished, open_media, whole_packets
from tongue.io.recording import MAX_SECONDS, Recording, check_extent

SUFFIXES = tuple(".wav .flac .aif .aiff .caf .m4a .qta .mp3 .ogg .oga .opus .weba .aac .wma .3ga .amr".split())
"""The endings by which audio is paired with pictures, the best first. A file that stands alone can have any."""

AUDIO_RATE = 24_000
"""Samples a second of the audio that is kept for playback or written to a video."""

_MOST_SAMPLES = 8 * MAX_SECONDS * AUDIO_RATE
_PLAYBACK_PEAK = 0.9
DROPOUT = 0.08
"""A gap of more seconds than this is filled with silence, so that it does not shift what follows."""


@dataclass(frozen=True, eq=False)
class Audio:
    """Mono samples from -1 to 1, starting at time 0."""

    samples: np.ndarray
    rate: int

    def at(self, rate: int) -> np.ndarray:
        """The samples at another rate."""
        if rate == self.rate:
            return self.samples
        resample = Resampler(self.rate, rate)
        return np.concatenate([resample(self.samples), resample.finish()])


class Resampler:
    """Changes the rate of mono samples block by block."""

    def __init__(self, source: int, target: int) -> None:
        self._source, self._resampler = source, av.AudioResampler("flt", "mono", target)

    def __call__(self, samples: np.ndarray) -> np.ndarray:
        if not len(samples):
            return np.zeros(0, np.float32)
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples, np.float32)[None], "flt", "mono")
        block.sample_rate = self._source
        return self._resampled(block)

    def finish(self) -> np.ndarray:
        """The last few samples, which were held back."""
        return self._resampled(None)

    def _resampled(self, block: av.AudioFrame | None) -> np.ndarray:
        pieces = [piece.to_ndarray()[0] for piece in self._resampler.resample(block)]
        return np.concatenate([np.zeros(0, np.float32), *pieces])


def audio_tracks(container: av.container.InputContainer) -> list[av.AudioStream]:
    """The audio streams that can be decoded. A phone's video may have another beside them, for spatial audio."""
    return [stream for stream in container.streams.audio if stream.codec_context is not None]


def read_audio_file(path: Path) -> Recording:
    """A recording that is audio alone."""
    unfinished = is_unfinished(path)
    with open_media(path) as container:
        tracks = audio_tracks(container)
        if not tracks:
            raise BadFile(path, "has no sound")
        length = (container.duration or 0) / av.time_base
        if unfinished or not length:  # a browser's recording states no length
            try:
                stamps = [(p.pts, p.pts + (p.duration or 0)) for p in whole_packets(container, tracks[0]) if p.pts]
            except av.FFmpegError as error:
                raise undecodable(path, "has sound that is damaged or cut short") from error
            length = float(max((end for _, end in stamps), default=0) * (tracks[0].time_base or 0))
    return Recording(path, length, sound=path, notes=(Note("ends_early", (length,)),) if unfinished else ())


def read_audio(path: Path, rate: int) -> np.ndarray | None:
    """A file's speech as mono samples from -1 to 1, starting at time 0; None if it is silent."""
    audio = decode_audio(path)
    return None if audio is None else audio.at(rate)


def decode_audio(path: Path) -> Audio | None:
    """The track and channels that hold the speech, on the first track's clock; None if all are silent."""
    with open_media(path) as container:
        check_extent(path, (container.duration or 0) / av.time_base)
        streams = audio_tracks(container)
        if not streams:
            return None
        rate = min(AUDIO_RATE, max(stream.codec_context.sample_rate for stream in streams) or AUDIO_RATE)
        tracks = {stream.index: _Track(path, rate) for stream in streams}
        try:
            for packet in whole_packets(container, *streams):
                tracks[packet.stream.index].decode(packet)
                if sum(track.size for track in tracks.values()) > _MOST_SAMPLES:
                    raise BadFile(path, "has more audio than the limit of eight channels of 16 minutes")
            for stream in streams:
                tracks[stream.index].add([*stream.decode(end_of(stream)), None])
        except (av.FFmpegError, ValueError) as error:
            raise undecodable(path, "has sound that is damaged or cut short") from error
    filled = [track for track in tracks.values() if track.pieces]
    found = find_speech([track.take() for track in filled], rate)
    if found is None:
        return None
    number, samples = found
    later = filled[number].start - filled[0].start
    check_extent(path, later)
    shift = round(later * rate)
    return Audio(np.pad(samples, (shift, 0)) if shift > 0 else samples[-shift:], rate)


@dataclass
class _Track:
    """Gathers one stream's channels at `rate`."""

    path: Path
    rate: int
    pieces: list[np.ndarray] = field(default_factory=list)
    size: int = 0
    start: float = 0.0
    end: float = 0.0
    resampler: av.AudioResampler | None = None
    failure: av.FFmpegError | None = None

    def decode(self, packet: "av.Packet[av.AudioStream]") -> None:
        """Only the last packet may fail, which is how an unfinished file ends."""
        if self.failure:
            raise self.failure
        try:
            self.add([*packet.decode()])
        except av.FFmpegError as error:
            self.failure = error

    def add(self, frames: list[av.AudioFrame | None]) -> None:
        """None ends the stream."""
        for frame in frames:
            if frame is not None:
                if self.resampler is None:
                    self.resampler = av.AudioResampler("flt", frame.layout, self.rate)
                    self.start = self.end = frame.time or 0.0
                self._keep_time(frame)
            for piece in self.resampler.resample(frame) if self.resampler else []:
                self._keep(piece.to_ndarray().reshape(piece.samples, -1))

    def take(self) -> np.ndarray:
        """All that was gathered, as (samples, channels)."""
        pieces, self.pieces = self.pieces, []
        return np.concatenate(pieces)

    def _keep_time(self, frame: av.AudioFrame) -> None:
        gap = 0.0 if frame.time is None else frame.time - self.end
        if gap > DROPOUT:
            check_extent(self.path, gap)
            self._keep(np.zeros((round(gap * self.rate), frame.layout.nb_channels), np.float32))
            self.end += gap
        self.end += frame.samples / frame.sample_rate
        check_extent(self.path, self.end - self.start - 1)

    def _keep(self, piece: np.ndarray) -> None:
        self.pieces.append(piece)
        self.size += piece.size


def wav_bytes(samples: np.ndarray, rate: int) -> bytes:
    """A mono 16-bit WAV file of samples from -1 to 1."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return buffer.getvalue()


def wav_for_playback(samples: np.ndarray) -> bytes:
    """As loud as every other recording. `samples` are at `AUDIO_RATE`, and not all zero."""
    return wav_bytes(samples * (_PLAYBACK_PEAK / abs(samples).max()), AUDIO_RATE)
