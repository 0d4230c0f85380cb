"""The scorer's examples: real readings with their ratings, and good readings for which another phone is claimed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from tongue.core.phonetics import VOWELS, dictionary
from tongue.core.signals import LEFT_OUT
from tongue.speech.accents import WEAK_WORDS, Pronunciation, as_given, pronunciations
from tongue.speech.acoustics import Frames
from tongue.speech.description import describe
from tongue.speech.forced import Segments, can_add_vowel, force
from tongue.speech.phones import CONFUSED, CONSONANTS
from tongue.speech.scoring import SAID
from tongue.speech.voice import meant
from tongue.training.speech.utterances import Utterance

_PLAIN_VOWELS, _PLAIN_CONSONANTS = sorted(VOWELS - {"AX"}), sorted(CONSONANTS - {"DX"})
JAPANESE = [set(pair.split()) for pair in ("R L", "TH S", "DH Z", "V B", "F HH", "S SH", "IH IY", "AE AH", "ER AA")]
"""The contrasts that Japanese learners find hardest, which the Mandarin speakers' ratings say little about."""
_CLAIM_WEIGHT, _ACCENT_WEIGHT = 0.4, 0.08
"""The second is for the other vowels, which native accents trade among themselves, and for lost consonants."""
_MISREAD = 0.12
"""The share of claims that are of a wholly different word."""
_DROPPED = ("T", "D", "S", "Z", "K", "L", "N", "P", "V", "F")


@dataclass(frozen=True)
class Claim:
    """Phones that are claimed for a word, of which one was not said, or had a vowel added; or another word's."""

    slots: Pronunciation
    index: int | None
    """None for another word, and if the word is right in some accent, so that nothing can be learnt from it."""
    said: str
    added: bool = False
    unsaid: tuple[int, ...] = ()
    """The phones of another word that are nowhere in the one that was said."""


@dataclass(frozen=True, eq=False)
class Example:
    """One phrase. Every array has a row for each phone; NaN and -1 are unknown."""

    utterance: Utterance
    descriptions: np.ndarray
    wrong: np.ndarray
    """From 0 for a rating of 2 to 1 for a rating of 0."""
    said: np.ndarray
    """An index in `SAID`."""
    added: np.ndarray
    words: np.ndarray
    """The word's index in the utterance."""
    weights: np.ndarray
    claimed: bool
    """Whether any word has phones claimed for it."""


def example(utterance: Utterance, frames: Frames, claims: dict[int, Claim], prototypes: np.ndarray) -> Example | None:
    """As the product would see the utterance, with any accent accepted. None if it is too short for its phones."""
    choices = [pronunciations(text) for text in utterance.texts]
    alignment = force(
        frames.probabilities, [(claims[n].slots,) if n in claims else own for n, own in enumerate(choices)]
    )
    if not alignment:
        return None
    rows = [_labels(utterance, n, segments, claims.get(n)) for n, segments in enumerate(alignment)]
    wrong, said, added = np.concatenate(rows).T
    words = np.repeat(np.arange(len(alignment)), [len(segments) for segments in alignment])
    if claims and utterance.rated:  # a learner's other words have had their say already
        wrong[~np.isin(words, list(claims))] = np.nan
    weights = np.concatenate([_weights(utterance, len(own), claims.get(n)) for n, own in enumerate(alignment)])
    descriptions = describe(frames, alignment, prototypes).astype(np.float16)
    return Example(utterance, descriptions, wrong, said.astype(int), added, words, weights, bool(claims))


def _weights(utterance: Utterance, size: int, claim: Claim | None) -> np.ndarray:
    """Each phone's say in whether it is wrong. Claims are far commoner here than errors are among good speakers."""
    weights = np.full(size, 0.5 if utterance.kind == "synthetic" else 1.0)
    if claim and claim.unsaid:
        weights *= _CLAIM_WEIGHT
    if claim and claim.index is not None:
        pair = {claim.slots[claim.index].symbol, claim.said}
        is_accent = claim.said == LEFT_OUT or (pair <= VOWELS and pair not in JAPANESE)
        weights[claim.index] *= _ACCENT_WEIGHT if is_accent else _CLAIM_WEIGHT
        if utterance.rated and pair in JAPANESE and not pair <= VOWELS:
            weights[claim.index] *= 2  # or the raters' leniency with accented speakers would excuse these too
        if claim.added:  # raters do not mark these at all, so only claims can teach them
            weights[claim.index] *= 3
    return weights


