"""The numbers that the scorer is given about each phone. They come from its own word's frames, and a few to each side,
so that a phone is judged the same in a fluent reading and in a weak one."""

from collections.abc import Sequence

import numpy as np

from tongue.speech.acoustics import ADDED, CLASSES, COLUMN, SILENCE, Frames
from tongue.speech.search import Segment

REACH = 4
"""Frames to each side of a phone that are described with it."""
MEASURES = 22
"""Of how well a phone was said."""
_ONE_HOT = np.eye(len(CLASSES), dtype=np.float32)


def _log(probabilities: np.ndarray) -> np.ndarray:
    """From about -1 for the impossible to 1 for the certain."""
    return np.asarray(1 + np.log(probabilities + 1e-4) / 4.6)


def describe(frames: Frames, segments: Sequence[Segment]) -> np.ndarray:
    """(phones, n) for one word. The phone meant comes first, then each class's highest and mean probability. The
    measures of the phone, their mean over the word, and the principal components come last."""
    symbols = [COLUMN[segment.slot.symbol] for segment in segments]
    accepted = np.array(
        [_ONE_HOT[[COLUMN[name] for name in segment.slot.accepted]].sum(axis=0) for segment in segments]
    )
    said = [frames.said[start:end] for _, start, end in segments]
    meant = [frames.meant[start:end] for _, start, end in segments]
    mean, peak = np.array([own.mean(axis=0) for own in said]), np.array([own.max(axis=0) for own in said])
    before = np.array([frames.said[max(0, start - REACH) : start].sum(axis=0) for _, start, _ in segments])
    after = np.array([frames.said[end : end + REACH].sum(axis=0) for _, _, end in segments])
    added = np.array([frames.meant[start : end + REACH, COLUMN[ADDED]].sum() for _, start, end in segments])

    quality = np.column_stack(
        [
            [_course(own @ mask) for own, mask in zip(said, accepted, strict=True)],
            [_course(own @ mask) for own, mask in zip(meant, accepted, strict=True)],
            _log((mean * (1 - accepted)).max(axis=1)),
            _log((before * accepted).sum(axis=1) / REACH),
            _log((after * accepted).sum(axis=1) / REACH),
            peak.sum(axis=1) - 1.5,
            np.log([len(own) for own in said]) - 1.5,
            [len(own) == 1 for own in said],
            _log(added / REACH),
            np.sqrt(added),
        ]
    )
    return np.column_stack(
        [
            _ONE_HOT[symbols],
            _log(peak),
            2 * np.sqrt(mean),
            np.sqrt(before),
            np.sqrt(after),
            accepted,
            _ONE_HOT[[SILENCE, *symbols[:-1]]],
            _ONE_HOT[[*symbols[1:], SILENCE]],
            [(segment.slot.stressed, segment.slot.optional, np.log(len(segments)) - 1) for segment in segments],
            quality,
            np.tile(quality.mean(axis=0), (len(segments), 1)),
            [frames.components[start:end].mean(axis=0) for _, start, end in segments],
        ]
    ).astype(np.float32)


def _course(probabilities: np.ndarray) -> np.ndarray:
    """Of the accepted classes' probability through a phone: its start, middle, end, highest, mean and mean log."""
    logs, mean = _log(probabilities), probabilities.mean()
    return np.array([logs[0], logs[len(logs) // 2], logs[-1], logs.max(), _log(mean), logs.mean(), mean])
