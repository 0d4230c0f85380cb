"""Which phone each 20 ms of audio sounds like, by a small classifier on top of wav2vec 2.0."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from tongue.core.onnx_runtime import session
from tongue.core.paths import SHIPPED
from tongue.core.phonetics import VOWELS
from tongue.core.signals import Progress, silently
from tongue.speech.phones import CONFUSED, SYMBOLS
from tongue.speech.wav2vec2 import Encoder

WEIGHTS = SHIPPED / "models" / "speech-phones.onnx"
COLUMN = {symbol: column for column, symbol in enumerate(SYMBOLS)}
SILENCE = len(SYMBOLS)
"""The last column of the classifier's output."""

_CONFUSED, _SAME_KIND, _ANY = 0.12, 0.03, 0.008
"""How readily a learner says another phone: one often confused with it, another vowel or consonant, anything."""


@dataclass(frozen=True, eq=False)
class Frames:
    """A row for each 20 ms of a recording."""

    probabilities: np.ndarray
    """(n, 42): of each of `SYMBOLS`, and of silence."""
    components: np.ndarray
    """(n, 128): the first principal components of wav2vec 2.0's features."""

    def __len__(self) -> int:
        return len(self.probabilities)

    @property
    def is_speech(self) -> np.ndarray:
        """(n,)"""
        return np.asarray(self.probabilities[:, SILENCE] < 0.5)


def new_encoder() -> Encoder:
    """For a recording that is still arriving: call its `advance` now and then, and give it to `align` or `score`."""
    return Encoder(lambda features: session(WEIGHTS).run(None, {"features": features})[0])


def frames_of(samples: np.ndarray, progress: Progress = silently, encoder: Encoder | None = None) -> Frames:
    """`samples` are at 16 kHz."""
    rows = (encoder or new_encoder()).encode(samples, progress)
    return Frames(rows[:, : SILENCE + 1], rows[:, SILENCE + 1 :])


@cache
def _tolerance(accepted: tuple[str, ...]) -> np.ndarray:
    weights = np.full(SILENCE + 1, _ANY, np.float32)
    weights[[COLUMN[symbol] for symbol in SYMBOLS if (symbol in VOWELS) == (accepted[0] in VOWELS)]] = _SAME_KIND
    weights[[COLUMN[symbol] for symbol in CONFUSED.get(accepted[0], ())]] = _CONFUSED
    weights[[COLUMN[symbol] for symbol in accepted]] = 1
    return weights


def fit(probabilities: np.ndarray, phones: Sequence[tuple[str, ...]]) -> np.ndarray:
    """(frames, phones): the log likelihood that each frame is a try at each phone, given as its accepted symbols.

    A mispronounced phone costs little, so that it keeps its place.
    """
    return np.asarray(np.log(probabilities @ np.column_stack([_tolerance(accepted) for accepted in phones])))
