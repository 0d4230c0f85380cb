"""Simulated readers, with known errors. They move as the native model does, so they are no evidence of accuracy."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tongue.core.reading import Reading
from tongue.core.signals import Contours, Word
from tongue.demo.articulation import Anatomy, tongue_shapes
from tongue.demo.scanner import to_screen
from tongue.speech.passage import WOLF, parse
from tongue.speech.phones import place, pronounce


def timed(text: str, seed: int) -> tuple[Word, ...]:
    rng, words, clock = np.random.default_rng(seed), [], 0.2
    for word in parse(text):
        length = len(pronounce(word.text)) * rng.uniform(0.085, 0.125)
        words.append(_uneven(place(replace(word, start=clock, end=clock + length))))
        clock += length + 0.06
    return tuple(words)


def _uneven(word: Word) -> Word:
    """With a longer first phone, since evenly spaced ones are taken for guesses."""
    if len(word.phones) < 2:
        return word
    first, second, *rest = word.phones
    boundary = first.end + 0.008
    return replace(word, phones=(replace(first, end=boundary), replace(second, start=boundary), *rest))


def anatomy(seed: int) -> Anatomy:
    size, degrees, vigour = np.random.default_rng(seed).uniform((0.92, -7, 0.9), (1.1, 7, 1.1))
    return Anatomy(size, degrees, vigour, seed)


def reader(seed: int, changed: Mapping[str, str] | None = None, text: str = WOLF) -> Reading:
    """A speaker of their own size and pace, tracked with 0.4 mm of noise. `changed` gives what is said for what."""
    words = timed(text, seed)
    times = np.arange(0, words[-1].end + 0.2, 1 / 60)
    shapes = tongue_shapes([p for word in words for p in word.phones], times, anatomy(seed), said=changed)
    points = to_screen(shapes + np.random.default_rng(seed).normal(0, 0.4, shapes.shape))
    return Reading(
        f"simulated {seed}",
        Contours(np.arange(len(times)), times, points, np.ones(points.shape[:2])),
        words,
        "textgrid",
    )
