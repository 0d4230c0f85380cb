"""Which of the words that the search finds were really said, and which saying of each counts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tongue.speech.accents import Pronunciation
from tongue.speech.acoustics import Frames
from tongue.speech.credibility import best_matches, beyond_chance, is_mostly_talk, like_the_rest, squeezed_in
from tongue.speech.search import A_DRILL, ANY_PART, SOMETHING, THE_WHOLE, Attempt, Expectation, search

_PAUSE_FRAMES, _SHORTEST_WORD = 20, 8
_FRAMES_PER_PHONE = 5
"""In a learner's speech, roughly."""
_DRILL_WORDS = 3
"""A text this short is taken to have been tried, however it came out."""
_A_REAL_TRY = 0.55
"""Of the match of the best attempt at the same word."""
_WELL_HEARD = 0.4
_AS_WELL = 0.9
_DISTINCTIVE = 5
"""Phones. A poor saying of a shorter word cannot be told from other talk."""


def find_attempts(
    frames: Frames, choices: Sequence[Sequence[Pronunciation]], sentences: Sequence[int]
) -> list[Attempt]:
    """Every saying of a word of the text, in order of time; none if what was said is some other text.

    `choices` are each word's pronunciations, and `sentences` the number of its sentence.
    """
    sizes, numbers = np.array([min(map(len, own)) for own in choices]), np.array(sentences)
    if len(choices) <= _DRILL_WORDS and (burst := _last_burst(frames.is_speech, sizes)):
        return search(frames.probabilities, choices, sentences, A_DRILL) or burst

    def searched(expected: Expectation, words: Sequence[int]) -> list[Attempt]:
        found = search(frames.probabilities, [choices[word] for word in words], numbers[words].tolist(), expected)
        return [replace(attempt, word=words[attempt.word]) for attempt in found]

    def heard(expected: Expectation, doubt: float = 0) -> list[Attempt]:
        found = searched(expected, everything := list(range(len(choices))))
        unspoken = squeezed_in(found, frames.is_speech, sizes, numbers)
        if 0 < len(unspoken) < len(everything):
            found = searched(expected, [word for word in everything if word not in unspoken])
        return like_the_rest(beyond_chance(found, frames, sizes, numbers, doubt), numbers)

    attempts = heard(ANY_PART)
    # Badly read sentences pass for other talk, unless they are insisted on.
    if len({attempt.word for attempt in attempts}) < 0.99 * len(sizes) and frames.is_speech.sum() > 2 * sizes.sum():
        # The clearer the speaker, the better the phones that are gained must match.
        least = np.clip(best_matches(attempts).mean() * 2 - 1.3, 0, 0.5) if attempts else 0
        attempts = max(attempts, heard(THE_WHOLE), key=lambda own: (best_matches(own) - least).sum())
    if not attempts:
        attempts = heard(SOMETHING, doubt=0.4)
    elif is_mostly_talk(attempts, frames.is_speech):  # as in a lesson, where the clearest saying is the teacher's
        attempts = _with_poorer(attempts, searched(SOMETHING, sorted({attempt.word for attempt in attempts})))
    return _with_misread(attempts, frames.is_speech, sizes)


def _with_poorer(attempts: list[Attempt], candidates: list[Attempt]) -> list[Attempt]:
    """Add the tries at words already found that were taken for other talk.

    A later one would count in place of the saying that was found, so it must be heard as well as that.
    """
    found = {attempt.word: attempt for attempt in attempts}

    def is_a_try(candidate: Attempt) -> bool:
        last = found[candidate.word]
        least = max(_WELL_HEARD, _AS_WELL * last.matches.mean() if candidate.start > last.start else 0)
        is_new = all(candidate.end <= other.start or other.end <= candidate.start for other in attempts)
        return is_new and len(candidate.matches) >= _DISTINCTIVE and candidate.matches.mean() >= least

    return sorted([*attempts, *filter(is_a_try, candidates)], key=lambda attempt: attempt.start)


