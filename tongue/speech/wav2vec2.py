"""Describe each 20 ms of audio with the frozen lower layers of wav2vec 2.0, which run on this computer.

Its convolutions, half of the work, are replaced by a shipped front end that was trained to give the same features.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from tongue.core.onnx_runtime import session
from tongue.core.paths import SHIPPED
from tongue.core.signals import Progress, silently
from tongue.core.threads import on_all_cores
from tongue.speech.download import Download

RATE = 16_000
HOP = 320
STEP = HOP / RATE
"""Seconds from one frame to the next."""
LAYERS = (3, 6, 9)
REPOSITORY, REVISION = "facebook/wav2vec2-base-960h", "22aad52d435eb6dbaf354bdad9b0da84ce7d6156"
FRONT_END = SHIPPED / "models" / "speech-front-end.onnx"

_PIECE, _MARGIN, _SHORTEST = 300, 15, 150
"""In frames: what is encoded at a time, the context on each side of it, and the least that a last piece is heard in."""
_OVERHANG = 40
"""Samples by which a frame's window passes each end of its 20 ms."""


def _prepare(published: Path) -> bytes:
    from tongue.speech.convert import convert

    return convert(published, LAYERS)


MODEL = Download(
    title="speech model",
    address=f"{REPOSITORY}/resolve/{REVISION}/model.safetensors",
    sha256="8aa76ab2243c81747a1f832954586bc566090c83a0ac167df6f31f0fa917d74a",
    megabytes=378,
    name="wav2vec2-base-960h-transformer-3-6-9.onnx",
    prepare=_prepare,
)
fetch = MODEL.fetch


def standardized(samples: np.ndarray) -> np.ndarray:
    """Whole frames of audio as the front end takes them."""
    return np.pad((samples - samples.mean()) / (samples.std() + 1e-7), _OVERHANG).astype(np.float32)


class Encoder:
    """Encodes one recording in pieces, and no piece twice. The result is the same however the audio arrived.

    `head` maps a piece's (frames, 2304) features to what is kept of them, a row for each frame.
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

    def _piece(self, samples: np.ndarray, start: int) -> np.ndarray:
        last = min(max(1, len(samples) // HOP), start + _PIECE + _MARGIN)
        first = max(0, min(start - _MARGIN, last - _SHORTEST))
        if (first, start, last) not in self._pieces:
            audio = standardized(np.resize(samples[first * HOP : last * HOP], (last - first) * HOP))
            [frames] = session(FRONT_END).run(None, {"audio": audio})
            [features] = session(fetch()).run(None, {"frames": frames})
            self._pieces[first, start, last] = self._head(features)[start - first :][:_PIECE]
        return self._pieces[first, start, last]
