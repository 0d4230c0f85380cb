"""Pieces of audio for the front end to learn from. They need no text and no rating."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tongue.speech.wav2vec2 import HOP, standardized
from tongue.training.speech import corpus
from tongue.training.speech.augment import another_voice, degraded

_SAMPLES = 100 * HOP
_NATIVE, _OTHER_VOICE, _DEGRADED = 0.15, 0.5, 0.35
"""Shares of the pieces."""


def pieces(data: Path, count: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Two seconds each, from the speakers that the speech heads are fitted on."""
    learners = [[sentence.samples() for sentence in own] for own in corpus.learners(data, held_out=False).values()]
    native = [sentence.samples() for sentence in corpus.american_natives(data)[corpus.FITTED_NATIVE]]
    with_room = int(1.3 * _SAMPLES)  # for being played faster
    for _ in range(count):
        own = native if rng.random() < _NATIVE else learners[rng.integers(len(learners))]
        samples = np.concatenate([own[index] for index in rng.integers(len(own), size=6)])
        samples = samples[rng.integers(len(samples) - with_room) :][:with_room]
        if rng.random() < _OTHER_VOICE:
            samples = another_voice(samples, int(rng.integers(70, 120)))
        if rng.random() < _DEGRADED:
            samples = degraded(samples, rng)
        yield standardized(samples[:_SAMPLES] * rng.choice([-1, 1]))
