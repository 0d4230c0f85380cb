"""The paper's error curve, and its peaks traced back to every speaker's frame."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tongue.articulation.matching import RATE
from tongue.core.numerics import mean
from tongue.core.paths import SHIPPED
from tongue.core.reading import Reading
from tongue.trajectories.results import Curves, Peak

WINDOW = RATE // 2
"""Half a second of samples."""

MOST_PEAKS = 20
_APART = 0.25
_AROUND = 2
"""Samples by which the correlation may move a peak from the greatest distance."""

LIMIT_FILE = SHIPPED / "models" / "tongue-peaks.json"

NATIVE_PERCENTILE = 99.5
"""Of the moments of natives' speech, by their relative distance: a higher peak is beyond what natives show."""


@cache
def limit_against_models() -> float:
    return float(LIMIT_FILE.read_text("utf-8"))


def windowed_correlation(one: np.ndarray, other: np.ndarray, width: int = WINDOW) -> np.ndarray:
    """Pearson's r in a centred window, which is cut short at the ends and at NaN. A flat window gives 0."""
    both = np.isfinite(one + other)
    a, b = (
        sliding_window_view(
            np.pad(np.where(both, v, np.nan), (width // 2, (width - 1) // 2), constant_values=np.nan), width
        )
        for v in (one, other)
    )
    tiny = 1e-20 * mean(a**2, 1) * mean(b**2, 1) + 1e-300
    a, b = (v - mean(v, 1)[:, None] for v in (a, b))
    spread = mean(a**2, 1) * mean(b**2, 1)
    return np.where(both, np.where(spread > tiny, mean(a * b, 1) / np.sqrt(spread + 1e-300), 0), np.nan)


def error_curves(times: np.ndarray, matched: np.ndarray, distances: np.ndarray) -> Curves:
    """Each pair of references gives its mean distance times its correlation; the error is the mean over pairs."""
    pairs = list(combinations(distances, 2))
    correlations = np.reshape([windowed_correlation(a, b) for a, b in pairs], (len(pairs), len(times)))
    error = mean(correlations * np.reshape([(a + b) / 2 for a, b in pairs], correlations.shape))
    return Curves(times, matched, distances, mean(correlations), np.where(np.isnan(error), mean(distances), error))


def find_peaks(
    curves: Curves, learner: Reading, references: Sequence[Reading], beyond: np.ndarray | None = None
) -> tuple[Peak, ...]:
    """The highest local maxima, highest first, at least a quarter of a second apart. `beyond` is `beyond_natives`."""
    error = np.nan_to_num(curves.error)
    padded = np.pad(error, 1)
    tops = np.flatnonzero((error > padded[:-2]) & (error >= padded[2:]) & (error > 1e-9))
    chosen: list[int] = []
    for top in tops[np.argsort(-error[tops], kind="stable")]:
        if len(chosen) < MOST_PEAKS and (abs(curves.times[chosen] - curves.times[top]) >= _APART).all():
            chosen.append(top)

    def frame(reading: Reading, time: float) -> tuple[float, int]:
        row = reading.contours.nearest(time)
        return round(float(reading.contours.times[row]), 5), int(reading.contours.frames[row])

    def peak(top: int) -> Peak:
        time = curves.times[top]
        word = next((i for i, word in enumerate(learner.words) if word.start <= time < word.end), None)
        matches = (
            None if np.isnan(t) else frame(r, t) for r, t in zip(references, curves.matched[:, top], strict=True)
        )
        return Peak(
            *frame(learner, time),
            float(error[top]),
            word,
            tuple(matches),
            float(time),
            None if beyond is None else bool(beyond[max(0, top - _AROUND) : top + _AROUND + 1].any()),
        )

    return tuple(map(peak, chosen))
