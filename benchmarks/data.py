"""The public recordings that the benchmarks and some tests read."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from tongue.core.reading import Reading
from tongue.core.signals import Contours, Frame, Word
from tongue.io.contours import read_contours
from tongue.io.recording import Pictures

DATA = Path(os.environ.get("TONGUE_TEST_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
SAME_WORDS = ("05TD1M001", "Ultrax_TD_002", "Ultrax_TD_004")
P_WORDS = tuple(f"p{vowel}{consonant}{vowel}" for vowel in "aou" for consonant in "tcdg")

Token = tuple[np.ndarray, np.ndarray]
"""The times, from 0, and the contours of one vowel."""


@cache
def vowel_tokens(speaker: str) -> dict[str, list[Token]]:
    """Every token of each p-word in vowels/ that has two frames or more."""
    recording = read_contours(DATA / "vowels" / f"{speaker}-vowel-series.tsv")
    assert recording.contours is not None
    times, points = recording.contours.times, recording.contours.points
    traced = np.isfinite(points[..., 0]).sum(axis=1) >= 3
    tokens = defaultdict(list)
    for word in recording.words:
        inside = traced & (times >= word.start) & (times <= word.end)
        if inside.sum() >= 2 and word.text.split()[1] in P_WORDS:
            tokens[word.text.split()[1]].append((times[inside] - times[inside][0], points[inside]))
    return dict(tokens)


def vowel_reading(name: str, labels: Sequence[str], tokens: Sequence[Token]) -> Reading:
    """Tokens in a row, as words with these labels."""
    words, times, clock = [], [], 0.0
    for label, (moments, _) in zip(labels, tokens, strict=True):
        step = float(np.median(np.diff(moments)))
        times.append(clock + step / 2 + moments)
        words.append(Word(label, clock, clock + moments[-1] + step))
        clock = words[-1].end + 0.2
    points = np.concatenate([shapes for _, shapes in tokens])
    sure = np.isfinite(points[..., 0]).astype(float)
    return Reading(
        name, Contours(np.arange(len(points)), np.concatenate(times), points, sure), tuple(words), "textgrid"
    )


def altered(pictures: Pictures, change: Callable[[np.ndarray], np.ndarray]) -> Pictures:
    return replace(
        pictures,
        stream=lambda: (Frame(time, np.ascontiguousarray(change(picture))) for time, picture in pictures.stream()),
        glimpse=lambda: [np.ascontiguousarray(change(picture)) for picture in pictures.glimpse()],
    )
