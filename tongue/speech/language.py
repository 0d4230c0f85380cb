"""Whether a TextGrid's words are English, as the user states or as their spelling suggests, and their phones if so."""

from collections.abc import Sequence
from dataclasses import replace

from tongue.core.notes import Note
from tongue.core.options import Language
from tongue.core.phonetics import are_english, foreign_symbol, to_arpabet
from tongue.core.signals import Word
from tongue.speech.phones import with_phones

ASSUMED: dict[Language, Note] = {"english": Note("assumed_english"), "other": Note("assumed_other_language")}


def language_of(words: Sequence[Word], stated: Language | None) -> Language:
    return stated or ("english" if are_english([word.text for word in words]) else "other")


def in_language(words: Sequence[Word], stated: Language | None) -> tuple[Word, ...]:
    """English words with their phones in ARPAbet, or other words with labels that cannot pass for ARPAbet."""
    labels = [phone.symbol for word in words for phone in word.phones]
    if language_of(words, stated) == "other":
        return _relabelled(words, list(map(foreign_symbol, labels)))
    symbols = to_arpabet([label.strip("/") for label in labels]) or [None] * len(labels)
    return with_phones(_relabelled(words, [symbol or label for symbol, label in zip(symbols, labels, strict=True)]))


def _relabelled(words: Sequence[Word], symbols: Sequence[str]) -> tuple[Word, ...]:
    remaining = iter(symbols)
    return tuple(
        replace(word, phones=tuple(replace(phone, symbol=next(remaining)) for phone in word.phones)) for word in words
    )
