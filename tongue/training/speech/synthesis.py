"""Synthetic sentences and single words with planted mispronunciations. They are trained on, and are never evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from scipy.signal import resample_poly

from tongue.core.phonetics import VOWELS
from tongue.core.signals import LEFT_OUT, Word
from tongue.io.audio import AUDIO_RATE
from tongue.speech.accents import WEAK_WORDS
from tongue.speech.dictionary import listed
from tongue.speech.passage import parse
from tongue.speech.phones import CONFUSED
from tongue.speech.voice import BRITISH_VOICES, Error, meant, speak
from tongue.speech.wav2vec2 import HOP, RATE
from tongue.training.speech.augment import another_voice, degraded
from tongue.training.speech.corpus import Take, features
from tongue.training.speech.material import seeded

_ADDED = {"T": "OW", "D": "OW", "CH": "IY", "JH": "IY"}
"""The vowel that a Japanese speaker adds to a consonant, where it is not u."""


@dataclass(frozen=True)
class Synthetic:
    text: str
    said: list[list[str]]
    """Each word's phones."""
    errors: dict[int, Error]
    """By word."""


def _error(word: Word, voice: str, rng: np.random.Generator) -> Error | None:
    slots = meant(word.text, voice)
    symbols = [slot.symbol for slot in slots]
    index = int(rng.integers(len(slots)))
    if rng.random() < 0.2:
        index = len(slots) - 1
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


def synthetic(cache: Path, voice: str, texts: Sequence[str], count: int) -> tuple[list[Synthetic], list[np.ndarray]]:
    """`count` utterances and their features. Every other one is a single word; half are changed and degraded."""
    name, rng = f"synthetic-{voice}-{count}", seeded(voice)
    sentences = [words for words in map(parse, texts) if all(listed(word.text) for word in words)]
    vocabulary = sorted({word.text.lower() for words in sentences for word in words} - WEAK_WORDS)
    vocabulary = [text for text in vocabulary if len(text) <= 7]

    def takes() -> list[Take]:
        script, made = [], []
        for number in range(count):
            single = number % 2 == 1
            texts = (
                [str(rng.choice(vocabulary))] if single else [w.text for w in sentences[rng.integers(len(sentences))]]
            )
            words = [Word(text) for text in texts]
            chosen = [i for i, word in enumerate(words) if word.text.lower() not in WEAK_WORDS and rng.random() < 0.8]
            errors = {i: error for i in chosen if (error := _error(words[i], voice, rng))}
            samples, said = speak(voice, words, errors, rng.uniform(1.0, 1.5), pause=rng.uniform(0.05, 0.35))
            samples = resample_poly(samples, RATE, AUDIO_RATE)
            if rng.random() < 0.5:
                samples = degraded(another_voice(samples, int(rng.integers(80, 118))), rng)
            made.append([samples[: len(samples) // HOP * HOP]])
            script.append(Synthetic(" ".join(texts), [[p.symbol for p in word.phones] for word in said], errors))
        cache.mkdir(parents=True, exist_ok=True)
        (cache / f"{name}.json").write_bytes(msgspec.json.encode(script))
        return list(made)

    encoded = features(cache, name, takes)
    return msgspec.json.decode((cache / f"{name}.json").read_bytes(), type=list[Synthetic]), encoded
