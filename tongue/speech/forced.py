"""Forced alignment: the pronunciation of each word of a phrase, and the frames of each phone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tongue.core.phonetics import VOWELS
from tongue.speech.accents import Pronunciation, Slot
from tongue.speech.acoustics import COLUMN, SILENCE, fit

# Costs, in the natural log of a likelihood.
_ONE_FRAME, _ADDED_VOWEL, _OTHER_PRONUNCIATION, _PAUSE = 2.5, 3.5, 0.5, 1.5
_NOISE_IN_PAUSE = 0.03
"""The likelihood of a frame of speech between words."""
_NEVER = -1e9
_PAUSING, _ADDING = 0, 1
"""The columns of the scores that come before the phones'."""
_VOWEL_COLUMNS = sorted(COLUMN[symbol] for symbol in VOWELS)

Arc = tuple[int, float]
"""A state that can come before, and the cost of coming from it."""


class Segment(NamedTuple):
    """A meant phone in the frames from `start` up to `end`. From there up to `added_end`, a vowel was added."""

    slot: Slot
    start: int
    end: int
    added_end: int


Segments = tuple[Segment, ...]
"""Those of one word."""


@dataclass
class _Graph:
    columns: list[int]
    arcs: list[list[Arc]]
    owners: list[tuple[int, int, Slot] | None]
    """The word, the phone's number in it and the phone that each state belongs to; None for a pause."""
    phones: dict[tuple[str, ...], int]
    """The column of each set of accepted symbols."""

    def add(self, column: int, arcs: list[Arc], owner: tuple[int, int, Slot] | None, *, lasts: bool) -> int:
        state = len(self.columns)
        self.columns.append(column)
        self.arcs.append([(state, 0.0), *arcs] if lasts else arcs)
        self.owners.append(owner)
        return state

    def add_word(self, number: int, slots: Pronunciation, arcs: list[Arc]) -> list[Arc]:
        """A phone lasts two frames or more, or one at a cost. An added vowel lasts three or more."""
        for index, slot in enumerate(slots):
            owner, column = (number, index, slot), self.phones.setdefault(slot.accepted, len(self.phones) + 2)
            first = self.add(column, arcs, owner, lasts=False)
            rest = self.add(column, [(first, 0.0)], owner, lasts=True)
            arcs = [(rest, 0.0), (first, 0.0 if slot.optional else _ONE_FRAME)]
            if can_add_vowel(slots, index):
                added = self.add(_ADDING, [(rest, _ADDED_VOWEL)], owner, lasts=False)
                added = self.add(_ADDING, [(added, 0.0)], owner, lasts=False)
                arcs.append((self.add(_ADDING, [(added, 0.0)], owner, lasts=True), 0.0))
        return arcs


def can_add_vowel(slots: Pronunciation, index: int) -> bool:
    """Whether this phone is a consonant that no vowel follows in its word."""
    return VOWELS.isdisjoint(slot.symbol for slot in slots[index : index + 2])


def force(probabilities: np.ndarray, words: Sequence[Sequence[Pronunciation]], offset: int = 0) -> list[Segments]:
    """Each word's segments, or nothing if there are fewer frames than phones.

    `probabilities` is (frames, 42), from frame `offset` on. `words` gives the pronunciations to choose from.
    """
    if len(probabilities) < sum(min(map(len, pronunciations)) for pronunciations in words):
        return []
    graph = _Graph([], [], [], {})
    arcs: list[Arc] = [(graph.add(_PAUSING, [], None, lasts=True), 0.0)]
    for number, pronunciations in enumerate(words):
        ends = []
        for rank, slots in enumerate(pronunciations):
            extra = _OTHER_PRONUNCIATION if rank else 0.0
            ends += graph.add_word(number, slots, [(state, cost + extra) for state, cost in arcs])
        pause = _PAUSE if number + 1 < len(words) else 0.0
        arcs = [*ends, (graph.add(_PAUSING, [(state, cost + pause) for state, cost in ends], None, lasts=True), 0.0)]
    pausing = np.log(probabilities[:, SILENCE] + _NOISE_IN_PAUSE)
    adding = np.log(probabilities[:, _VOWEL_COLUMNS].sum(axis=1) + 1e-3) - 0.3
    scores = np.column_stack([pausing, adding, fit(probabilities, list(graph.phones))])
    return _segments(graph, _viterbi(scores[:, graph.columns], graph.arcs, arcs), len(words), offset)


def _viterbi(scores: np.ndarray, arcs: list[list[Arc]], final: list[Arc]) -> np.ndarray:
    """The state at each frame on the best path that sets out from state 0."""
    width = max(map(len, arcs))
    table = np.array([own + [(0, -_NEVER)] * (width - len(own)) for own in arcs])
    sources, costs = table[..., 0].T.astype(int).copy(), table[..., 1].T.copy()
    best = np.full((len(scores) + 1, len(arcs)), _NEVER)
    best[0, 0] = 0
    for t, frame in enumerate(scores):
        best[t + 1] = (best[t].take(sources) - costs).max(axis=0) + frame
    path = np.zeros(len(scores), int)
    for t in reversed(range(len(scores))):
        path[t] = max(final, key=lambda arc, row=best[t + 1]: row[arc[0]] - arc[1])[0]  # type: ignore[misc]
        final = arcs[path[t]]
    return path


def _segments(graph: _Graph, path: np.ndarray, count: int, offset: int) -> list[Segments]:
    words: list[dict[int, Segment]] = [{} for _ in range(count)]
    starts = np.flatnonzero(np.diff(path, prepend=-1)).tolist()
    for start, end in zip(starts, [*starts[1:], len(path)], strict=True):
        if owner := graph.owners[path[start]]:
            number, index, slot = owner
            so_far = words[number].get(index, Segment(slot, offset + start, 0, 0))
            own_end = so_far.end if graph.columns[path[start]] == _ADDING else offset + end
            words[number][index] = Segment(slot, so_far.start, own_end, offset + end)
    return [tuple(segments.values()) for segments in words]
