"""Describe each 20 ms of audio with the frozen encoder of Whisper (Radford et al. 2023), on this computer."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft, rfftfreq
from scipy.signal import get_window

from tongue.core.onnx_runtime import session
from tongue.core.signals import Progress, silently
from tongue.core.threads import on_all_cores
from tongue.speech.download import Download

RATE = 16_000
HOP = 320
STEP = HOP / RATE
"""Seconds from one frame to the next."""
LAYERS = (2, 4, 6)
"""Those whose outputs are the features, counted from 1."""

_PIECE, _MARGIN, _SHORTEST = 300, 20, 150
"""In frames: what is encoded at a time, the context on each side of it, and the least that is encoded."""
_WINDOW, _BANDS = 400, 80


def _prepare(published: Path) -> bytes:
    from tongue.speech.convert import convert

    return convert(published, LAYERS)


MODEL = Download(
    title="speech model",
    address="openai/whisper-base/resolve/e37978b90ca9030d5170a5c07aadb050351a65bb/model.safetensors",
    sha256="07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    megabytes=290,
    name="whisper-base-encoder-2-4-6.onnx",
    prepare=_prepare,
)
fetch = MODEL.fetch


@cache
def _mel_filters() -> np.ndarray:
    """(frequencies, bands): triangles of equal area on Slaney's mel scale, which is linear below 1,000 Hz."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / log_step, _BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * log_step))
    hertz = rfftfreq(_WINDOW, 1 / RATE)
    triangles = [np.interp(hertz, own, [0, 2 / (own[2] - own[0]), 0]) for own in sliding_window_view(edges, 3)]
    return np.column_stack(triangles).astype(np.float32)


def log_mel(samples: np.ndarray) -> np.ndarray:
    """(bands, 2 * frames), as Whisper takes it, but the same at any gain. Every other column is a frame's middle."""
    padded = np.pad(samples.astype(np.float32), ((_WINDOW - HOP) // 2, _WINDOW))
    windows = sliding_window_view(padded, _WINDOW)[:: HOP // 2][: len(samples) // HOP * 2]
    power = abs(rfft(windows * get_window("hann", _WINDOW).astype(np.float32))) ** 2 @ _mel_filters()
    bels = np.log10(power + 1e-14)
    return np.asarray((bels - bels.max()).clip(-8).T / 4 + 1.25)


class Encoder:
    """Encodes one recording in pieces, and no piece twice. The result is the same however the audio arrived.

    `head` maps a piece's (frames, 1536) features to what is kept of them, a row for each frame.
    """

    def __init__(self, head: Callable[[np.ndarray], np.ndarray]) -> None:
        self._head = head
        self._pieces: dict[tuple[int, int, int], np.ndarray] = {}

    def advance(self, samples: np.ndarray) -> None:
        """Work ahead on a recording that is still arriving. `samples` are all of it so far, at `RATE`."""
        count = len(samples) // HOP
        for start in range(0, count - _PIECE - _MARGIN, _PIECE):
            self._piece(samples, start)

    def encode(self, samples: np.ndarray, progress: Progress = silently) -> np.ndarray:
        """(frames, n) for the whole recording. Frame `t` stands for the time from `t * STEP` to `(t + 1) * STEP`."""
        session(fetch(progress))
        starts = range(0, max(1, len(samples) // HOP), _PIECE)
        pieces = []
        for piece in on_all_cores(lambda start: self._piece(samples, start), starts):
            pieces.append(piece)
            progress(len(pieces) / len(starts), "Listening to the words")
        return np.concatenate(pieces)

    def excerpt(self, samples: np.ndarray, first: int, last: int) -> np.ndarray:
        """The rows of `encode` from `first` up to `last`, at the cost of only the pieces that hold them."""
        starts = range(first - first % _PIECE, min(last, max(1, len(samples) // HOP)), _PIECE)
        return np.concatenate([self._piece(samples, start) for start in starts])[first % _PIECE :][: last - first]

    def _piece(self, samples: np.ndarray, start: int) -> np.ndarray:
        last = min(max(1, len(samples) // HOP), start + _PIECE + _MARGIN)
        first = max(0, min(start - _MARGIN, last - _SHORTEST))
        if (first, start, last) not in self._pieces:
            audio = samples[first * HOP : last * HOP]
            audio = np.pad(audio, (0, max(0, _SHORTEST * HOP - len(audio))))
            [features] = session(fetch()).run(None, {"mel": log_mel(audio)})
            self._pieces[first, start, last] = self._head(features[: last - first])[start - first :][:_PIECE]
        return self._pieces[first, start, last]
