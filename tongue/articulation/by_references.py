"""Evidence from references alone, for words whose phones the model does not know.

A word's distance from each reference is taken over the learner's usual distance from that reference, so a tongue that
differs everywhere differs nowhere. A logistic regression turns the distances into log odds.
"""

from collections.abc import Sequence
from functools import cache

import msgspec
import numpy as np

from tongue.articulation.departure import departure_between
from tongue.articulation.matching import match, sample
from tongue.articulation.probe import steadied
from tongue.articulation.profile import profile_of
from tongue.articulation.results import Departure, TongueEvidence, WordEvidence
from tongue.core.numerics import mean
from tongue.core.paths import SHIPPED
from tongue.core.reading import Reading, per_pair
from tongue.core.signals import Phone, PhoneEvidence
from tongue.speech.passage import pair
from tongue.speech.phones import made_by_tongue

WEIGHTS_FILE = SHIPPED / "models" / "tongue-references.json"

_WINDOW = 5
"""Samples: a word is as different as its worst tenth of a second."""

_LONG_WORDS = 0.12
"""A long word has more chances of a bad moment, and is forgiven this much for each e-fold of its length."""

_LEAST_ALIGNED, _LEAST_SURE = 0.45, 0.3
"""A word that was placed, or tracked, with less confidence is not compared."""

_LEAST_LEVEL, _USUAL_LEVEL = 0.013, 0.035
"""Chords: the tracker's own error, and the usual distance between two native speakers."""

_CLEARED = 10.0
"""How much lower the log odds are of a word's phones other than its most distant."""


@cache
def _weights() -> np.ndarray:
    return np.array(msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=list[float]))


def by_references(learner: Reading, references: Sequence[Reading]) -> TongueEvidence:
    log_odds, samples = predictors(learner, references) @ _weights(), sample(learner.words)
    distances = np.array([match(learner, reference).distance for reference in references])
    usable = np.array([np.isfinite(_log_distances(learner, reference)) for reference in references])
    usual = mean(np.where(usable[:, samples.word], distances, np.nan))

    def rows_of(word: int, phone: Phone | None) -> np.ndarray:
        """The samples of a word; or those in one of its phones, else the nearest to it."""
        rows = np.flatnonzero(samples.word == word)
        if phone is None:
            return rows
        gap = np.maximum(phone.start - samples.times[rows], samples.times[rows] - phone.end).clip(0)
        return rows[gap == gap.min()]

    def word_evidence(index: int) -> WordEvidence:
        if np.isnan(log_odds[index]):
            said_by_one = np.isfinite(distances[:, samples.word == index]).any()
            return WordEvidence(None, unseen="faint" if said_by_one else "no_reference")
        odds, phones = float(log_odds[index]), learner.words[index].phones
        lingual = [phone for phone in phones if made_by_tongue(phone.symbol)]
        worst = max(lingual, key=lambda phone: usual[rows_of(index, phone)].mean(), default=None)
        return WordEvidence(odds, tuple(PhoneEvidence(odds if p is worst else min(odds, 0) - _CLEARED) for p in phones))

    def measure(word: int, phone: int | None) -> Departure | None:
        """Against the nearest reference, at the worst moment."""
        if not usable[:, word].any():
            return None
        rows = rows_of(word, None if phone is None else learner.words[word].phones[phone])
        row = rows[usual[rows].argmax()]
        nearest = references[int(np.where(usable[:, word], distances[:, row], np.inf).argmin())]
        matched, shape = match(learner, nearest), profile_of(nearest)
        mine, native = shape.outline(matched.target[row] + matched.excess[row]), shape.outline(matched.target[row])
        return departure_between(mine, native, np.sqrt(matched.weight[row]), float(samples.times[row]))

    return TongueEvidence(tuple(map(word_evidence, range(len(learner.words)))), measure)


def predictors(learner: Reading, references: Sequence[Reading]) -> np.ndarray:
    """(words, 5), NaN for a word that cannot be compared: its mean log distance, which counts for more with more
    references; that from the nearest; the upper quartile of the reading's words; the text's length; and 1."""
    distances = np.sort([_log_distances(learner, reference) for reference in references], axis=0)
    usual, compared = mean(distances), np.isfinite(distances[0])
    quartile = np.percentile(usual[compared], 75) if compared.any() else np.nan
    pooled = usual * np.sqrt(np.isfinite(distances).sum(axis=0).clip(None, 4))  # it was fitted with up to four
    return np.column_stack(np.broadcast_arrays(pooled, distances[0], quartile, np.log(compared.sum() + 12), 1))


@per_pair
def _log_distances(one: Reading, other: Reading) -> np.ndarray:
    """(words,): the log of each word's distance over the usual one; NaN where either reading is weak evidence."""
    matched, trust, twins = match(one, other), profile_of(one).trust, pair(one.words, other.words)
    confidence, worst = matched.sure @ trust / trust.sum(), np.full(len(one.words), np.nan)
    for index, part in sample(one.words).slices.items():
        if index in twins and is_an_example(other, twins[index]) and confidence[part].mean() >= _LEAST_SURE:
            weight, length = confidence[part] + 1e-6, part.stop - part.start
            window = np.ones(min(length, _WINDOW))
            total, weights = (np.convolve(a, window, "valid") for a in (matched.distance[part] * weight, weight))
            believed = total / np.maximum(weights, _LEAST_SURE * len(window))
            worst[index] = believed.max() / (1 + _LONG_WORDS * np.log(max(1, length / _WINDOW)))
    return np.asarray(np.log(worst / _usual_distance(worst[np.isfinite(worst)]) + 1e-3))


def is_an_example(reference: Reading, index: int) -> bool:
    """Whether a reference's word can be judged against: it was surely placed, and the probe kept still through it."""
    word = reference.words[index]
    return word.confidence >= _LEAST_ALIGNED and not steadied(reference).changes_in(word)


def _usual_distance(distances: np.ndarray) -> float:
    """A percentile so low that wrong words do not move it, scaled up to the median. One or two words cannot show it."""
    if len(distances) < 3:
        return max(_USUAL_LEVEL, distances.min() if len(distances) == 2 else 0)
    return max(_LEAST_LEVEL, 1.08 * float(np.percentile(distances, 39)))
