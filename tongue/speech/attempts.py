"""Which of the words that the search finds were really said, and which saying of each counts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from tongue.speech.accents import Pronunciation
from tongue.speech.acoustics import Frames
from tongue.speech.search import A_DRILL, ANY_PART, SOMETHING, THE_WHOLE, Attempt, Expectation, search

_PAUSE_FRAMES = 20
_FRAMES_PER_PHONE = 5
"""In a learner's speech, roughly."""
_DRILL_WORDS = 3
"""A text this short is taken to have been tried, however it came out."""
_CHANCE = 0.44
"""How well a text matches speech that has nothing to do with it, as a share of how well its own phones would."""
_PLAIN_READING, _AMID_TALK, _FRAGMENT = 0.2, 0.75, 1.75
"""The evidence that a run needs: its match above chance, times the root of its number of phones. It needs more amid
much other talk, and most if it is a fragment of a sentence."""
_LEAST_CLARITY = 0.8
_FAR_WORSE, _FAR_WORSE_AT_AN_END = 0.35, 0.52
"""A sentence that matches less than this share of what the speaker's others do was not read."""
_HURRIED = 0.55
"""Of the frames that this speaker usually gives a phone."""
_A_REAL_TRY = 0.55
"""Of the match of the best attempt at the same word."""
_WELL_HEARD = 0.4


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
        unspoken = _unspoken(found, frames.is_speech, sizes, numbers)
        if 0 < len(unspoken) < len(everything):
            found = searched(expected, [word for word in everything if word not in unspoken])
        return _even(_beyond_chance(found, frames, sizes, numbers, doubt), numbers)

    attempts = heard(ANY_PART)
    # Badly read sentences pass for other talk, unless they are insisted on.
    if len({attempt.word for attempt in attempts}) < 0.99 * len(sizes) and frames.is_speech.sum() > 2 * sizes.sum():
        # The clearer the speaker, the better the phones that are gained must match.
        least = np.clip(_best_matches(attempts).mean() - 0.6, 0, 0.25) if attempts else 0
        attempts = max(attempts, heard(THE_WHOLE), key=lambda own: (_best_matches(own) - least).sum())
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


def _unspoken(attempts: Sequence[Attempt], is_speech: np.ndarray, sizes: np.ndarray, sentences: np.ndarray) -> set[int]:
    """The words of sentences, and the long words, that are hardly heard and have only been squeezed in.

    A misread word is hardly heard too, but takes its time. Where most of the speech is other talk, that proves nothing.
    """
    if len(attempts) < 3:
        return set()
    usual_match = np.median([attempt.matches.mean() for attempt in attempts])
    usual_pace = np.median([(attempt.end - attempt.start) / len(attempt.matches) for attempt in attempts])
    is_mostly_talk = sum(is_speech[attempt.start : attempt.end].sum() for attempt in attempts) < 0.5 * is_speech.sum()
    ends, starts = [0, *(attempt.end for attempt in attempts)], [*(a.start for a in attempts), len(is_speech)]
    indices, doubted = range(len(attempts)), set()
    for sentence, group in groupby(indices, lambda index: sentences[attempts[index].word]):
        own = list(group)
        room = is_speech[ends[own[0]] : starts[own[-1] + 1]].sum() / sizes[sentences == sentence].sum()
        if room < _HURRIED * usual_pace and _best_matches([attempts[index] for index in own]).mean() < 0.6:
            doubted.update(own)
    for index, attempt in enumerate(attempts):
        size, match = len(attempt.matches), attempt.matches.mean()
        room = is_speech[ends[index] : starts[index + 1]].sum() / size
        is_squeezed = room < _HURRIED * usual_pace or (attempt.end - attempt.start < 2.3 * size and match < 0.25)
        stands_out = size >= 5 and match < min(0.36, 0.62 * usual_match)
        if stands_out and (is_mostly_talk or (is_squeezed and usual_match > 0.72)):
            doubted.add(index)
    return {attempts[index].word for index in doubted} - {attempts[index].word for index in set(indices) - doubted}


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
        evidence = (min(1, matches.mean() / max(_LEAST_CLARITY, clarity[inside].mean())) - _CHANCE) * np.sqrt(
            len(matches)
        )
        needed = _PLAIN_READING + doubt + 0.25 * np.log(sizes.sum() / len(matches))
        is_whole = len(matches) >= 0.65 * asked
        is_strong = evidence > (min(_FRAGMENT, needed + _AMID_TALK) if is_whole else _FRAGMENT)
        if is_strong:
            strong += run
        if is_strong or (is_whole and evidence > needed):
            plain += run
            speech_in_plain += is_speech[inside].sum()
    return plain if speech_in_plain > (0.35 + doubt) * is_speech.sum() else strong


def _even(attempts: Sequence[Attempt], sentences: np.ndarray) -> list[Attempt]:
    """Without the sentences that are heard far worse than this speaker's others."""
    readings = [list(own) for _, own in groupby(attempts, lambda attempt: sentences[attempt.word])]
    heard = [_best_matches(reading).mean() for reading in readings]
    usual = np.percentile(heard, 75) if heard else 0
    clear = [index for index, match in enumerate(heard) if match >= _FAR_WORSE_AT_AN_END * usual]
    kept = [
        index for index, match in enumerate(heard) if match >= _FAR_WORSE * usual and clear[0] <= index <= clear[-1]
    ]
    return [attempt for index in kept for attempt in readings[index]]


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
