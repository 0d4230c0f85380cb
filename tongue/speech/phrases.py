"""Group roughly placed words into phrases, and align the phones of each phrase."""

from collections.abc import Container, Mapping, Sequence

import numpy as np

from tongue.speech.accents import Pronunciation
from tongue.speech.acoustics import SILENCE
from tongue.speech.forced import Segments, force

Span = tuple[int, int]
"""A first frame, and the frame after the last."""
Phrase = dict[int, Segments]
"""By the word's index in the text, in order of time."""

_MOST_WORDS, _LONGEST_PAUSE = 25, 150
_MOST_TALK = {False: 10, True: 80}
"""Frames of other speech that end a phrase, by whether a word beside them is loose."""
_BEFORE, _AFTER = {False: 5, True: 30}, {False: 12, True: 30}
"""Frames by which a phrase may pass its rough place, likewise. A vowel may have been added at its end."""


def force_phrases(
    probabilities: np.ndarray,
    spans: Mapping[int, Span],
    choices: Mapping[int, Sequence[Pronunciation]] | Sequence[Sequence[Pronunciation]],
    sentences: Sequence[int],
    taken: Sequence[Span] = (),
    loose: Container[int] = (),
) -> list[Phrase]:
    """`spans`, `choices` and `sentences` are by word. `taken` is speech that is known to be something else.

    `loose` words were badly heard, so that speech beside them is probably the rest of them, and is judged with them.
    """
    talk = (probabilities[:, SILENCE] < 0.5).astype(int)
    for start, end in taken:
        talk[start:end] = _MOST_TALK[True] + 1
    groups: list[list[int]] = []
    for word in sorted(spans, key=spans.__getitem__):
        if groups and len(groups[-1]) < _MOST_WORDS and sentences[word] == sentences[groups[-1][-1]]:
            gap = talk[spans[groups[-1][-1]][1] : spans[word][0]]
            if len(gap) <= _LONGEST_PAUSE and gap.sum() <= _MOST_TALK[word in loose or groups[-1][-1] in loose]:
                groups[-1].append(word)
                continue
        groups.append([word])

    phrases, reached = [], 0
    starts = [start for start, _ in (*spans.values(), *taken)]
    for group in groups:
        start, end = spans[group[0]][0], spans[group[-1]][1]
        first = max(
            start - _BEFORE[group[0] in loose], min(start, reached), *(other for _, other in taken if other <= start)
        )
        last = min([end + _AFTER[group[-1] in loose], *(other for other in starts if other >= end)])
        if segments := force(probabilities[first:last], [choices[word] for word in group], first):
            phrases.append(dict(zip(group, segments, strict=True)))
            reached = segments[-1][-1].added_end
    return phrases
