"""Match one speaker to another, word by word, and measure what is left over.

Every tongue is its own shape, so heights are carried from one speaker to the other by a linear map. The map that
judges a word is fitted without that word, is held near a plain change of scale, and gives little weight to frames
that it fits badly: it can learn an anatomy but not an error.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tongue.articulation.profile import RAYS, profile_of
from tongue.core.dtw import per_frame, warp
from tongue.core.reading import Reading, per_pair
from tongue.core.signals import Word
from tongue.speech.passage import key, said_by_both

RATE = 50
"""Samples a second within a word."""

_SCHEDULE = ((100, 1.0), (100, 1.0), (0.1, 1.1), (0.1, 1.1), (0.01, 1.2), (0.01, 1.6))
"""Each round's stiffness, and the miss, in medians, at which a frame's weight halves. Errors stand out from the stiff
map first, and so are already discounted when the map is loosened."""

_OFF_DIAGONAL = 0.1
"""A step's extra cost, in median misses. It is small because people share out a word's time very differently."""

_BAND = 0.5
"""How far the warp may leave the diagonal, as a share of the word."""

_GAINS = (0.6, 1.6)
"""The least and the most that one speaker's movement is scaled by, to match another's."""

_ENOUGH_WORDS = 11
"""With fewer different words the map is held stiffer."""


@dataclass(frozen=True, eq=False)
class Samples:
    """Moments spread evenly through each word that a reading has."""

    word: np.ndarray
    """(n,): the index of each sample's word."""
    times: np.ndarray

    @cached_property
    def slices(self) -> dict[int, slice]:
        words, starts, counts = np.unique(self.word, return_index=True, return_counts=True)
        return {int(w): slice(a, a + n) for w, a, n in zip(words, starts, counts, strict=True)}


@dataclass(frozen=True, eq=False)
class Match:
    """For each of the first speaker's samples; NaN, or no weight, in words that the second lacks."""

    times: np.ndarray
    """(n,): the second speaker's matching moments."""
    excess: np.ndarray
    """(n, RAYS): how much higher the first speaker's tongue is, on the second's scale."""
    weight: np.ndarray
    """(n, RAYS)."""
    target: np.ndarray
    """(n, RAYS): the second speaker's heights."""
    sure: np.ndarray
    """(n, RAYS): the lesser of the two speakers' tracking confidences."""

    @cached_property
    def distance(self) -> np.ndarray:
        return np.where(np.isnan(self.times), np.nan, size(self.excess, self.weight))


def sample(words: tuple[Word, ...]) -> Samples:
    counts = np.array([max(4, round(word.duration * RATE)) * word.said for word in words], int)
    index = np.repeat(np.arange(len(words)), counts)
    share = (np.arange(len(index)) - (counts.cumsum() - counts)[index] + 0.5) / counts[index]
    start, end = np.array([(word.start, word.end) for word in words]).reshape(-1, 2)[index].T
    return Samples(index, start + share * (end - start))


@per_pair
def match(one: Reading, other: Reading) -> Match:
    """Match the samples of `one` to `other`."""
    samples = sample(one.words)
    times = np.full(len(samples.times), np.nan)
    for i, j in said_by_both(one.words, other.words):
        times[samples.slices[i]] = _same_moments(samples.times[samples.slices[i]], one.words[i], other.words[j])
    shared = np.isfinite(times)
    fitted = np.zeros((4, len(times), RAYS))
    if shared.any():
        labels = np.unique([key(word.text) for word in one.words], return_inverse=True)[1]
        part = Samples(samples.word[shared], samples.times[shared])
        times[shared], *found = _fit(one, part, other, times[shared], labels)
        fitted[:, shared] = found
    return Match(times, *fitted)


def _same_moments(times: np.ndarray, word: Word, other: Word) -> np.ndarray:
    """A first guess, which DTW refines: equally far through the same sound, or else through the word."""
    alike = len(word.phones) == len(other.phones)
    own, theirs = ([w.start, *(phone.start for phone in w.phones[1:] if alike), w.end] for w in (word, other))
    return np.asarray(np.interp(times, own, theirs))