def _with_misread(attempts: list[Attempt], is_speech: np.ndarray, sizes: np.ndarray) -> list[Attempt]:
    """A word that was not found was misread, and not left out, if a word's worth of speech stands in its place."""
    if is_mostly_talk(attempts, is_speech):
        return attempts
    found, misread = {attempt.word for attempt in attempts}, []
    opening, ending = Attempt(-1, 0, 0, np.zeros(0)), Attempt(len(sizes), len(is_speech), len(is_speech), np.zeros(0))
    for before, after in pairwise([opening, *attempts, ending]):
        word, speech = before.word + 1, before.end + np.flatnonzero(is_speech[before.end : after.start])
        is_lone_gap = after.word == word + 1 and word not in found
        if is_lone_gap and max(_SHORTEST_WORD, 2 * sizes[word]) <= len(speech) <= _most_frames(sizes[word]):
            misread.append(Attempt(word, int(speech[0]), int(speech[-1]) + 1, np.zeros(sizes[word])))
    return sorted([*attempts, *misread], key=lambda attempt: attempt.start)


def _most_frames(phones: int) -> int:
    return _FRAMES_PER_PHONE * (2 * phones + 8)


def _last_burst(is_speech: np.ndarray, sizes: np.ndarray) -> list[Attempt]:
    """The speech after the last pause, shared among words of these sizes; nothing if it is too long to be them."""
    speech = np.flatnonzero(is_speech)
    bursts = np.split(speech, np.flatnonzero(np.diff(speech) > _PAUSE_FRAMES) + 1)
    burst = [own for own in bursts if 2 * len(own) >= max(map(len, bursts))][-1]
    if not sizes.sum() <= len(burst) <= _most_frames(sizes.sum()):
        return []
    edges = burst[0] + np.cumsum([0, *sizes]) * (burst[-1] + 1 - burst[0]) // sizes.sum()
    return [Attempt(word, int(edges[word]), int(edges[word + 1]), np.zeros(size)) for word, size in enumerate(sizes)]


def last_attempts(attempts: Sequence[Attempt], strangeness: np.ndarray) -> list[int]:
    """The index of the attempt that counts for each word: the last that is the learner's own and more than chance.

    The words must stay in order, and going back for one word must not lose those after it, so this is the longest
    such chain.
    """
    words, matches = np.array([a.word for a in attempts]), np.array([a.matches.mean() for a in attempts])
    worth, before = np.zeros(len(attempts)), np.full(len(attempts), -1)
    for index, word in enumerate(words):
        is_own = strangeness[index] < max(1, 2 * strangeness[words == word].min())
        is_real = matches[index] >= _A_REAL_TRY * matches[words == word].max()
        if len(earlier := np.flatnonzero(words[:index] < word)):
            before[index] = earlier[worth[earlier].argmax()]
            worth[index] = worth[before[index]]
        # One more word outweighs the right voice, which outweighs a real try, which outweighs being later.
        worth[index] += 10 + 4 * is_own + 2 * is_real + index / len(attempts)
    chain = [int(worth.argmax())] if attempts else []
    while chain and before[chain[-1]] >= 0:
        chain.append(int(before[chain[-1]]))
    return chain[::-1]


def other_sayings(attempts: Sequence[Attempt], kept: Mapping[int, int]) -> list[Attempt]:
    """The attempts that do not count, but were heard about as well as the one that does. `kept` is by word."""
    return [
        attempt
        for index, attempt in enumerate(attempts)
        if kept.get(attempt.word, index) != index
        and attempt.matches.mean() >= max(0.5, 0.8 * attempts[kept[attempt.word]].matches.mean())
    ]


def placement_confidence(index: int, attempts: Sequence[Attempt], strangeness: np.ndarray) -> float:
    """That a word lies here: it is well heard, or its neighbours are, and the voice is the learner's."""
    word = attempts[index].word
    around = range(max(0, index - 2), min(len(attempts), index + 3))
    neighbours = [other for other in around if attempts[other].word - word == other - index]
    heard = max(attempts[other].matches.mean() for other in neighbours)
    alone = all(attempt.word == word for attempt in attempts)
    confidence = 1.0 if alone else min(1.0, heard / _WELL_HEARD)
    return float(confidence * (0.4 if strangeness[neighbours].min() > 2 else 1))
