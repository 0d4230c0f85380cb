"""What the tongue says of a reading. It decides nothing: `tongue.feedback` does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from tongue.core.notes import Note
from tongue.core.signals import PhoneEvidence

Unseen = Literal["no_reference", "faint", "frozen", "natives_differ", "cut_off", "out_of_step", "not_visible"]
"""Why the tongue says nothing of a word. Only results of older versions have "natives_differ"."""


@dataclass(frozen=True)
class WordEvidence:
    log_odds: float | None
    """That the word was wrong; None if the tongue says nothing of it."""
    phones: tuple[PhoneEvidence | None, ...] = ()
    """One for each of the word's phones; None for one that the picture cannot show."""
    unseen: Unseen | None = None
    ratios: Mapping[int, Mapping[str | None, float]] = field(default_factory=dict)
    """By the index of a phone, the log likelihood ratio to it of each substitute that the tongue makes.
    Under None is that of its usual confusions together."""


@dataclass(frozen=True)
class Departure:
    """Where the learner's tongue is furthest from the target."""

    time: float
    part: str
    """root, back, middle or tip; empty if that part was tracked too poorly to say."""
    direction: str
    """What to do: raise, lower, forward or back."""
    mine: list[list[float]]
    """The learner's tongue as it would be in the native's mouth: x and y in chords, with y up and the tip to
    the right."""
    native: list[list[float]]


@dataclass(frozen=True)
class Contrast:
    """How far apart a speaker keeps two phones."""

    phones: tuple[str, str]
    tokens: tuple[int, int]
    separation: float
    """1 is as far apart as natives keep them, and 0 is no difference."""
    error: float
    """The standard error of `separation`."""


@dataclass(frozen=True, eq=False)
class TongueEvidence:
    words: tuple[WordEvidence, ...]
    """One for each word of the reading."""
    departure: Callable[[int, int | None], Departure | None]
    """Measures a word's phone, or with None the whole word."""
    contrasts: tuple[Contrast, ...] = ()
    notes: tuple[Note, ...] = ()

    @staticmethod
    def unseen(words: int, reason: Unseen | None) -> "TongueEvidence":
        """Nothing, of any of this many words."""
        return TongueEvidence((WordEvidence(None, unseen=reason),) * words, lambda _word, _phone: None)
