"""The public recordings that the benchmarks and some tests read."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from tongue.core.signals import Frame
from tongue.io.recording import Pictures
from tongue.training.articulation.vowels import P_WORDS as P_WORDS
from tongue.training.articulation.vowels import Token, tokens_in
from tongue.training.articulation.vowels import vowel_reading as vowel_reading

DATA = Path(os.environ.get("TONGUE_TEST_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
SAME_WORDS = ("05TD1M001", "Ultrax_TD_002", "Ultrax_TD_004")


def vowel_tokens(speaker: str) -> dict[str, list[Token]]:
    return tokens_in(DATA / "vowels", speaker)


def altered(pictures: Pictures, change: Callable[[np.ndarray], np.ndarray]) -> Pictures:
    return replace(
        pictures,
        stream=lambda: (Frame(time, np.ascontiguousarray(change(picture))) for time, picture in pictures.stream()),
        glimpse=lambda: [np.ascontiguousarray(change(picture)) for picture in pictures.glimpse()],
    )
