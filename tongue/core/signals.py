"""The values that pass between the stages. Times are seconds on the sound's clock."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

Progress = Callable[[float, str], None]
"""Hears how much of a long task is done, from 0 to 1, and what is happening."""

TONGUE_POINTS = (
    "vallecula",
    "root1",
    "root2",
    "body1",
    "body2",
    "dorsum1",
    "dorsum2",
    "blade1",
    "blade2",
    "tip1",
    "tip2",
)


def silently(_done: float, _doing: str) -> None:
    """The `Progress` of a caller that shows none."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` of a step that takes a task from `start` to `end`."""
    return lambda done, doing: progress(start + (end - start) * done, doing)


class Frame(NamedTuple):
    time: float
    picture: np.ndarray
    """Grey bytes, (height, width)."""


@dataclass(frozen=True, eq=False)
class Contours:
    """The tongue's surface in each frame."""

    frames: np.ndarray
    """(n,) frame numbers, counted from 0."""
    times: np.ndarray
    """(n,), rising."""
    points: np.ndarray
    """(n, k, 2) from root to tip, in the source's units with y down; NaN where missing."""
    confidence: np.ndarray
    """(n, k), from 0 to 1."""
    landmarks: np.ndarray | None = None
    """(n, 3, 3): x, y and confidence of hyoid, mandible and short tendon."""

    @staticmethod
    def empty() -> "Contours":
        """Those of a recording that is audio alone."""
        count = len(TONGUE_POINTS)
        return Contours(np.zeros(0, int), np.zeros(0), np.zeros((0, count, 2)), np.zeros((0, count)))

    def nearest(self, times: np.ndarray | float) -> np.ndarray:
        """The row nearest to each time."""
        return nearest(self.times, times)

    def at(self, time: float) -> np.ndarray:
        """The points of the frame at `time`; NaN if it has none."""
        row = self.nearest(time)
        return np.where(abs(self.times[row] - time) < 0.01, self.points[row], np.nan)


@dataclass(frozen=True, eq=False)
class Series:
    """A vector for each of some frames."""

    times: np.ndarray
    values: np.ndarray


LEFT_OUT = "-"
"""In place of a phone's symbol: nothing was said."""


@dataclass(frozen=True)
class PhoneEvidence:
    """What the audio, or the tongue, says of one phone. It decides nothing."""

    log_odds: float
    """That the phone was wrong."""
    instead: str | None = None
    """The symbol of what was said instead, or `LEFT_OUT`; None if nothing else fits better."""
    added: str | None = None
    """The symbol of a vowel that was added after it."""
    replaced_log_odds: float | None = None
    added_log_odds: float | None = None
    """The audio's log odds of the two kinds of error that it can name. `log_odds` is at least the greater."""

    def shifted(self, change: float) -> "PhoneEvidence":
        """With all its log odds moved by `change`."""
        replaced, added = (
            None if own is None else own + change for own in (self.replaced_log_odds, self.added_log_odds)
        )
        return replace(self, log_odds=self.log_odds + change, replaced_log_odds=replaced, added_log_odds=added)


@dataclass(frozen=True)
class Phone:
    """A phone that was meant."""

    symbol: str
    """ARPAbet without stress, with AX for schwa; or a TextGrid's own label."""
    start: float
    end: float
    letters: tuple[int, int] = (0, 0)
    """The slice of the word that spells it."""
    place: Literal["onset", "nucleus", "coda", ""] = ""
    """In the syllable; empty if unknown."""
    audio: PhoneEvidence | None = None
    """None if the audio was not judged."""


@dataclass(frozen=True)
class Word:
    """A word of the text. One that was not said has no length."""

    text: str
    start: float = 0.0
    end: float = 0.0
    sentence: int = 0
    phones: tuple[Phone, ...] = ()
    confidence: float = 1.0
    """That the word lies here, from 0 to 1. It says nothing of how well it was said."""

    @property
    def said(self) -> bool:
        return self.end > self.start

    @property
    def duration(self) -> float:
        return self.end - self.start

    def unscored(self) -> "Word":
        """The word without the audio's evidence."""
        return replace(self, phones=tuple(replace(phone, audio=None) for phone in self.phones))

    def moved(self, start: float, end: float) -> "Word":
        """The word with other boundaries, and its phones stretched to fit."""

        def at(time: float) -> float:
            return start + (time - self.start) * (end - start) / self.duration

        phones = tuple(replace(p, start=at(p.start), end=at(p.end)) for p in self.phones if self.said)
        return replace(self, start=start, end=end, phones=phones)


def nearest(rising: np.ndarray, values: np.ndarray | float) -> np.ndarray:
    """The index of the element of `rising` nearest to each value."""
    return np.asarray(np.searchsorted((rising[1:] + rising[:-1]) / 2, values))
