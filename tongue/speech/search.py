"""The best path of a text through heard letters, allowing other talk, skipped words and fresh attempts.

Each word is a chain of CTC states. Before each word, and after the last, stand a silence state and a filler state
that takes any speech at a price. Scores are log probabilities relative to each frame's likeliest letter.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tongue.speech.wav2vec2 import ALPHABET, GAP

_WRONG_LETTER, _LIKE_LETTER, _EXTRA_LETTER = 4.0, 2.2, 2.4
_FILLER = 1.3
_TALK_IN_SENTENCE, _TALK_BETWEEN = 5.0, 2.0
_PAUSE = 0.04
_SKIP_LETTER, _SKIP_SENTENCES = 1.6, 12.0
_AGAIN, _AGAIN_PER_WORD = 3.0, 0.05
_ALIKE = ("aeiouy", "rlw", "mn", "ckqgx", "szc", "td", "pb", "fv", "jg")
_NEVER = -1e9


@dataclass(frozen=True)
class Attempt:
    """One saying of one word."""

    word: int
    onsets: np.ndarray
    """The frame of each letter."""
    last: int
    match: float
    """From 0, no letter heard, to 1, all heard and nothing else."""


def search(heard: np.ndarray, spellings: Sequence[str], sentences: Sequence[int]) -> list[Attempt]:
    """Every attempt on the best path, in order of time. `heard` is (frames, letters) from `listen`."""
    scores, frames = _scores(heard)
    sizes = np.array([2 * len(word) - 1 for word in spellings])
    firsts = np.cumsum(sizes) - sizes
    lasts = firsts + sizes - 1
    labels = np.array([ALPHABET.index(char) for word in spellings for char in "_".join(word)])
    no_hop = np.where((labels != 0) & (labels != np.roll(labels, 2)), 0, _NEVER)
    count = len(spellings)
    between = np.diff(sentences, prepend=-1, append=-1) != 0
    talk, pause = np.where(between, _TALK_BETWEEN, _TALK_IN_SENTENCE), np.where(between, 0, _PAUSE)
    skip = np.concatenate([[0], np.cumsum(_SKIP_LETTER * (sizes + 2) / 2)])
    again, leap = _AGAIN_PER_WORD * np.arange(count + 1), np.where(between, 0, _NEVER)
    nodes = np.arange(count + 1)

    moves = np.zeros((len(scores), len(labels)), np.int8)
    sources = np.zeros((len(scores), count + 1), np.int16)
    kinds = np.zeros((len(scores), count + 1), np.int8)
    held = np.zeros((len(scores), count + 1), bool)
    state = np.full(len(labels) + 2, _NEVER)
    ends = np.full((3, count + 1), _NEVER)  # at each node: silence, filler, the end of the word before it
    ends[0, 0] = 0
    for t, frame in enumerate(scores):
        here = ends.max(axis=0)
        kinds[t] = ends.argmax(axis=0)
        back, origin = _running_best((here - again)[::-1], nodes)
        reach, sources[t] = here.copy(), nodes
        for value, source in (
            _running_best(here + skip, nodes, -skip),
            _running_best(here + leap, nodes, leap - _SKIP_SENTENCES),
            (back[::-1] + again - _AGAIN, count - origin[::-1]),
        ):
            better = value > reach + 1e-6
            reach[better], sources[t, better] = value[better], source[better]
        stay, step, hop = state[2:], state[1:-1].copy(), state[:-2] + no_hop
        step[firsts], hop[firsts] = reach[:-1], _NEVER
        best = np.maximum(np.maximum(stay, step), hop)
        moves[t] = (best > stay) * (1 + (best > step))
        state[2:] = best + frame[labels]
        held[t] = ends[1] >= reach - talk
        ends[1] = np.maximum(ends[1], reach - talk) + frame[-1]
        ends[0] = reach + frame[GAP] - pause
        ends[2, 1:] = state[2:][lasts]

    node = int((ends.max(axis=0) - np.minimum(skip[-1] - skip, _SKIP_SENTENCES - 0.5 * leap.clip(-10))).argmax())
    kind, t = int(ends[:, node].argmax()), len(scores) - 1
    attempts = []
    while t >= 0:
        if kind == 1:
            while t and held[t, node]:
                t -= 1
        elif kind == 2:
            node -= 1
            at, last, onsets, fit = lasts[node], t, np.zeros(sizes[node], int), np.full(sizes[node], -np.inf)
            extra = 0.0
            while at >= firsts[node]:
                place = at - firsts[node]
                onsets[place], fit[place] = frames[t], max(fit[place], scores[t, labels[at]])
                extra += scores[t, 0] * (place % 2)
                at, t = at - moves[t, at], t - 1
            t += 1
            match = 1 + (fit[::2].sum() + extra / 2) / (_WRONG_LETTER * len(fit[::2]))
            attempts.append(Attempt(node, onsets[::2], int(frames[last]), max(0.0, float(match))))
        node = int(sources[t, node])
        kind, t = int(kinds[t, node]), t - 1
    return attempts[::-1]


def _scores(heard: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each state's score by frame, with the filler's last, and the frames kept: long silences are shortened."""
    relative = heard - heard.max(axis=1, keepdims=True)
    scores = np.maximum(relative, -_WRONG_LETTER)
    for group in _ALIKE:
        columns = [ALPHABET.index(char) for char in group]
        scores[:, columns] = np.maximum(scores[:, columns], relative[:, columns].max(1, keepdims=True) - _LIKE_LETTER)
    quiet = relative[:, [0, GAP]].max(axis=1)
    fresh = np.diff(heard.argmax(axis=1), prepend=-1) != 0  # a letter held over several frames is paid for once
    scores[:, 0] = np.maximum(
        np.maximum(relative[:, 0], relative[:, GAP] - 1.2), -_EXTRA_LETTER * np.where(fresh, 1, 0.3)
    )
    scores[:, GAP] = np.maximum(quiet, -_EXTRA_LETTER * np.where(fresh, 1, 0.3))
    filler = np.maximum(quiet, -_FILLER * np.where(fresh, 1, 0.3))
    near_speech = np.convolve(relative[:, GAP + 1 :].max(axis=1) > -_WRONG_LETTER, np.ones(13))[6:-6] > 0
    frames = np.flatnonzero(near_speech | (np.arange(len(heard)) % 10 == 0))
    scores[~near_speech, 0] -= 1.0  # no word spans a long silence
    return np.column_stack([scores, filler])[frames], frames


def _running_best(values: np.ndarray, nodes: np.ndarray, plus: np.ndarray | float = 0) -> tuple[np.ndarray, np.ndarray]:
    """The greatest of `values` up to each place, and where it is."""
    best = np.maximum.accumulate(values)
    return best + plus, np.maximum.accumulate(nodes * (values >= best))
