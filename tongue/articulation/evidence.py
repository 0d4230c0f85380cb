"""How far each word, and each sound in it, lies from each reference, against the speaker's usual distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tongue.articulation.matching import Match, Samples, match, sample
from tongue.articulation.profile import profile_of
from tongue.core.reading import Reading
from tongue.speech.passage import pair
from tongue.speech.phones import made_by_tongue

WINDOW = 5
"""Samples: a word is as different as its worst tenth of a second."""

LEAST_ALIGNED = 0.45
"""A word that was placed with less confidence is neither judged nor judged against."""

_LEAST_LEVEL = 0.013
"""Chords, about 0.8 mm: distances below the tracker's own error say nothing."""

_USUAL_LEVEL = 0.035
_LONG_WORDS = 0.12
_LEAST_SURE = 0.3


@dataclass(frozen=True, eq=False)
class Evidence:
    """Natural logs of distance over the usual distance; NaN where a reference lacks the word or is weak evidence."""

    samples: Samples
    matches: list[Match]
    moments: np.ndarray
    """(references, samples), smoothed within each word."""
    instants: np.ndarray
    """The same unsmoothed, which tells a short sound from its neighbours."""
    words: np.ndarray
    """(references, words)."""
    rough: np.ndarray
    """As `words`, but kept where tracking or the reference's alignment is weak."""
    levels: np.ndarray
    """(references,): the usual distances."""


def weigh(one: Reading, others: Sequence[Reading]) -> Evidence:
    samples = sample(one.words)
    matches = [match(one, other) for other in others]
    distances = np.array([m.distance for m in matches])
    trust = profile_of(one).trust
    sure = np.array([m.sure @ trust / trust.sum() for m in matches])
    instants = distances * np.clip(sure / _LEAST_SURE, 0.05, 1)
    moments = np.full_like(distances, np.nan)
    worst, tracked = np.full((2, len(others), len(one.words)), np.nan)
    for index, part in samples.slices.items():
        count = part.stop - part.start
        width = min(count, WINDOW)
        windows = (np.arange(count) - width // 2).clip(0, count - width)[:, None] + np.arange(width)
        weight = sure[:, part][:, windows] + 1e-6
        seen = weight.mean(axis=2)
        moments[:, part] = (distances[:, part][:, windows] * weight).sum(axis=2) / weight.sum(axis=2)
        moments[:, part] *= np.clip(seen / _LEAST_SURE, 0.05, 1)
        free = np.zeros(count, bool)
        for phone in one.words[index].phones:
            if not made_by_tongue(phone.symbol):
                free |= (samples.times[part] >= phone.start) & (samples.times[part] < phone.end)
        moments[:, part] *= np.where(free[windows].mean(axis=1) > 0.5, 0.75, 1)
        worst[:, index] = moments[:, part].max(axis=1) / (1 + _LONG_WORDS * np.log(count / width))
        tracked[:, index] = sure[:, part].mean(axis=1)
    for row, other in zip(tracked, others, strict=True):
        row[[i for i, j in pair(one.words, other.words).items() if other.words[j].confidence < LEAST_ALIGNED]] = 0
    clear = np.where(tracked >= _LEAST_SURE, worst, np.nan)
    levels = np.array([_level(row[np.isfinite(row)]) for row in clear])
    moments, instants, clear, worst = (np.log(a / levels[:, None] + 1e-3) for a in (moments, instants, clear, worst))
    return Evidence(samples, matches, moments, instants, clear, worst, levels)


def _level(distances: np.ndarray) -> float:
    """The usual distance. One or two words cannot show it, so a shipped figure for two native speakers stands in."""
    if len(distances) < 3:
        return max(_USUAL_LEVEL, distances.min() if len(distances) == 2 else 0)
    return max(_LEAST_LEVEL, 1.08 * float(np.percentile(distances, 39)))  # the median, were no word wrong
