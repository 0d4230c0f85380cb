"""The features of real sentences, as they are and degraded."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tongue.speech.wav2vec2 import HOP
from tongue.training.speech.augment import another_voice, degraded
from tongue.training.speech.corpus import Sentence, Take, features


def seeded(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


def learner_features(cache: Path, sentences: Sequence[Sentence]) -> list[np.ndarray]:
    """Half of a learner's sentences as a passage and the others singly; a quarter of the takes are degraded."""

    def takes() -> list[Take]:
        rng, audio = seeded(sentences[0].speaker), [sentence.samples() for sentence in sentences]
        half = len(audio) // 2
        clean = [audio[:half], *([samples] for samples in audio[half:])]
        return [_degraded(take, rng) if rng.random() < 0.25 else take for take in clean]

    return features(cache, f"learner-{sentences[0].speaker}", takes)


def native_features(cache: Path, sentences: Sequence[Sentence], *, changed: bool) -> list[np.ndarray]:
    """A native's sentences as they are, or each in another voice and degraded."""
    name = f"native-{sentences[0].speaker}-{'changed' if changed else 'plain'}"

    def takes() -> list[Take]:
        rng, audio = seeded(name), [sentence.samples() for sentence in sentences]
        if changed:
            audio = [degraded(another_voice(samples, int(rng.integers(76, 116))), rng) for samples in audio]
        return [[samples[: len(samples) // HOP * HOP]] for samples in audio]

    return features(cache, name, takes)


def _degraded(take: Take, rng: np.random.Generator) -> Take:
    return np.split(degraded(np.concatenate(take), rng), np.cumsum([len(samples) for samples in take])[:-1])
