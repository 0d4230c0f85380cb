"""Tell words that were said, however badly, from words that the search has fitted to other speech by chance.

A match is from 0 to 1, and a pace is in frames for each phone. The limits were set on the training speakers' passages,
with sentences left out, added and exchanged.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from tongue.speech.acoustics import Frames
from tongue.speech.search import Attempt

_CHANCE = 0.44
"""How well a text matches speech that has nothing to do with it, as a share of how well its own phones would."""
_PLAIN_READING, _AMID_TALK, _FRAGMENT = 0.2, 0.75, 1.75
"""The evidence that a run needs: its match above chance, times the root of its number of phones. It needs more amid
much other talk, and most if it is a fragment of a sentence."""
_LEAST_CLARITY = 0.8
_MOST_OF_A_SENTENCE, _MUCH_OF_THE_SPEECH = 0.65, 0.35
_FAR_WORSE, _FAR_WORSE_AT_AN_END = 0.35, 0.52
"""A sentence that matches less than this share of what the speaker's others do was not read."""
_HURRIED = 0.55
"""Of the frames that this speaker usually gives a phone."""
_LONG_WORD, _TIGHTEST_PACE = 5, 2.3
_UNHEARD, _HARDLY_HEARD, _HALF_HEARD, _CLEAR_SPEAKER, _NATIVE_LIKE = 0.25, 0.36, 0.6, 0.72, 0.9
"""Matches."""


def squeezed_in(
    attempts: Sequence[Attempt], is_speech: np.ndarray, sizes: np.ndarray, sentences: np.ndarray
) -> set[int]:
    """The words of sentences, and the long words, that are hardly heard and have only been squeezed in.

    A misread word is hardly heard too, but takes its time. Where most of the speech is other talk, that proves nothing.
    """
    if len(attempts) < 3:
        return set()
    usual_match = np.median([attempt.matches.mean() for attempt in attempts])
    usual_pace = np.median([(attempt.end - attempt.start) / len(attempt.matches) for attempt in attempts])
    amid_talk = is_mostly_talk(attempts, is_speech)
    ends, starts = [0, *(attempt.end for attempt in attempts)], [*(a.start for a in attempts), len(is_speech)]
    indices, doubted = range(len(attempts)), set()
    for sentence, group in groupby(indices, lambda index: sentences[attempts[index].word]):
        own = list(group)
        room = is_speech[ends[own[0]] : starts[own[-1] + 1]].sum() / sizes[sentences == sentence].sum()
        if room < _HURRIED * usual_pace and best_matches([attempts[index] for index in own]).mean() < _HALF_HEARD:
            doubted.update(own)
    for index, attempt in enumerate(attempts):
        size, match = len(attempt.matches), attempt.matches.mean()
        room = is_speech[ends[index] : starts[index + 1]].sum() / size
        is_squeezed = room < _HURRIED * usual_pace or (
            attempt.end - attempt.start < _TIGHTEST_PACE * size and match < _UNHEARD
        )
        stands_out = size >= _LONG_WORD and match < min(_HARDLY_HEARD, 0.62 * usual_match)
        is_absent = attempt.end - attempt.start < _TIGHTEST_PACE * size and match < _UNHEARD / 2
        if stands_out and (amid_talk or (is_squeezed and usual_match > _CLEAR_SPEAKER)):
            doubted.add(index)
        if is_absent and usual_match > _NATIVE_LIKE:
            doubted.add(index)
    return {attempts[index].word for index in doubted} - {attempts[index].word for index in set(indices) - doubted}


def is_mostly_talk(attempts: Sequence[Attempt], is_speech: np.ndarray) -> bool:
    return bool(sum(is_speech[attempt.start : attempt.end].sum() for attempt in attempts) < 0.5 * is_speech.sum())


def _runs(attempts: Sequence[Attempt]) -> list[list[Attempt]]:
    """Attempts that follow one another through the text, give or take a few words."""
    runs: list[list[Attempt]] = []
    for attempt in attempts:
        if not runs or abs(attempt.word - runs[-1][-1].word) > 3:
            runs.append([])
        runs[-1].append(attempt)
    return runs


def best_matches(attempts: Sequence[Attempt]) -> np.ndarray:
    """For the phones of each word, at its best attempt."""
    best = {attempt.word: attempt.matches for attempt in sorted(attempts, key=lambda attempt: attempt.matches.sum())}
    return np.concatenate([[], *best.values()])


def beyond_chance(
    attempts: Sequence[Attempt], frames: Frames, sizes: np.ndarray, sentences: np.ndarray, doubt: float
) -> list[Attempt]:
    """Without the runs that chance explains. The more of the text is left, the more chances there were."""
    is_speech, clarity = frames.is_speech, frames.probabilities.max(axis=1)
    strong, plain, speech_in_plain = [], [], 0
    for run in _runs(attempts):
        matches, own = best_matches(run), sentences[[attempt.word for attempt in run]]
        asked = sizes[(sentences >= own.min()) & (sentences <= own.max())].sum()
        inside = np.concatenate([np.arange(attempt.start, attempt.end) for attempt in run])
        share = min(1, matches.mean() / max(_LEAST_CLARITY, clarity[inside].mean()))
        evidence = (share - _CHANCE) * np.sqrt(len(matches))
        needed = _PLAIN_READING + doubt + 0.25 * np.log(sizes.sum() / len(matches))
        is_whole = len(matches) >= _MOST_OF_A_SENTENCE * asked
        is_strong = evidence > (min(_FRAGMENT, needed + _AMID_TALK) if is_whole else _FRAGMENT)
        if is_strong:
            strong += run
        if is_strong or (is_whole and evidence > needed):
            plain += run
            speech_in_plain += is_speech[inside].sum()
    return plain if speech_in_plain > (_MUCH_OF_THE_SPEECH + doubt) * is_speech.sum() else strong


def like_the_rest(attempts: Sequence[Attempt], sentences: np.ndarray) -> list[Attempt]:
    """Without the sentences that are heard far worse than this speaker's others."""
    readings = [list(own) for _, own in groupby(attempts, lambda attempt: sentences[attempt.word])]
    heard = [best_matches(reading).mean() for reading in readings]
    usual = np.percentile(heard, 75) if heard else 0
    clear = [index for index, match in enumerate(heard) if match >= _FAR_WORSE_AT_AN_END * usual]
    kept = [
        index for index, match in enumerate(heard) if match >= _FAR_WORSE * usual and clear[0] <= index <= clear[-1]
    ]
    return [attempt for index in kept for attempt in readings[index]]