def _fit(
    one: Reading, samples: Samples, other: Reading, even: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, ...]:
    trust = np.minimum(profile_of(one).trust, profile_of(other).trust)
    x, sure = profile_of(one).at(samples.times)
    groups = np.unique(labels[samples.word], return_inverse=True)[1]
    plain, plain_sure = profile_of(other).at(even)
    guess = _predict(x, plain, sure * plain_sure * trust, groups, trust)
    times = even.copy()
    penalty = _OFF_DIAGONAL * float(np.median(np.linalg.norm((guess - plain) * trust, axis=1)))
    for part in samples.slices.values():
        count = part.stop - part.start
        path = warp(guess[part] * trust, plain[part] * trust, window=1 + round(_BAND * count), penalty=penalty)
        times[part] = per_frame(path, even[part][path[:, 1]])
    y, other_sure = profile_of(other).at(times)
    sure = np.minimum(sure, other_sure)
    weight = sure * trust
    excess = _predict(x, y, weight, groups, trust) - y
    # A ray that misses in every word, as at the ragged end of a tracing, is noise.
    scatter = np.median(abs(excess), axis=0) + 0.004
    return times, excess, weight * np.clip(np.median(scatter) / scatter, 0.3, 1) ** 3, y, sure


def _predict(x: np.ndarray, y: np.ndarray, weight: np.ndarray, groups: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """Each sample of `y` as foreseen from `x`, by a map fitted on the other groups.

    `x`, `y` and `weight` are (n, RAYS), with heights in chords. `groups` (n,) numbers each sample's word by spelling.
    """
    sizes = np.bincount(groups)
    importance = (weight.sum(axis=1) / trust.sum()) / np.sqrt(sizes)[groups] + 1e-9
    x_variance, y_variance = (_variance(heights, weight, importance) for heights in (x, y))
    gain = float(np.clip(np.sqrt(y_variance / x_variance), *_GAINS))
    inputs, rest = np.column_stack([x * trust, np.ones(len(x))]), y - gain * x
    guess = np.broadcast_to(np.median(rest, axis=0), rest.shape) if len(sizes) > 2 else np.zeros_like(rest)
    if len(sizes) == 1:
        return np.asarray(gain * x + guess)
    members = np.split(np.argsort(groups, kind="stable"), sizes.cumsum()[:-1])
    too_few_words = max(1, _ENOUGH_WORDS / len(sizes)) ** 2
    for stiffness, tolerance in _SCHEDULE:
        miss = size(rest - guess, weight)
        miss = (miss + (np.bincount(groups, miss) / sizes)[groups]) / 2  # a sample shares its word's suspicion
        share = importance / (1 + (miss / (tolerance * np.median(miss) + 1e-6)) ** 4)
        ridge = stiffness * x_variance * trust.sum() * too_few_words
        guess = _held_out_ridge(inputs, rest, share / share.sum(), members, ridge)
    return np.asarray(gain * x + guess)


def _variance(heights: np.ndarray, weight: np.ndarray, importance: np.ndarray) -> float:
    centred = heights - np.average(heights, axis=0, weights=importance)
    return float(np.average(size(centred, weight) ** 2, weights=importance)) + 1e-6


def _held_out_ridge(
    inputs: np.ndarray, outputs: np.ndarray, share: np.ndarray, members: list[np.ndarray], ridge: float
) -> np.ndarray:
    """Each group's outputs by a weighted ridge regression on the others. The last input is a constant, left free."""
    both, weighted = np.column_stack([inputs, outputs]), inputs * share[:, None]
    own_sums = np.array([weighted[rows].T @ both[rows] for rows in members])
    input_sums, output_sums = np.split(own_sums.sum(axis=0) - own_sums, [inputs.shape[1]], axis=2)
    maps = np.linalg.solve(input_sums + np.diag([ridge] * RAYS + [1e-3]), output_sums)
    predicted = np.empty_like(outputs)
    for rows, linear in zip(members, maps, strict=True):
        predicted[rows] = inputs[rows] @ linear
    return predicted


def size(heights: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The weighted root mean square of each row."""
    return np.asarray(np.sqrt((heights**2 * weight).sum(axis=1) / (weight.sum(axis=1) + 1e-9)))