def _labels(utterance: Utterance, number: int, segments: Segments, claim: Claim | None) -> np.ndarray:
    """(phones, 3): wrong, said and added."""
    wrong = np.zeros(len(segments)) if claim else 1 - utterance.ratings(number, segments) / 2
    said = np.where(wrong == 0, [SAID.index(segment.slot.symbol) for segment in segments], -1)
    # Raters do not mark an added vowel on any phone, so a learner's is unknown.
    added = np.array([np.nan if utterance.rated and segment.added_end > segment.end else 0 for segment in segments])
    if claim and claim.index is None:
        wrong[:], said[:] = np.nan, -1
        wrong[list(claim.unsaid)] = 1
    elif claim:
        wrong[claim.index], said[claim.index], added[claim.index] = 1, SAID.index(claim.said), claim.added
    return np.column_stack([wrong, said, added])


def planted(utterance: Utterance) -> dict[int, Claim]:
    """The errors in a synthetic utterance."""
    claims = {}
    for number, (symbol, said) in (utterance.errors or {}).items():
        text = utterance.texts[number]
        symbols = [slot.symbol for slot in meant(text, utterance.speaker)]
        slots, index = as_given(text, symbols), symbols.index(symbol)
        added = " " in said
        if not added and (said in slots[index].accepted or slots[index].optional):
            claims[number] = Claim(slots, None, said)
        else:
            claims[number] = Claim(slots, index, said.split()[0], added)
    return claims


def invented(
    utterance: Utterance, alignment: Sequence[Segments], share: float, rng: np.random.Generator
) -> dict[int, Claim]:
    """False claims for about `share` of the words that were said perfectly."""
    claims = {}
    for number, segments in enumerate(alignment):
        text = utterance.texts[number]
        chance = share / 4 if text.lower() in WEAK_WORDS else share
        if rng.random() < chance and utterance.ratings(number, segments).min() == 2:
            slots = tuple(segment.slot for segment in segments)
            is_misread = len(slots) > 2 and rng.random() < _MISREAD
            if claim := _another_word(slots, rng) if is_misread else _invent(text, slots, rng):
                claims[number] = claim
    return claims


def _another_word(said: Pronunciation, rng: np.random.Generator) -> Claim:
    slots = pronunciations(str(rng.choice(_words_with(min(len(said), 7) + int(rng.integers(-1, 2))))))[0]
    heard = {symbol for slot in said for symbol in slot.accepted}
    unsaid = tuple(index for index, slot in enumerate(slots) if heard.isdisjoint(slot.accepted) and not slot.optional)
    return Claim(slots, None, LEFT_OUT, unsaid=unsaid)


@cache
def _words_with(phones: int) -> np.ndarray:
    return np.array([word for word, entry in dictionary().items() if word.isalpha() and len(entry.split()) == phones])


def _invent(text: str, slots: Pronunciation, rng: np.random.Generator) -> Claim | None:
    symbols, kind = [slot.symbol for slot in slots], rng.random()
    if kind < 0.1:  # a vowel that was said is not claimed, so it was added
        spare = [
            i
            for i, slot in enumerate(slots)
            if i > 1 and slot.symbol in VOWELS and not (slot.stressed or slot.optional)
        ]
        if spare and sum(symbol in VOWELS for symbol in symbols) > 1:
            index = int(rng.choice(spare))
            claimed = as_given(text, symbols[:index] + symbols[index + 1 :])
            if can_add_vowel(claimed, index - 1) and symbols[index - 1] != "R":
                return Claim(claimed, index - 1, symbols[index - 1], added=True)
        return None
    if kind < 0.16:  # a consonant is claimed that was not said
        extra = str(rng.choice(_DROPPED))
        claimed = as_given(text, [*symbols, extra])
        return None if claimed[-1].optional or extra == symbols[-1] else Claim(claimed, len(symbols), LEFT_OUT)
    index = int(rng.integers(len(slots)))
    slot = slots[index]
    others = CONFUSED[slot.symbol] if kind < 0.7 else _PLAIN_VOWELS if slot.symbol in VOWELS else _PLAIN_CONSONANTS
    swaps = [(i, other) for i, own in enumerate(symbols) for pair in JAPANESE if own in pair for other in pair - {own}]
    if swaps and kind < 0.55:
        index, other = swaps[rng.integers(len(swaps))]
        slot, others = slots[index], [other]
    if not others or slot.optional or (slot.symbol in VOWELS and not slot.stressed):
        return None
    other = str(rng.choice(others))
    claimed = as_given(text, [*symbols[:index], other, *symbols[index + 1 :]])
    if set(claimed[index].accepted) & set(slot.accepted) or claimed[index].optional:
        return None
    return Claim(claimed, index, slot.symbol)
