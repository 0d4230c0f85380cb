"""The numbers that the scorer is given about each phone of a phrase."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap

import numpy as np

from tongue.speech.acoustics import COLUMN, SILENCE, Frames
from tongue.speech.forced import Segments
from tongue.speech.likeness import likeness, mean_components

CLASSES = SILENCE + 1
_MEASURES = 9
"""Of how well a phone was said. A recording and a word have the mean of each, and their number of phones."""

_EDGES = accumulate([CLASSES, _MEASURES, _MEASURES + 1, _MEASURES + 1, CLASSES])
_QUALITY, _CONTEXT, _WORD, MEANT = starmap(slice, pairwise(_EDGES))
"""The columns of the measures for the phone, the recording and the word, and of the phone meant."""
SUMMARIES = slice(_QUALITY.start, _WORD.stop)


def _log(probabilities: np.ndarray) -> np.ndarray:
    """From about -1 for the impossible to 1 for the certain."""
    return np.asarray(1 + np.log(probabilities + 1e-4) / 4.6)


def describe(frames: Frames, words: Sequence[Segments], prototypes: np.ndarray) -> np.ndarray:
    """(phones, n). The log of each class's mean probability comes first, and the principal components last."""
    segments = [segment for word in words for segment in word]
    starts, ends, added_ends = np.array([segment[1:] for segment in segments]).T
    meant, accepted = np.zeros((2, len(segments), CLASSES), np.float32)
    for row, segment in enumerate(segments):
        meant[row, COLUMN[segment.slot.symbol]] = 1
        accepted[row, [COLUMN[symbol] for symbol in segment.slot.accepted]] = 1

    own = [frames.probabilities[start:end] for start, end in zip(starts, ends, strict=True)]
    mean, peak = np.array([rows.mean(axis=0) for rows in own]), np.array([rows.max(axis=0) for rows in own])
    right = [rows @ mask for rows, mask in zip(own, accepted, strict=True)]
    course = np.array(
        [(p[0], p[len(p) // 4], p[len(p) // 2], p[3 * len(p) // 4], p[-1], p.mean(), p.max()) for p in right]
    )
    rival = (mean * (1 - accepted)).max(axis=1)
    added = np.array([frames.probabilities[a:b].sum(axis=0) for a, b in zip(ends, added_ends, strict=True)])
    pause = np.append(starts[1:] - added_ends[:-1], 0).clip(0, 15)
    position = [(index == 0, index == len(word) - 1) for word in words for index in range(len(word))]
    components = mean_components(frames, segments)
    like = 4 * likeness(components, segments, prototypes) - 1.6
    like_meant, like_rival = (np.where(accepted == side, like, -np.inf).max(axis=1) for side in (1, 0))
    quality = np.column_stack(
        [
            _log(course[:, -2]),
            course[:, -2],
            [_log(p).mean() for p in right],
            np.log(ends - starts) - 1.5,
            _log(mean.max(axis=1)),
            peak.sum(axis=1) - 1.5,
            pause / 15,
            like_meant,
            like_rival,
        ]
    )
    sizes = [len(word) for word in words]
    by_word = [[*own.mean(axis=0), np.log(len(own)) - 1] for own in np.split(quality, np.cumsum(sizes)[:-1])]
    return np.column_stack(
        [
            _log(mean),
            quality,
            np.zeros((len(segments), _CONTEXT.stop - _CONTEXT.start)),
            np.repeat(by_word, sizes, axis=0),
            meant,
            peak,
            np.sqrt(added / 5),
            accepted,
            _log(course),
            course[:, -1],
            rival,
            _log(rival) - _log(course[:, -2]),
            ends - starts == 1,
            np.log1p(added_ends - ends),
            position,
            [(segment.slot.stressed, segment.slot.optional) for segment in segments],
            components,
        ]
    ).astype(np.float32)


def context(recording: Sequence[np.ndarray]) -> np.ndarray:
    """How well the phones of all a recording's phrases were said, and how many there are.

    Raters hear the same slip as an error in a poor reading and as accent in a good one.
    """
    quality = np.concatenate([descriptions[:, _QUALITY] for descriptions in recording]).astype(np.float32)
    return np.append(2 * (quality.mean(axis=0) - 0.4), np.log(min(len(quality), 400)) / 2 - 2)


def in_context(descriptions: np.ndarray, recording: np.ndarray) -> np.ndarray:
    """What the scorer takes: a phrase's descriptions with the recording's `context`."""
    filled = descriptions.astype(np.float32)
    filled[:, _CONTEXT] = recording
    return filled
