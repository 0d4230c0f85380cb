"""The scorer's examples: real readings with their marks, and good words for which other phones are claimed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from tongue.core.phonetics import VOWELS, dictionary
from tongue.core.signals import LEFT_OUT
from tongue.speech.accents import WEAK_WORDS, Pronunciation, Slot, as_given, pronunciations
from tongue.speech.acoustics import ADDED, JAPANESE, Frames
from tongue.speech.description import describe
from tongue.speech.dictionary import listed
from tongue.speech.phones import CONFUSED, CONSONANTS
from tongue.speech.scoring import SAID
from tongue.speech.search import Segment, can_add_vowel, force, force_word
from tongue.training.speech.corpus import Kind, Sentence, Token, edit_alignment

_PLAIN_VOWELS, _PLAIN_CONSONANTS = sorted(VOWELS - {"AX"}), sorted(CONSONANTS - {"DX"})
JAPANESE_CONTRASTS = [
    set(pair.split()) for pair in ("R L", "TH S", "DH Z", "V B", "F HH", "S SH", "IH IY", "AE AH", "ER AA")
]
"""Those that Japanese learners find hardest, of which the other learners show few."""
_DROPPED = ("T", "D", "S", "Z", "K", "L", "N", "P", "V", "F")
_CLAIMED = {"native": 0.8, "annotated": 0.3, "synthetic": 0.5}
"""The share of each kind's good words for which something else is claimed too."""


@dataclass(frozen=True, eq=False)
class Example:
    """One word. Every array has a row for each phone; NaN and -1 are unknown."""

    kind: Kind
    speaker: str
    claimed: bool
    descriptions: np.ndarray
    wrong: np.ndarray
    """From 0 to 1: that the phone itself was replaced or left out."""
    added: np.ndarray
    """That a vowel was added after it."""
    said: np.ndarray
    """An index in `SAID`."""


def choices_of(sentence: Sentence) -> list[tuple[Pronunciation, ...]]:
    """As the product would see the words, with any accent accepted. A Japanese word has the phones drawn for it."""
    if sentence.kind != "japanese":
        return [pronunciations(word) for word in sentence.words]
    symbols = [token.meant for token in sentence.tokens[0] if token.meant != ADDED]
    schwa = pronunciations("a")[0][0]
    return [(tuple(schwa if symbol == "AX" else Slot(symbol, (symbol,), symbol in VOWELS) for symbol in symbols),)]


def examples_of(sentence: Sentence, frames: Frames, rng: np.random.Generator) -> Iterator[Example]:
    def example(segments: Sequence[Segment], tokens: Sequence[Token], *, claimed: bool) -> Example:
        descriptions = describe(frames, segments).astype(np.float16)
        labels = _labels([segment.slot for segment in segments], tokens, sentence.kind)
        return Example(sentence.kind, sentence.speaker, claimed, descriptions, *labels)

    for saying in force(frames.meant, choices_of(sentence)):
        text, slots = sentence.words[saying.word], tuple(segment.slot for segment in saying.segments)
        if text and not listed(text):
            continue
        tokens = sentence.tokens[saying.word] if sentence.tokens else [Token(s.symbol, s.symbol, 0) for s in slots]
        yield example(saying.segments, tokens, claimed=False)
        share = _CLAIMED.get(sentence.kind, 0) / (4 if text.lower() in WEAK_WORDS else 1)
        claim = rng.random() < share and not any(token.wrong for token in tokens) and _claim(text, slots, rng)
        if claim and (segments := force_word(frames.meant, [claim[0]], saying.start, saying.end)):
            yield example(segments, claim[1], claimed=True)


def marks_on(symbols: Sequence[str], tokens: Sequence[Token]) -> list[tuple[Token | None, Token | None]]:
    """For each of a word's phones: its token, if the transcription has one, and that of a phone added after it."""
    places = [index for index, token in enumerate(tokens) if token.meant != ADDED]
    pairs = edit_alignment(symbols, [tokens[place].meant for place in places])
    marks: list[tuple[Token | None, Token | None]] = [(None, None)] * len(symbols)
    for index, other in pairs.items():
        token, *later = tokens[places[other] :]
        marks[index] = token, later[0] if later and later[0].meant == ADDED else None
    return marks


