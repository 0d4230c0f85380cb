"""The Viterbi search: the best path of a text through a recording, with the frames of every phone.

Each pronunciation of a word is a chain of states, two for each phone. Before each word, and after the last, is a node
with a silence state and a filler state, which is a loop of all phones. From a node the path may jump forward or back,
so words can be skipped or said again. Scores and costs are natural logs of likelihoods.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from tongue.core.phonetics import VOWELS
from tongue.speech.accents import Pronunciation, Slot
from tongue.speech.acoustics import ADDED, CLASSES, COLUMN, SILENCE
from tongue.speech.phones import CONFUSED

MARGIN = 3
"""Frames by which a word may pass the times that it is given."""

_NEVER = -1e9
_ONE_FRAME = 2.5
"""The cost of a phone that lasts a single frame, unless natives often leave it out."""
_SAME_KIND, _ANY_OTHER = 0.02, 0.004
"""The likelihood of another vowel for a vowel or consonant for a consonant, and of anything else. A wrong phone costs
little, so that it keeps its place."""
_ADDED_VOWELS = [COLUMN[symbol] for symbol in "AX AH OW AO UW UH IY IH".split()]
_SILENT, _FILLER, _WORD_ENDED = range(3)


@dataclass(frozen=True)
class Costs:
    """Of departing from the text."""

    filler: float = 2.5
    """For each frame of other talk."""
    interruption: float = 10.0
    """For starting such talk."""
    skipped_phone: float = 8.0
    jump: float = 56.0
    """The most that a skip costs, however far it goes, if one of its ends is at a break. It is a third as much if both
    are, and five thirds if neither is."""
    repeat: float = 8.0
    """For going back, besides 1 for each word up to `jump`."""
    unread: float = 8.0
    """For starting after the first word, and for stopping before the last, at a break. Elsewhere each is a jump."""
    hesitation: float = 0.4
    """For each frame of silence inside a word, as a child or a weak reader leaves between syllables."""
    confusion: float = 2.5
    """For each frame of a phone that learners often say for the one meant."""
    added_vowel: float = 1.0
    """For each frame of a vowel after a consonant that no vowel follows, unless it is recognised as added."""


class Segment(NamedTuple):
    """A phone that is meant, in the frames from `start` up to `end`. These include any vowel that was added to it."""

    slot: Slot
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Saying:
    """One word of the text, once."""

    word: int
    segments: tuple[Segment, ...]
    matches: np.ndarray
    """For each phone, its frames' mean log likelihood under it, less that under the likeliest class: 0 at best."""

    @property
    def start(self) -> int:
        return self.segments[0].start

    @property
    def end(self) -> int:
        return self.segments[-1].end


def can_add_vowel(slots: Pronunciation, index: int) -> bool:
    """Whether this phone is a consonant that no vowel follows in its word."""
    return VOWELS.isdisjoint(slot.symbol for slot in slots[index : index + 2])


def _after_first_frame(slots: Pronunciation, index: int, costs: Costs) -> tuple[tuple[str, ...], float]:
    """What is accepted in the rest of a phone, and the cost of silence there."""
    accepted = (*slots[index].accepted, ADDED) if can_add_vowel(slots, index) else slots[index].accepted
    return accepted, 0 if slots[index].may_pause else costs.hesitation if index + 1 < len(slots) else np.inf


@cache
def _likelihoods(accepted: tuple[str, ...], silence_cost: float, costs: Costs) -> np.ndarray:
    """(classes,): of each class, in a state that accepts these."""
    is_vowel = np.isin(CLASSES, [*VOWELS, *"aiueo", ADDED])
    weights = np.where(is_vowel == is_vowel[COLUMN[accepted[0]]], _SAME_KIND, _ANY_OTHER).astype(np.float32)
    weights[SILENCE] = max(_ANY_OTHER, np.exp(-silence_cost))
    confused = [COLUMN[symbol] for symbol in CONFUSED.get(accepted[0], ())]
    weights[confused] = np.maximum(weights[confused], np.exp(-costs.confusion))
    if ADDED in accepted:
        weights[_ADDED_VOWELS] = np.maximum(weights[_ADDED_VOWELS], np.exp(-costs.added_vowel))
    weights[[COLUMN[symbol] for symbol in accepted]] = 1
    return weights


