"""Which of the words that the search finds were really said, and which saying of each counts."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from tongue.speech.accents import Pronunciation
from tongue.speech.acoustics import Frames
from tongue.speech.search import ANY_PART, SOMETHING, THE_WHOLE, Attempt, Expectation, search

_PAUSE_FRAMES = 20
_FRAMES_PER_PHONE = 5
"""In a learner's speech, roughly."""
_DRILL_WORDS = 3
"""A text this short is taken to have been tried, however it came out."""
_FAR_WORSE = 0.4
_PLAIN_READING, _FRAGMENT = 0.5, 1.9
"""What a run needs: its match above chance, times the root of its number of phones. Part of a sentence, or a run
amid much other talk, is a fragment."""
_CHANCE = 0.25
"""How well the phones of a text match speech that has nothing to do with it."""


def find_attempts(
    frames: Frames, choices: Sequence[Sequence[Pronunciation]], sentences: Sequence[int]
) -> list[Attempt]:
    """Every saying of a word of the text, in order of time; none if what was said is some other text.

    `choices` are each word's pronunciations, and `sentences` the number of its sentence.
    """
    sizes, numbers = np.array([min(map(len, own)) for own in choices]), np.array(sentences)
    if len(choices) <= _DRILL_WORDS and (burst := _last_burst(frames.is_speech, sizes)):
        return search(frames.probabilities, choices, sentences, THE_WHOLE) or burst

    def heard(expected: Expectation) -> list[Attempt]:
        return _credible(search(frames.probabilities, choices, sentences, expected), sizes, numbers, frames.is_speech)

    attempts = heard(ANY_PART)
    # Badly read sentences pass for other talk, unless they are insisted on.
    if len({attempt.word for attempt in attempts}) < 0.97 * len(sizes) and frames.is_speech.sum() > 2 * sizes.sum():
        attempts = max(attempts, heard(THE_WHOLE), key=lambda own: _best_matches(own).sum())
    return attempts or heard(SOMETHING)


def _last_burst(is_speech: np.ndarray, sizes: np.ndarray) -> list[Attempt]:
    """The speech after the last pause, shared among words of these sizes; nothing if it is too long to be them."""
    speech = np.flatnonzero(is_speech)
    bursts = np.split(speech, np.flatnonzero(np.diff(speech) > _PAUSE_FRAMES) + 1)
    burst = [own for own in bursts if 2 * len(own) >= max(map(len, bursts))][-1]
    if not sizes.sum() <= len(burst) <= _FRAMES_PER_PHONE * (2 * sizes.sum() + 8):
        return []
    edges = burst[0] + np.cumsum([0, *sizes]) * (burst[-1] + 1 - burst[0]) // sizes.sum()
    return [Attempt(word, int(edges[word]), int(edges[word + 1]), np.zeros(size)) for word, size in enumerate(sizes)]


def _runs(attempts: Sequence[Attempt]) -> list[list[Attempt]]:
    """Attempts that follow one another through the text, give or take a few words."""
    runs: list[list[Attempt]] = []
    for attempt in attempts:
        if not runs or abs(attempt.word - runs[-1][-1].word) > 3:
            runs.append([])
        runs[-1].append(attempt)
    return runs


def _best_matches(attempts: Sequence[Attempt]) -> np.ndarray:
    """For the phones of each word, at its best attempt."""
    best = {attempt.word: attempt.matches for attempt in sorted(attempts, key=lambda attempt: attempt.matches.sum())}
    return np.concatenate([[], *best.values()])


def _credible(
    attempts: Sequence[Attempt], sizes: np.ndarray, sentences: np.ndarray, is_speech: np.ndarray
) -> list[Attempt]:
    """Without runs that chance explains, and sentences that are heard far worse than this speaker's others."""

    explained = sum(is_speech[attempt.start : attempt.end].sum() for attempt in attempts) / is_speech.sum()

    def beats_chance(run: Sequence[Attempt]) -> bool:
        matches, own = _best_matches(run), sentences[[attempt.word for attempt in run]]
        asked = sizes[(sentences >= own.min()) & (sentences <= own.max())].sum()
        needed = _PLAIN_READING if len(matches) >= 0.8 * asked and explained > 0.4 else _FRAGMENT
        return bool((matches.mean() - _CHANCE) * np.sqrt(len(matches)) > needed)

    kept = [attempt for run in _runs(attempts) if beats_chance(run) for attempt in run]
    readings = [list(own) for _, own in groupby(kept, lambda attempt: sentences[attempt.word])]
    heard = [_best_matches(reading).mean() for reading in readings]
    least = _FAR_WORSE * np.percentile(heard, 75) if heard else 0
    return [attempt for reading, match in zip(readings, heard, strict=True) if match >= least for attempt in reading]


def last_attempts(attempts: Sequence[Attempt], strangeness: np.ndarray) -> list[int]:
    """The index of the learner's own last attempt at each word, such that the words stay in order."""
    tries = defaultdict(list)
    for index, attempt in enumerate(attempts):
        tries[attempt.word].append(index)
    kept: list[int] = []
    for word, indices in sorted(tries.items()):
        # Going back for one word must not lose those after it.
        limit = min((later[-1] for other, later in tries.items() if other > word), default=len(attempts))
        own = [index for index in indices if strangeness[index] < max(1, 2 * strangeness[indices].min())]
        usable = [index for index in own if (index < limit or index == indices[0]) and (not kept or index > kept[-1])]
        kept += usable[-1:]
    return kept


def placement_confidence(index: int, attempts: Sequence[Attempt], strangeness: np.ndarray) -> float:
    """That a word lies here: it is well heard, or its neighbours are, and the voice is the learner's."""
    word = attempts[index].word
    around = range(max(0, index - 2), min(len(attempts), index + 3))
    neighbours = [other for other in around if attempts[other].word - word == other - index]
    heard = max(attempts[other].matches.mean() for other in neighbours)
    alone = all(attempt.word == word for attempt in attempts)
    confidence = 1.0 if alone else min(1.0, heard / (1.5 * _CHANCE))
    return float(confidence * (0.4 if strangeness[neighbours].min() > 2 else 1))
