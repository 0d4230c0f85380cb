"""One recording once it has been tracked and aligned: all that a comparison needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Literal, Protocol, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from tongue.core.notes import Note
from tongue.core.signals import Contours, Series, Word

Value = TypeVar("Value")

Timing = Literal["sound", "textgrid", "carried", "none"]
"""Where the word times come from. Carried times come along the DTW path from another reading, and are approximate."""


@dataclass(frozen=True, eq=False)
class Reading:
    name: str
    contours: Contours
    """With no frames if the recording is audio alone."""
    words: tuple[Word, ...] = ()
    timing: Timing = "none"
    mutis: Series | None = None
    aspect: float = 1.0
    """The width over the height of the contours' units."""
    mm_per_unit: float | None = None
    tracker: str = "imported"
    """The tracker and its version."""
    accent: str = ""
    notes: tuple[Note, ...] = ()
    assumed_text: bool = False
    """True if nobody said what the text is, so that the words are the built-in passage's."""
    offset: float | None = 0.0
    """Seconds by which the audio came later than the picture, as found or as given. The contours' times have been
    moved by it. None if it was looked for and nothing fits."""
    is_model: bool = False
    """True if nobody said this: a model of native speakers made it."""
    scale_stated: bool = False
    """True if the file or the user gave the scale, so that `mm_per_unit` does not rest on a usual scan depth."""

    @property
    def has_contours(self) -> bool:
        return len(self.contours.times) > 0

    @property
    def duration(self) -> float:
        """The time of the last frame, or of the end of the last word if that is later."""
        return float(max([0.0, *self.contours.times[-1:], *(word.end for word in self.words)]))

    @property
    def spans(self) -> np.ndarray:
        """(n, 2): the start and end of each word that was said."""
        return np.array([(word.start, word.end) for word in self.words if word.said]).reshape(-1, 2)

    def with_offset(self, offset: float | None) -> "Reading":
        """This reading with the frames' times moved by `offset`, in place of the one that they had."""
        shift = (offset or 0) - (self.offset or 0)
        contours = replace(self.contours, times=self.contours.times + shift)
        mutis = self.mutis and replace(self.mutis, times=self.mutis.times + shift)
        return replace(self, contours=contours, mutis=mutis, offset=offset)

    def reading_for(self, learner: "Reading") -> "Reading":
        """As a `Reference`, a recording is the same for every learner."""
        return self


class Reference(Protocol):
    """What a learner is compared with: a native speaker's `Reading`, or a model that can say any words."""

    @property
    def name(self) -> str: ...

    def reading_for(self, learner: Reading) -> Reading:
        """A native reading of the learner's text."""


def per_reading(derive: Callable[[Reading], Value]) -> Callable[[Reading], Value]:
    """Remember what is derived from a reading for as long as the reading lives. The value must not refer to it."""
    known: WeakKeyDictionary[Reading, Value] = WeakKeyDictionary()

    @wraps(derive)
    def remembered(reading: Reading) -> Value:
        if reading not in known:
            known[reading] = derive(reading)
        return known[reading]

    return remembered


def per_pair(derive: Callable[[Reading, Reading], Value]) -> Callable[[Reading, Reading], Value]:
    """`per_reading` for two, so that a change of references redoes only the new pairs."""

    @per_reading
    def known_with(_one: Reading) -> WeakKeyDictionary[Reading, Value]:
        return WeakKeyDictionary()

    @wraps(derive)
    def remembered(one: Reading, other: Reading) -> Value:
        known = known_with(one)
        if other not in known:
            known[other] = derive(one, other)
        return known[other]

    return remembered