class _Graph:
    """The states of every pronunciation of every word, end to end."""

    def __init__(self, words: Sequence[Sequence[Pronunciation]], costs: Costs) -> None:
        self.chains = [slots for pronunciations in words for slots in pronunciations]
        self.word_of_chain = np.repeat(np.arange(len(words)), [len(pronunciations) for pronunciations in words])
        self.first_chains = np.searchsorted(self.word_of_chain, np.arange(len(words)))
        self.bounds = np.cumsum([0, *map(len, self.chains)])
        """The first phone of each chain, and the number of phones."""
        self.phones_before = np.cumsum([0, *(min(map(len, pronunciations)) for pronunciations in words)])
        """For each node."""
        self.slots = [slot for slots in self.chains for slot in slots]
        self.one_frame = np.array([0 if slot.optional else _ONE_FRAME for slot in self.slots], np.float32)
        accepted = [(slot.accepted, np.inf) for slot in self.slots] + [
            _after_first_frame(slots, index, costs) for slots in self.chains for index in range(len(slots))
        ]
        kinds = {own: column for column, own in enumerate(dict.fromkeys(accepted))}
        self.likelihoods = np.column_stack([_likelihoods(*own, costs) for own in kinds])
        self.columns = np.array([kinds[own] for own in accepted]).reshape(2, -1)
        """(2, phones): the column of `likelihoods` for each phone's first frame, and for its others."""


@dataclass(frozen=True, eq=False)
class _Trellis:
    """By frame, the choices that led to each state and node."""

    phone_choices: np.ndarray
    """(frames, 2, phones / 8) bits: whether a phone's second state was entered here, and whether the phone would best
    end here after a single frame."""
    best_chains: np.ndarray
    """Bits: whether each pronunciation is the best of its word to end here."""
    sources: np.ndarray
    """The node from which each node was reached."""
    kinds: np.ndarray
    """What was best at each node, a frame earlier."""
    held: np.ndarray
    """Whether the filler went on."""
    ends: np.ndarray
    """(3, nodes): the scores after the last frame."""


def search(
    probabilities: np.ndarray,
    words: Sequence[Sequence[Pronunciation]],
    costs: Costs = Costs(),
    breaks: np.ndarray | bool = True,
) -> list[Saying]:
    """Every saying on the best path, in order of time. `probabilities` is (frames, classes).

    `breaks` says whether a reading may well start or stop before each word, and after the last.
    """
    graph = _Graph(words, costs)
    relative = (probabilities / probabilities.max(axis=1, keepdims=True)).astype(np.float32)
    scores = np.log(relative @ graph.likelihoods)
    most_unread = np.where(breaks, costs.unread, costs.jump)
    jump = np.where(breaks, costs.jump / 6, costs.jump * 5 / 6)  # for each of its two ends
    trellis = _forward(graph, scores, relative[:, SILENCE], costs, most_unread, jump)

    unread = np.minimum(costs.skipped_phone * (graph.phones_before[-1] - graph.phones_before), most_unread)
    node = int((trellis.ends.max(axis=0) - unread).argmax())
    kind, t = int(trellis.ends[:, node].argmax()), len(scores) - 1
    sayings, is_silent = [], relative[:, SILENCE] == 1
    while t >= 0:
        if kind == _FILLER:
            while t and trellis.held[t, node]:
                t -= 1
        elif kind == _WORD_ENDED:
            node -= 1
            sayings.append(_trace_word(graph, trellis, scores, is_silent, node, t))
            t = sayings[-1].start
        node = int(trellis.sources[t, node])
        kind, t = int(trellis.kinds[t, node]), t - 1
    return sayings[::-1]


def force(probabilities: np.ndarray, words: Sequence[Sequence[Pronunciation]], costs: Costs = Costs()) -> list[Saying]:
    """Forced alignment: one saying for each word, or none if the frames are too few."""
    forced = replace(costs, skipped_phone=1e3, jump=np.inf, unread=1e6)
    sayings = search(probabilities, words, forced) if len(probabilities) else []
    return sayings if len(sayings) == len(words) else []


def force_word(probabilities: np.ndarray, choices: Sequence[Pronunciation], start: int, end: int) -> list[Segment]:
    """The phones of a word that lies from about frame `start` up to `end`; none if the frames are too few."""
    first = max(0, start - MARGIN)
    window = probabilities[first : end + MARGIN].copy()
    margins = np.r_[: min(start - first, len(window)), end - first : len(window)]
    window[margins, SILENCE] = window[margins].max(axis=1)  # so that the neighbours' phones can be left out for nothing
    segments = (segment for saying in force(window, [choices]) for segment in saying.segments)
    return [Segment(slot, first + begins, first + ends) for slot, begins, ends in segments]