def _labels(slots: Sequence[Slot], tokens: Sequence[Token], kind: Kind) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What natives say too is no error, whatever the transcription marks. Raters do not mark added vowels."""
    wrong, added, said = np.full(len(slots), np.nan), np.full(len(slots), np.nan), np.full(len(slots), -1)
    for index, (token, extra) in enumerate(marks_on([slot.symbol for slot in slots], tokens)):
        if token is None:
            continue
        slot, heard = slots[index], JAPANESE.get(token.said or "", token.said)
        is_native_form = token.said in slot.accepted or (token.said == LEFT_OUT and slot.optional)
        if not (token.wrong and is_native_form):
            wrong[index] = token.wrong
        if heard and np.isfinite(wrong[index]):
            said[index] = SAID.index(heard if token.wrong else slot.symbol)
        if kind != "rated":
            added[index] = extra is not None and JAPANESE.get(extra.said or "", extra.said) in VOWELS
    return wrong, added, said


Claim = tuple[Pronunciation, list[Token]]


def _claim(text: str, slots: Pronunciation, rng: np.random.Generator) -> Claim | None:
    """Phones that are claimed for a good word, and how they would then be transcribed."""
    tokens = [Token(slot.symbol, slot.symbol, 0) for slot in slots]
    changes = [_with_substitute, _with_vowel_added, _with_consonant_lost, _another_word]
    changed = changes[rng.choice(len(changes), p=[0.72, 0.12, 0.08, 0.08])](slots, tokens, rng)
    if changed is None:
        return None
    return (as_given(text, [token.meant for token in changed if token.meant != ADDED]), changed)


def _with_substitute(slots: Pronunciation, tokens: list[Token], rng: np.random.Generator) -> list[Token] | None:
    index, kind = int(rng.integers(len(slots))), rng.random()
    symbol = slots[index].symbol
    others = CONFUSED[symbol] if kind < 0.6 else _PLAIN_VOWELS if symbol in VOWELS else _PLAIN_CONSONANTS
    swaps = [
        (i, b)
        for i, a in enumerate(slots)
        for pair in JAPANESE_CONTRASTS
        if a.symbol in pair
        for b in pair - {a.symbol}
    ]
    if swaps and kind < 0.3:
        index, other = swaps[rng.integers(len(swaps))]
        others = [other]
    slot = slots[index]
    others = [other for other in others if other not in slot.accepted]
    if not others or slot.optional or (slot.symbol in VOWELS and not slot.stressed):
        return None
    return [*tokens[:index], Token(str(rng.choice(others)), slot.symbol, 1), *tokens[index + 1 :]]


def _with_vowel_added(slots: Pronunciation, tokens: list[Token], rng: np.random.Generator) -> list[Token] | None:
    """An unstressed vowel that was said is not claimed."""
    spare = [
        index
        for index, slot in enumerate(slots)
        if index and slot.symbol in VOWELS and not (slot.stressed or slot.optional) and slots[index - 1].symbol != "R"
        if can_add_vowel(slots[:index] + slots[index + 1 :], index - 1)
    ]
    if not spare or sum(slot.symbol in VOWELS for slot in slots) < 2:
        return None
    index = int(rng.choice(spare))
    return [*tokens[:index], Token(ADDED, slots[index].symbol, 1), *tokens[index + 1 :]]


def _with_consonant_lost(slots: Pronunciation, tokens: list[Token], rng: np.random.Generator) -> list[Token] | None:
    extra = str(rng.choice(_DROPPED))
    return None if extra == slots[-1].symbol else [*tokens, Token(extra, LEFT_OUT, 1)]


def _another_word(slots: Pronunciation, _tokens: list[Token], rng: np.random.Generator) -> list[Token] | None:
    """Its phones that are nowhere in the word that was said are wrong, and the others are unknown."""
    if len(slots) < 3:
        return None
    other = pronunciations(str(rng.choice(_words_with(min(len(slots), 7) + int(rng.integers(-1, 2))))))[0]
    heard = {symbol for slot in slots for symbol in slot.accepted}
    return [
        Token(own.symbol, None, 1 if heard.isdisjoint(own.accepted) and not own.optional else np.nan) for own in other
    ]


@cache
def _words_with(phones: int) -> np.ndarray:
    return np.array([word for word, entry in dictionary().items() if word.isalpha() and len(entry.split()) == phones])
