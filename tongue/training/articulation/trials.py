"""Trials with a known answer, made of native speech by claiming another phone than the one that was said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tongue.core.reading import Reading
from tongue.training.articulation.corpus import Clip

_GROUPS = (("R", "L", "D"), ("S", "TH", "SH"), ("T", "K"))
_HIGH, _LOW = ("IY", "IH", "UW"), ("AA", "AE")

CLAIMS = (
    {said: tuple(other for other in group if other != said) for group in _GROUPS for said in group}
    | dict.fromkeys(_HIGH, _LOW)
    | dict.fromkeys(_LOW, _HIGH)
)
"""For each phone that was said, those that are claimed for it."""


@dataclass(frozen=True, eq=False)
class Trial:
    clip: Clip
    reading: Reading
    """The clip's, with one phone's symbol changed."""
    word: int
    phone: int

    @property
    def said(self) -> str:
        return self.clip.reading.words[self.word].phones[self.phone].symbol

    @property
    def claimed(self) -> str:
        return self.reading.words[self.word].phones[self.phone].symbol


def claimed_trials(clips: Sequence[Clip]) -> Iterator[Trial]:
    """One trial for every token of the phones of `CLAIMS` in the spoken clips. The claims take turns."""
    for clip in clips:
        for turn, (word, phone) in enumerate(tokens(clip.reading, *CLAIMS) if clip.spoken else ()):
            choices = CLAIMS[clip.reading.words[word].phones[phone].symbol]
            reading = claiming(clip.reading, [(word, phone)], choices[turn % len(choices)])
            yield Trial(clip, reading, word, phone)


def tokens(reading: Reading, *symbols: str) -> list[tuple[int, int]]:
    """The word and phone of every instance of these phones."""
    return [
        (i, j) for i, word in enumerate(reading.words) for j, phone in enumerate(word.phones) if phone.symbol in symbols
    ]


def claiming(reading: Reading, places: Sequence[tuple[int, int]], symbol: str) -> Reading:
    words = list(reading.words)
    for i, j in places:
        phones = words[i].phones
        words[i] = replace(words[i], phones=(*phones[:j], replace(phones[j], symbol=symbol), *phones[j + 1 :]))
    return replace(reading, words=tuple(words))
