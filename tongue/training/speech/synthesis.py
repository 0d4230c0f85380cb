"""Synthetic sentences and single words with planted mispronunciations. They are trained on, and are never evidence."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import onnxruntime
from scipy.signal import resample_poly

from tongue.core.phonetics import VOWELS
from tongue.core.signals import LEFT_OUT, Word
from tongue.io.audio import AUDIO_RATE
from tongue.speech.accents import WEAK_WORDS
from tongue.speech.acoustics import ADDED
from tongue.speech.encoder import RATE
from tongue.speech.phones import CONFUSED
from tongue.speech.voice import BRITISH_VOICES, Error, meant, speak
from tongue.training.speech.corpus import Sentence, Token
from tongue.training.speech.japanese import katakana_reading

_ADDED = {"T": "OW", "D": "OW", "CH": "IY", "JH": "IY"}
"""The vowel that a Japanese speaker adds to a consonant, where it is not u."""

Texts = Sequence[Sequence[str]]


def _drawn(texts: Texts, count: int, rng: np.random.Generator) -> Iterator[Sequence[str]]:
    """One sentence, and then two single words, by turns."""
    vocabulary = sorted({word for words in texts for word in words if len(word) <= 7} - WEAK_WORDS)
    for number in range(count):
        yield [str(rng.choice(vocabulary))] if number % 3 else texts[int(rng.integers(len(texts)))]


def katakana_readings(texts: Texts, count: int, rng: np.random.Generator) -> list[Sentence]:
    return [
        katakana_reading(words, rng.uniform(0.65, 1.35), rng.uniform(-12, 0), int(rng.integers(1, 8)))
        for words in _drawn(texts, count, rng)
    ]


def with_planted_errors(voice: str, texts: Texts, count: int, rng: np.random.Generator) -> list[Sentence]:
    onnxruntime.set_seed(0)  # for the voice's own noise
    sentences = []
    for words in _drawn(texts, count, rng):
        chosen = [index for index, word in enumerate(words) if word not in WEAK_WORDS and rng.random() < 0.6]
        errors = {index: error for index in chosen if (error := _error(words[index], voice, rng))}
        pace, pause = rng.uniform(1.0, 1.5), rng.uniform(0.1, 0.35)
        samples, _ = speak(voice, [Word(word) for word in words], errors, pace, pause)
        tokens = tuple(tuple(_tokens(word, voice, errors.get(index))) for index, word in enumerate(words))
        audio = partial(resample_poly, samples, RATE, AUDIO_RATE)
        sentences.append(Sentence("synthetic", voice, tuple(words), audio, tokens))
    return sentences


def _error(word: str, voice: str, rng: np.random.Generator) -> Error | None:
    slots = meant(word, voice)
    symbols = [slot.symbol for slot in slots]
    index = len(slots) - 1 if rng.random() < 0.2 else int(rng.integers(len(slots)))
    symbol, slot = symbols[index], slots[index]
    if symbols.count(symbol) > 1 or slot.optional or (symbol in VOWELS and not slot.stressed):
        return None
    before_vowel = bool(VOWELS & set(symbols[index + 1 : index + 2]))
    if symbol not in VOWELS and not before_vowel and (symbol != "R" or voice in BRITISH_VOICES):
        chance = rng.random()
        if chance < 0.45 and symbol not in ("N", "NG"):
            return symbol, f"{symbol} {_ADDED.get(symbol, 'UW')}"
        if chance < 0.6:
            return symbol, LEFT_OUT
    others = [other for other in CONFUSED.get(symbol, ()) if other not in slot.accepted]
    if not others or (symbol in ("R", "L", "F") and not before_vowel):
        return None
    return symbol, str(rng.choice(others))


def _tokens(word: str, voice: str, error: Error | None) -> Iterator[Token]:
    for slot in meant(word, voice):
        said, *added = error[1].split() if error and error[0] == slot.symbol else [slot.symbol]
        yield Token(slot.symbol, said, float(said != slot.symbol))
        yield from (Token(ADDED, vowel, 1) for vowel in added)
