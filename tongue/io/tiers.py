"""Which of a TextGrid's tiers hold the speaker's words and phones."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from tongue.core.notes import Note
from tongue.core.phonetics import foreign_symbol, to_arpabet
from tongue.core.signals import Phone, Word

_WORDS = re.compile(r"(?:(.*?)[\W_]+)?(?:words?|ort|ort-mau|orthography)(?:[\W_]+(?!mau$)(.*))?", re.IGNORECASE)
_PHONES = re.compile(r"(?:(.*?)[\W_]+)?(?:phones?|phonemes?|segments?|(?<!-)mau)(?:[\W_]+(.*))?", re.IGNORECASE)
_OTHER = re.compile(r"note|comment|verdict|error|syllable|target|-mau$|^(kan|mas|trn)$", re.IGNORECASE)
_LEARNER = re.compile(r"learner|student|pupil|participant|subject|child|client|\bl2\b", re.IGNORECASE)
_TEACHER = re.compile(r"teacher|tutor|instructor|model|experimenter|interviewer|therapist|prompt", re.IGNORECASE)
_PAUSE = re.compile(r"|sp|sil|spn|<.*>|\{.+\}|\[.*\]|_+", re.IGNORECASE)
_PHONE_PAUSE = re.compile(r"pau|epi|h#|sil[be]|[#*.\-]+", re.IGNORECASE)
_LONGEST_USUAL_PHONE = 0.2
"""Seconds."""


class Interval(NamedTuple):
    start: float
    end: float
    label: str


@dataclass(frozen=True, eq=False)
class Tier:
    name: str
    intervals: list[Interval]
    """A point is an interval of no length."""

    def spoken(self) -> list[Interval]:
        """The intervals that are not pauses, in order."""
        trimmed = (Interval(start, end, label.strip()) for start, end, label in self.intervals if end > start)
        return sorted(interval for interval in trimmed if not _PAUSE.fullmatch(interval.label))


def words_in(tiers: Sequence[Tier], names: Sequence[str] = ()) -> tuple[tuple[Word, ...], tuple[Note, ...]]:
    """The words with their phones, and a note wherever the choice of tier was not plain.

    A tier that is named for words comes first, and then any that holds a word in each interval. Among several, one
    named after one of the file's `names` or for a learner is taken, else the fullest that is not a teacher's.
    """
    filled = [tier for tier in tiers if tier.spoken()]
    of_phones = [tier for tier in filled if _holds_phones(tier)]
    named = [tier for tier in filled if _WORDS.fullmatch(tier.name.strip())]
    candidates = named or [tier for tier in filled if tier not in of_phones and _holds_words(tier)]
    if not candidates:
        return (), (Note("textgrid_unused"),)
    chosen = max(candidates, key=lambda tier: _claim(tier, names))
    speakers = {_speaker(tier) for tier in candidates}
    own = [tier for tier in of_phones if _speaker(tier) == _speaker(chosen)]
    unclaimed = [tier for tier in of_phones if _speaker(tier) not in speakers]
    words = [word for word in chosen.spoken() if re.search(r"\w", word.label)]
    phones = [phone for tier in (own or unclaimed)[:1] for phone in tier.spoken()]
    notes = () if len(named) == 1 else (Note("tier_used", (chosen.name[:60],)),)
    return _with_phones(words, [phone for phone in phones if not _PHONE_PAUSE.fullmatch(phone.label)]), notes


def _speaker(tier: Tier) -> str:
    """Whose tier this is: "Ann" for "Ann - words"."""
    found = _WORDS.fullmatch(tier.name.strip()) or _PHONES.fullmatch(tier.name.strip())
    return (found[1] or found[2] or "" if found else tier.name.strip()).casefold()


def _claim(tier: Tier, names: Sequence[str]) -> tuple[bool, bool, bool, bool, int]:
    speaker = _speaker(tier)
    is_named = bool(speaker) and any(re.search(rf"\b{re.escape(speaker)}\b", name.casefold()) for name in names)
    return is_named, bool(_LEARNER.search(speaker)), not _TEACHER.search(speaker), not speaker, len(tier.spoken())


def _holds_words(tier: Tier) -> bool:
    labels = [interval.label for interval in tier.spoken()]
    return not _OTHER.search(tier.name) and sum(len(label.split()) == 1 for label in labels) > len(labels) / 2


def _holds_phones(tier: Tier) -> bool:
    if _PHONES.fullmatch(tier.name.strip()):
        return True
    if _WORDS.fullmatch(tier.name.strip()) or _OTHER.search(tier.name):
        return False
    spoken = tier.spoken()
    brief = median(end - start for start, end, _ in spoken) < _LONGEST_USUAL_PHONE
    labels = [interval.label for interval in spoken]
    return brief and (to_arpabet(labels) is not None or median(map(len, labels)) == 1)


def _with_phones(words: list[Interval], phones: list[Interval]) -> tuple[Word, ...]:
    """Each phone goes to the word that holds its middle."""
    phones = sorted(phones, key=lambda phone: phone.start + phone.end)
    middles = [(phone.start + phone.end) / 2 for phone in phones]
    symbols = to_arpabet([phone.label for phone in phones], [word.label for word in words]) or [None] * len(phones)
    found = []
    for start, end, text in words:
        first, last = bisect_left(middles, start), bisect_left(middles, end)
        own = [
            Phone(_meant(symbol, text) or foreign_symbol(phone.label), max(phone.start, start), min(phone.end, end))
            for place, (phone, symbol) in enumerate(zip(phones[first:last], symbols[first:last], strict=True))
            if symbol != "Q" or (place and "t" in text.lower())  # elsewhere a glottal stop is only a vowel's onset
        ]
        found.append(Word(text, start, end, phones=tuple(own)))
    return tuple(found)


def _meant(symbol: str | None, word: str) -> str | None:
    """A tap or a glottal stop stands for the t or d that is spelled."""
    if symbol == "DX":
        between_vowels = re.search(r"[aeiouyr]([td])\1?[aeiouyl]", word.lower())
        last = re.search(r"([td])[^td]*$", word.lower())
        return spelled[1].upper() if (spelled := between_vowels or last) else "R"
    return "T" if symbol == "Q" else symbol