def _bit(packed: np.ndarray, index: int) -> bool:
    return bool(packed[index // 8] >> index % 8 & 1)


def _trace_word(
    graph: _Graph, trellis: _Trellis, scores: np.ndarray, is_silent: np.ndarray, word: int, t: int
) -> Saying:
    """The saying of a word whose last frame is `t`."""
    chain = int(graph.first_chains[word])
    while not _bit(trellis.best_chains[t], chain):
        chain += 1
    segments, matches = [], []
    for phone in reversed(range(graph.bounds[chain], graph.bounds[chain + 1])):
        end = t + 1
        if not _bit(trellis.phone_choices[t, 1], phone):
            while not _bit(trellis.phone_choices[t, 0], phone):
                t -= 1
            t -= 1
        allows_silence = graph.likelihoods[SILENCE, graph.columns[1, phone]] > 2 * _ANY_OTHER
        while allows_silence and end > t + 1 and is_silent[end - 1]:
            end -= 1
        segments.append(Segment(graph.slots[phone], t, end))
        first, others = graph.columns[:, phone]
        matches.append((scores[t, first] + scores[t + 1 : end, others].sum()) / (end - t))
        t -= 1
    return Saying(word, tuple(segments[::-1]), np.array(matches[::-1]))


def _forward(
    graph: _Graph, scores: np.ndarray, silence: np.ndarray, costs: Costs, most_unread: np.ndarray, jump: np.ndarray
) -> _Trellis:
    """`scores` is (frames, kinds of state), and `silence` the likelihood of silence in each frame."""
    count, nodes = len(graph.slots), np.arange(len(graph.phones_before))
    firsts, lasts = graph.bounds[:-1], graph.bounds[1:] - 1
    silent, filler = np.log(silence + _SAME_KIND), np.log(silence + np.exp(-costs.filler))
    skipped = costs.skipped_phone * graph.phones_before

    phone_choices = np.zeros((len(scores), 2, -(-count // 8)), np.uint8)
    best_chains = np.zeros((len(scores), -(-len(firsts) // 8)), np.uint8)
    sources, kinds, held = (np.zeros((len(scores), len(nodes)), dtype) for dtype in (np.int16, np.int8, bool))
    states, arriving, choices = np.full((2, count), _NEVER), np.full((2, count), _NEVER), np.zeros((2, count), bool)
    leaving, ends = np.full(count, _NEVER), np.full((3, len(nodes)), _NEVER)
    ends[_SILENT] = -np.minimum(skipped, most_unread)
    for t, frame in enumerate(scores):
        kinds[t] = ends.argmax(axis=0)
        reach, sources[t] = _jumps(ends.max(axis=0), nodes, skipped, jump, costs)
        arriving[0, 1:] = leaving[:-1]
        arriving[0, firsts] = reach[graph.word_of_chain]
        np.greater(states[0], states[1], out=choices[0])
        np.maximum(states[0], states[1], out=arriving[1])
        states = arriving + frame.take(graph.columns)
        hurried = states[0] - graph.one_frame
        np.greater(hurried, states[1], out=choices[1])
        leaving = np.maximum(hurried, states[1])
        phone_choices[t] = np.packbits(choices, axis=1, bitorder="little")

        finished = leaving[lasts]
        ends[_WORD_ENDED, 1:] = best = np.maximum.reduceat(finished, graph.first_chains)
        best_chains[t] = np.packbits(finished == best[graph.word_of_chain], bitorder="little")
        interrupting = reach - costs.interruption
        held[t] = ends[_FILLER] >= interrupting
        ends[_FILLER] = np.maximum(ends[_FILLER], interrupting) + filler[t]
        ends[_SILENT] = reach + silent[t]
    return _Trellis(phone_choices, best_chains, sources, kinds, held, ends)


def _jumps(
    here: np.ndarray, nodes: np.ndarray, skipped: np.ndarray, jump: np.ndarray, costs: Costs
) -> tuple[np.ndarray, np.ndarray]:
    """The best score with which each node can be reached from the scores `here`, and the node that it comes from."""
    if costs.jump == np.inf:
        return here, nodes
    forward, forward_from = _running_best(here + skipped, nodes)
    back, back_from = _running_best((here - nodes)[::-1], nodes)
    reach, source = here.copy(), nodes.copy()
    for value, origin in (
        (forward - skipped, forward_from),
        (back[::-1] + nodes - costs.repeat, nodes[-1] - back_from[::-1]),
        ((here - jump).max() - jump, (here - jump).argmax()),
    ):
        better = value > reach + 1e-6
        np.copyto(reach, value, where=better)
        np.copyto(source, origin, where=better)
    return reach, source


def _running_best(values: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The greatest of `values` up to each place, and where it is."""
    best = np.maximum.accumulate(values)
    return best, np.maximum.accumulate(nodes * (values >= best))
