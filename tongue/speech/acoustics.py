"""Recognise the phone in each 20 ms of audio, by a small network on top of Whisper's encoder."""

from dataclasses import dataclass

import numpy as np

from tongue.core.onnx_runtime import session
from tongue.core.paths import SHIPPED
from tongue.core.signals import Progress, silently
from tongue.speech.encoder import Encoder
from tongue.speech.phones import SYMBOLS

WEIGHTS = SHIPPED / "models" / "speech-phones.onnx"

JAPANESE = {"r": "DX", "f": "HH", "a": "AA", "i": "IY", "u": "UW", "e": "EH", "o": "AO"}
"""The Japanese tap, ɸ and vowels, which are classes of their own, and the symbol by which each is reported."""
ADDED = "+"
"""The class of a vowel that was not meant."""
CLASSES = (*SYMBOLS, *JAPANESE, ADDED, "silence")
COLUMN = {name: column for column, name in enumerate(CLASSES)}
SILENCE = COLUMN["silence"]


@dataclass(frozen=True, eq=False)
class Frames:
    """A recording as the recogniser hears it."""

    rows: np.ndarray
    """One for each 20 ms: `said`, `meant` and `components` side by side."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def said(self) -> np.ndarray:
        """(n, classes): the probability that each class was said. Verdicts rest on this."""
        return self.rows[:, : len(CLASSES)]

    @property
    def meant(self) -> np.ndarray:
        """(n, classes): the probability that a learner was trying to say each class. Words are found by this."""
        return self.rows[:, len(CLASSES) : 2 * len(CLASSES)]

    @property
    def components(self) -> np.ndarray:
        """The first principal components of the encoder's features."""
        return self.rows[:, 2 * len(CLASSES) :]

    @property
    def is_speech(self) -> np.ndarray:
        """(n,)"""
        return np.asarray(self.meant[:, SILENCE] < 0.5)


def new_encoder() -> Encoder:
    """For a recording that is still arriving: call its `advance` now and then, and give it to `align` or `score`."""
    return Encoder(lambda features: session(WEIGHTS).run(None, {"features": features})[0])


def frames_of(samples: np.ndarray, progress: Progress = silently, encoder: Encoder | None = None) -> Frames:
    """`samples` are at 16 kHz."""
    return Frames((encoder or new_encoder()).encode(samples, progress))
