"""The phones of English, and those that a word is meant to have."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import numpy as np

from tongue.core.phonetics import IPA, VOWELS
from tongue.core.signals import Phone, Word
from tongue.speech.dictionary import entries
from tongue.speech.spelling import SPELLINGS, share_letters, spoken

Place = Literal["onset", "nucleus", "coda", ""]

SYMBOLS = tuple(sorted(set(IPA) - {"Q"}))
"""The phones that are told apart: ARPAbet without stress, with AX for schwa and DX for a tap."""
CONSONANTS = frozenset(SYMBOLS) - VOWELS

_CONTRASTS = (
    "R L|R L|R L|TH S|TH S|DH Z|DH D|V B|V B|F HH|S SH|IH IY|IH IY|AE AH|AE EH|AE AA|AH AA|ER AA|ER AA|ER AH|UH UW"
    "|OW AO|EY EH|R W|V W|TH F|TH T|Z S|Z JH|T CH|SH CH|L N|N NG|N M|P B|T D|K G|F V|F P|EH IH|ZH JH|R D|L D"
)
_PAIRS = [pair.split() for pair in _CONTRASTS.split("|")]
CONFUSED = {symbol: [a if b == symbol else b for a, b in _PAIRS if symbol in (a, b)] for symbol in SYMBOLS}
"""The phones that learners often say for each; the commoner ones come more than once."""

_UNSEEN = {"P", "B", "M", "F", "V", "HH"}
_CLUSTERS = (
    "P R|B R|T R|D R|K R|G R|F R|TH R|SH R|P L|B L|K L|G L|F L|S L|T W|D W|K W|G W|S W|S P|S T|S K|S M|S N"
    "|P Y|B Y|K Y|G Y|F Y|V Y|M Y|HH Y|S P R|S T R|S K R|S P L|S K W|S P Y|S K Y"
)
_ONSETS = {*_CLUSTERS.split("|"), *CONSONANTS} - {"NG"}


def symbol_of(label: str) -> str:
    """A dictionary's or a TextGrid's ARPAbet label as a symbol. Any other label is left as it is."""
    if label == "AH0":
        return "AX"
    return label.rstrip("012") if label.rstrip("012") in IPA else label


def ipa(symbol: str) -> str:
    return IPA.get(symbol_of(symbol), symbol)


def sound_of(phone: Phone) -> str:
    """The sound that a phone is counted and taught under: its IPA, with a hyphen before an r or l after a vowel."""
    after_vowel = phone.symbol in ("R", "L") and phone.place == "coda"
    return f"-{ipa(phone.symbol)}" if after_vowel else ipa(phone.symbol)


def made_by_tongue(symbol: str) -> bool:
    """False for sounds of the lips or the breath, during which the tongue is free."""
    return symbol_of(symbol) not in _UNSEEN


def places(symbols: Sequence[str]) -> list[Place]:
    """Each phone's place in its syllable. Between vowels, the onset takes all that an English word can begin with."""
    if not all(symbol in IPA for symbol in symbols):
        return [""] * len(symbols)
    nuclei = [index for index, symbol in enumerate(symbols) if symbol in VOWELS]

    def place_of(index: int) -> Place:
        if index in nuclei:
            return "nucleus"
        following = next((nucleus for nucleus in nuclei if nucleus > index), None)
        if following is None:
            return "coda"
        return "onset" if following == nuclei[0] or " ".join(symbols[index:following]) in _ONSETS else "coda"

    return [place_of(index) for index in range(len(symbols))]


def counterparts(symbols: Sequence[str], others: Sequence[str]) -> dict[int, int]:
    """For each of `symbols` that has one, the index of the same phone in `others`, or of the one in its place."""
    if len(symbols) == len(others):
        return {index: index for index in range(len(symbols))}
    edits = SequenceMatcher(None, symbols, others, autojunk=False).get_opcodes()
    return {i: j for _, a, b, c, d in edits for i, j in zip(range(a, b), range(c, d), strict=False)}


@lru_cache(maxsize=4096)
def pronounce(text: str) -> tuple[tuple[str, int, int], ...]:
    """Each phone of a word's first entry, with the slice of `text` that spells it."""
    symbols = tuple(map(symbol_of, entries(text)[0]))
    return tuple((symbol, *letters) for symbol, letters in zip(symbols, _letters(symbols, text), strict=True))


@lru_cache(maxsize=4096)
def _letters(symbols: tuple[str, ...], text: str) -> tuple[tuple[int, int], ...]:
    if not all(symbol in SPELLINGS for symbol in symbols) or not spoken(text):
        return ((0, 0),) * len(symbols)
    positions = [index for index, char in enumerate(text) if spoken(char)]
    if len(positions) != len(spoken(text)):  # a number
        return ((0, len(text)),) * len(symbols)
    return tuple((positions[a], positions[b - 1] + 1) for a, b in share_letters(list(symbols), spoken(text)))


def phones_of(text: str, symbols: Sequence[str], spans: Sequence[tuple[float, float]]) -> tuple[Phone, ...]:
    """A word's phones from their symbols and times, each with its letters and its place."""
    details = zip(symbols, spans, _letters(tuple(symbols), text), places(symbols), strict=True)
    return tuple(Phone(symbol, *span, letters, place) for symbol, span, letters, place in details)


def place(word: Word) -> Word:
    """Give a word the dictionary's phones, evenly spaced."""
    symbols = [symbol for symbol, _, _ in pronounce(word.text)]
    if not symbols or not word.said:
        return word
    edges = np.linspace(word.start, word.end, len(symbols) + 1).tolist()
    return replace(word, phones=phones_of(word.text, symbols, list(pairwise(edges))))


def with_phones(words: Sequence[Word]) -> tuple[Word, ...]:
    """Fill in the phones that a TextGrid leaves out, and their letters and places, for English words."""
    return tuple(map(_filled, words))


def _filled(word: Word) -> Word:
    if not word.phones:
        return place(word)
    symbols = [symbol_of(phone.symbol) for phone in word.phones]
    usual = [symbol for symbol, _, _ in pronounce(word.text)]
    for index, other in counterparts(symbols, usual).items():
        if word.phones[index].symbol == "AH" and usual[other] == "AX":  # without stress, ARPAbet writes schwa as AH
            symbols[index] = "AX"
    filled = phones_of(word.text, symbols, [(phone.start, phone.end) for phone in word.phones])
    return replace(
        word, phones=tuple(replace(new, audio=old.audio) for new, old in zip(filled, word.phones, strict=True))
    )
