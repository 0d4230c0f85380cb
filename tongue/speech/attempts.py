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
_CHANCE = 0.4
"""How well a text matches speech that has nothing to do with it, as a share of how well its own phones would."""
_PLAIN_READING, _FRAGMENT = 0.4, 1.8
"""The evidence that a run needs: its match above chance, times the root of its number of phones. Part of a sentence, or
a run amid much other talk, is a fragment."""
_FAR_WORSE = 0.4
"""A sentence that matches less than this share of what the speaker's others do was not read."""
_BARELY_HEARD, _WELL_HEARD = 0.2, 0.4


def find_attempts(
    frames: Frames, choices: Sequence[Sequence[Pronunciation]], sentences: Sequence[int]
) -> list[Attempt]:
    """Every saying of a word of the text, in order of time; none if what was said is some other text.

    `choices` are each word's pronunciations, and `sentences` the number of its sentence.
    """
    sizes, numbers = np.array([min(map(len, own)) for own in choices]), np.array(sentences)
    if len(choices) <= _DRILL_WORDS and (burst := _last_burst(frames.is_speech, sizes)):
        return search(frames.probabilities, choices, sentences, THE_WHOLE) or burst

    def heard(expected: Expectation, doubt: float = 0) -> list[Attempt]:
        found = search(frames.probabilities, choices, sentences, expected)
        return _even(_beyond_chance(found, frames, sizes, numbers, doubt), numbers)

    attempts = heard(ANY_PART)
    # Badly read sentences pass for other talk, unless they are insisted on.
    if len({attempt.word for attempt in attempts}) < 0.99 * len(sizes) and frames.is_speech.sum() > 2 * sizes.sum():
        attempts = max(attempts, heard(THE_WHOLE), key=lambda own: (_best_matches(own) - _BARELY_HEARD).sum())
    return attempts or heard(SOMETHING, doubt=0.4)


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


def _beyond_chance(
    attempts: Sequence[Attempt], frames: Frames, sizes: np.ndarray, sentences: np.ndarray, doubt: float
) -> list[Attempt]:
    """Without the runs that chance explains. The more of the text is left, the more chances there were."""
    is_speech, clarity = frames.is_speech, frames.probabilities.max(axis=1)
    strong, plain, speech_in_plain = [], [], 0
    for run in _runs(attempts):
        matches, own = _best_matches(run), sentences[[attempt.word for attempt in run]]
        asked = sizes[(sentences >= own.min()) & (sentences <= own.max())].sum()
        inside = np.concatenate([np.arange(attempt.start, attempt.end) for attempt in run])
        evidence = (matches.mean() / clarity[inside].mean() - _CHANCE) * np.sqrt(len(matches))
        needed = _PLAIN_READING + doubt + 0.25 * np.log(sizes.sum() / len(matches))
        if evidence > _FRAGMENT:
            strong += run
        if evidence > _FRAGMENT or (evidence > needed and len(matches) >= 0.7 * asked):
            plain += run
            speech_in_plain += is_speech[inside].sum()
    return plain if speech_in_plain > (0.35 + doubt) * is_speech.sum() else strong


def _even(attempts: Sequence[Attempt], sentences: np.ndarray) -> list[Attempt]:
    """Without the sentences that are heard far worse than this speaker's others."""
    readings = [list(own) for _, own in groupby(attempts, lambda attempt: sentences[attempt.word])]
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
    confidence = 1.0 if alone else min(1.0, heard / _WELL_HEARD)
    return float(confidence * (0.4 if strangeness[neighbours].min() > 2 else 1))
