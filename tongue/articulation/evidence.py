"""How far each word, and each sound in it, lies from each reference, against the speaker's usual distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tongue.articulation.matching import Match, Samples, match, sample
from tongue.articulation.probe import steadied
from tongue.articulation.profile import profile_of
from tongue.core.reading import Reading, per_pair
from tongue.core.signals import Word
from tongue.speech.passage import pair
from tongue.speech.phones import made_by_tongue

WINDOW = 5
"""Samples: a word is as different as its worst tenth of a second."""

LEAST_ALIGNED = 0.45
"""A word that was placed with less confidence is neither judged nor judged against."""

USUAL_PERCENTILE = 39
"""Of a reading's word distances: low enough that wrong words do not move it."""

_LEAST_LEVEL = 0.013
"""Chords, about 0.8 mm: distances below the tracker's own error say nothing."""

_USUAL_LEVEL = 0.035
"""Chords: the usual distance between two native speakers."""

_LONG_WORDS = 0.12
"""A long word has more chances of a bad moment, and is forgiven this much for each e-fold of its length."""

_FREE_SHARE = 0.75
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
    rows = zip(*(_against(one, other) for other in others), strict=True)
    return Evidence(sample(one.words), [match(one, other) for other in others], *map(np.array, rows))


@per_pair
def _against(one: Reading, other: Reading) -> tuple[np.ndarray | float, ...]:
    """One reference's row of each array of `Evidence`."""
    samples, matched, trust = sample(one.words), match(one, other), profile_of(one).trust
    distances, confidence = matched.distance, matched.sure @ trust / trust.sum()
    moments = np.full_like(distances, np.nan)
    worst, tracked = np.full((2, len(one.words)), np.nan)
    for index, part in samples.slices.items():
        free = _tongue_is_free(one.words[index], samples.times[part])
        moments[part] = _smoothed(distances[part], confidence[part], free)
        windows_long = max(1, len(free) / WINDOW)
        worst[index] = moments[part].max() / (1 + _LONG_WORDS * np.log(windows_long))
        tracked[index] = confidence[part].mean()
    tracked[[i for i, j in pair(one.words, other.words).items() if not is_an_example(other, j)]] = 0
    clear = np.where(tracked >= _LEAST_SURE, worst, np.nan)
    level = _level(clear[np.isfinite(clear)])
    instants = distances * _believed(confidence)
    return (*(np.log(chords / level + 1e-3) for chords in (moments, instants, clear, worst)), level)


def is_an_example(reference: Reading, index: int) -> bool:
    """Whether a reference's word can be judged against: it was surely placed, and the probe kept still through it."""
    word = reference.words[index]
    return word.confidence >= LEAST_ALIGNED and not steadied(reference).changes_in(word)


def _smoothed(distances: np.ndarray, confidence: np.ndarray, free: np.ndarray) -> np.ndarray:
    """One word's distances in chords, averaged over windows that stay within the word."""
    count = len(free)
    width = min(count, WINDOW)
    windows = (np.arange(count) - width // 2).clip(0, count - width)[:, None] + np.arange(width)
    weight = confidence[windows] + 1e-6
    averaged = (distances[windows] * weight).sum(axis=1) / weight.sum(axis=1)
    mostly_free = free[windows].mean(axis=1) > 0.5
    return np.asarray(averaged * _believed(weight.mean(axis=1)) * np.where(mostly_free, _FREE_SHARE, 1))


def _believed(confidence: np.ndarray) -> np.ndarray:
    """The share of a distance that counts, where it was tracked this surely."""
    return np.asarray(np.clip(confidence / _LEAST_SURE, 0.05, 1))


def _tongue_is_free(word: Word, times: np.ndarray) -> np.ndarray:
    free = np.zeros(len(times), bool)
    for phone in word.phones:
        if not made_by_tongue(phone.symbol):
            free |= (times >= phone.start) & (times < phone.end)
    return free


def _level(distances: np.ndarray) -> float:
    """The usual distance. One or two words cannot show it, so a shipped figure for two native speakers stands in."""
    if len(distances) < 3:
        return max(_USUAL_LEVEL, distances.min() if len(distances) == 2 else 0)
    return max(_LEAST_LEVEL, 1.08 * float(np.percentile(distances, USUAL_PERCENTILE)))  # the median, were no word wrong
