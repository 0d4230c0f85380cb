"""The best path of a text through a recording, allowing other talk, skipped words and fresh attempts.

Each word is a chain of states, two for each phone. Before each word, and after the last, is a node with a silence state
and a filler state that takes any speech at a price. Scores and costs are natural logs of likelihoods.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tongue.speech.accents import Pronunciation
from tongue.speech.acoustics import SILENCE, fit
from tongue.speech.phones import counterparts

_NOISE_IN_SILENCE, _PAUSE = 2.6, 0.08
"""For each frame: of speech taken for silence, and of a pause inside a sentence."""
_TALK_IN_SENTENCE, _TALK_BETWEEN, _STOP_IN_SENTENCE = 14.0, 4.0, 45.0
_SKIPPED_WORD = 3.0
"""Besides its phones: a small word is more often swallowed than skipped."""
_AGAIN, _AGAIN_PER_WORD = 10.0, 1.5
_STATES = 2
"""For each phone, which so lasts two frames or more."""
_NEVER = -1e9
_SILENT, _TALKING, _WORD_ENDED = range(3)


@dataclass(frozen=True)
class Expectation:
    """How much of the text a recording is taken to hold, as costs."""

    filler: float
    """Of a frame of other talk. Under about 1.5 it is cheaper than a word that fits by chance."""
    skipped_phone: float
    skipped_sentences: float
    unread_end: float
    """Of starting late in the text, or of stopping early."""


ANY_PART = Expectation(1.3, 5.0, 60.0, 3.0)
THE_WHOLE = Expectation(1.3, 8.0, 400.0, 400.0)
SOMETHING = Expectation(2.2, 5.0, 60.0, 3.0)
A_DRILL = Expectation(2.2, 8.0, 400.0, 400.0)


@dataclass(frozen=True)
class Attempt:
    """One saying of one word, in the frames from `start` up to `end`."""

    word: int
    start: int
    end: int
    matches: np.ndarray
    """For each phone, how well it was heard, from 0 to 1."""


@dataclass(frozen=True)
class _Trellis:
    """By frame, the choices that led to each state and node."""

    stepped: np.ndarray
    """Whether a phone's state was entered here, eight states to a byte."""
    sources: np.ndarray
    """The node from which each node was reached."""
    kinds: np.ndarray
    """What was best at each node, a frame earlier."""
    held: np.ndarray
    """Whether the filler went on."""
    ends: np.ndarray
    """(3, nodes): the scores after the last frame."""

    def was_entered(self, frame: int, state: int) -> bool:
        return bool(self.stepped[frame, state // 8] >> state % 8 & 1)


def search(
    probabilities: np.ndarray, words: Sequence[Sequence[Pronunciation]], sentences: Sequence[int], expected: Expectation
) -> list[Attempt]:
    """Every attempt on the best path, in order of time. `probabilities` is (frames, 42)."""
    chains = [_chain(pronunciations) for pronunciations in words]
    phones = sorted({accepted for chain in chains for accepted in chain})
    columns = np.array([phones.index(accepted) for chain in chains for accepted in chain]).repeat(_STATES)
    bounds = _STATES * np.cumsum([0, *map(len, chains)])
    between = np.diff(sentences, prepend=-1, append=-1) != 0

    near_speech = np.convolve(probabilities[:, SILENCE] < 0.9, np.ones(7))[3:-3] > 0
    frames = np.flatnonzero(near_speech | (np.arange(len(probabilities)) % 10 == 0))  # long silences are shortened
    scores = fit(probabilities[frames], phones)
    trellis = _forward(
        scores, probabilities[frames, SILENCE], np.diff(frames, prepend=-1), columns, bounds, between, expected
    )

    unread = np.minimum(
        expected.skipped_phone / _STATES * (bounds[-1] - bounds),
        expected.unread_end + np.where(between, 0, _STOP_IN_SENTENCE),
    )
    node = int((trellis.ends.max(axis=0) - unread).argmax())
    kind, t = int(trellis.ends[:, node].argmax()), len(frames) - 1
    attempts = []
    while t >= 0:
        if kind == _TALKING:
            while t and trellis.held[t, node]:
                t -= 1
        elif kind == _WORD_ENDED:
            node -= 1
            last, matches = t, []
            for first in reversed(range(bounds[node], bounds[node + 1], _STATES)):
                end = t
                for state in reversed(range(first, first + _STATES)):
                    while not trellis.was_entered(t, state):
                        t -= 1
                    t -= 1
                matches.append(np.exp(scores[t + 1 : end + 1, columns[first]]).mean())
            t += 1
            attempts.append(Attempt(node, int(frames[t]), int(frames[last]) + 1, np.array(matches[::-1])))
        node = int(trellis.sources[t, node])
        kind, t = int(trellis.kinds[t, node]), t - 1
    return attempts[::-1]


def _chain(pronunciations: Sequence[Pronunciation]) -> list[tuple[str, ...]]:
    """What is accepted for each phone of the shortest pronunciation, in any pronunciation."""
    shortest = min(pronunciations, key=len)
    chain = [slot.accepted for slot in shortest]
    for other in pronunciations:
        pairs = counterparts([slot.symbol for slot in shortest], [slot.symbol for slot in other])
        before = 0
        for index, slot in enumerate(other):  # a phone that the shortest lacks goes with the one before it
            before = next((own for own, paired in pairs.items() if paired == index), before)
            chain[before] += slot.accepted
    for index, slot in enumerate(shortest):
        if slot.optional and len(chain) > 1:
            chain[index] += shortest[index - 1 if index else 1].accepted
    return [tuple(dict.fromkeys(accepted)) for accepted in chain]


def _forward(
    scores: np.ndarray,
    silence: np.ndarray,
    elapsed: np.ndarray,
    columns: np.ndarray,
    bounds: np.ndarray,
    between: np.ndarray,
    expected: Expectation,
) -> _Trellis:
    """`bounds` are the first state of each word and the number of states; `between` marks nodes between sentences.

    `elapsed` is the number of frames that each row of `scores` stands for.
    """
    nodes, firsts, lasts = np.arange(len(bounds)), bounds[:-1], bounds[1:] - 1
    silent, filler = np.log(silence + np.exp(-_NOISE_IN_SILENCE)), np.log(silence + np.exp(-expected.filler))
    talk, pause = np.where(between, _TALK_BETWEEN, _TALK_IN_SENTENCE), np.where(between, 0, _PAUSE)
    skip, again, leap = (
        expected.skipped_phone / _STATES * bounds + _SKIPPED_WORD * nodes,
        _AGAIN_PER_WORD * nodes,
        np.where(between, 0, _NEVER),
    )

    stepped = np.zeros((len(scores), -(-len(columns) // 8)), np.uint8)
    sources, kinds, held = (np.zeros((len(scores), len(nodes)), dtype) for dtype in (np.int16, np.int8, bool))
    states, entering = np.full((2, len(columns)), _NEVER)
    ends = np.full((3, len(nodes)), _NEVER)
    ends[_SILENT, :-1] = leap[:-1] - expected.unread_end
    ends[_SILENT, 0] = 0
    for t, frame in enumerate(scores):
        here = ends.max(axis=0)
        kinds[t] = ends.argmax(axis=0)
        back, origin = _running_best((here - again)[::-1], nodes)
        reach, sources[t] = here.copy(), nodes
        for value, source in (
            _running_best(here + skip, nodes, -skip),
            _running_best(here + leap, nodes, leap - expected.skipped_sentences),
            (back[::-1] + again - _AGAIN, nodes[-1] - origin[::-1]),
        ):
            better = value > reach + 1e-6
            reach[better], sources[t, better] = value[better], source[better]
        entering[1:] = states[:-1]
        entering[firsts] = reach[:-1]
        stepped[t] = np.packbits(entering >= states, bitorder="little")
        states = np.maximum(states, entering) + frame[columns]
        held[t] = ends[_TALKING] >= reach - talk
        ends[_TALKING] = np.maximum(ends[_TALKING], reach - talk) + filler[t]
        ends[_SILENT] = reach + silent[t] - pause * elapsed[t]
        ends[_WORD_ENDED, 1:] = states[lasts]
    return _Trellis(stepped, sources, kinds, held, ends)


def _running_best(values: np.ndarray, nodes: np.ndarray, plus: np.ndarray | float = 0) -> tuple[np.ndarray, np.ndarray]:
    """The greatest of `values` up to each place, and where it is."""
    best = np.maximum.accumulate(values)
    return best + plus, np.maximum.accumulate(nodes * (values >= best))
