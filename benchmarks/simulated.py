"""Simulated readers of the passage, with known errors. They check the logic, and are no evidence of accuracy."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from tongue.core.reading import Reading
from tongue.core.signals import Contours, Word
from tongue.demo.articulation import TARGETS, Anatomy, tongue_shapes
from tongue.demo.scanner import to_screen
from tongue.feedback.compare import compare
from tongue.feedback.results import Comparison
from tongue.speech.passage import WOLF, parse
from tongue.speech.phones import place, pronounce

RETROFLEX = np.array([6.0, -3, -7, 0, 10])
CHANGES = [
    ("R", 4, -9, "raise", "tip"),
    ("L", 0, -8, "back", "root"),
    ("IY", 2, -9, "raise", "middle"),
    ("S", 1, 8, "lower", "back"),
]
"""A sound, which of its five heights is changed and by how many mm, and the advice that would undo it."""


def timed(text: str, seed: int) -> tuple[Word, ...]:
    rng, words, clock = np.random.default_rng(seed), [], 0.2
    for word in parse(text):
        length = len(pronounce(word.text)) * rng.uniform(0.085, 0.125)
        words.append(place(replace(word, start=clock, end=clock + length)))
        clock += length + 0.06
    return tuple(words)


def anatomy(seed: int) -> Anatomy:
    size, degrees, vigour = np.random.default_rng(seed).uniform((0.92, -7, 0.9), (1.1, 7, 1.1))
    return Anatomy(size, degrees, vigour, seed)


def reader(seed: int, changed: Mapping[str, np.ndarray] | None = None, text: str = WOLF) -> Reading:
    """A speaker of their own size and pace, with other targets for the `changed` sounds, tracked with 0.4 mm
    of noise."""
    words = timed(text, seed)
    times = np.arange(0, words[-1].end + 0.2, 1 / 60)
    shapes = tongue_shapes(
        [p for word in words for p in word.phones], times, anatomy(seed), targets=TARGETS | dict(changed or {})
    )
    points = to_screen(shapes + np.random.default_rng(seed).normal(0, 0.4, shapes.shape))
    return Reading(
        f"simulated {seed}",
        Contours(np.arange(len(times)), times, points, np.ones(points.shape[:2])),
        words,
        "textgrid",
    )


def tally(result: Comparison, symbol: str) -> tuple[int, int, int]:
    """How many words have the sound, how many of those are flagged, and how many others are."""
    have = [j for j in result.words if any(phone.symbol == symbol for phone in j.word.phones)]
    caught = sum(j.verdict == "different" for j in have)
    return len(have), caught, len(result.flagged) - caught


def table() -> Iterator[dict[str, object]]:
    natives = [reader(seed) for seed in (1, 2, 3)]

    def row(case: str, result: Comparison, symbol: str, advice: tuple[str, ...] = ()) -> dict[str, object]:
        have, caught, others = tally(result, symbol)
        right = sum((j.advice.direction, j.advice.part) == advice for j in result.flagged if j.advice)
        return {
            "learner": case,
            "words flagged": f"{caught} of {have}",
            "with the right advice": right if advice else "",
            "others flagged": others,
        }

    for seed, (symbol, height, mm, *advice) in enumerate(CHANGES, 4):
        learner = reader(seed, {symbol: TARGETS[symbol] + mm * np.eye(5)[height]})
        yield row(
            f"every {symbol} with the {advice[1]} off by {abs(mm)} mm", compare(learner, natives), symbol, tuple(advice)
        )
    variant = reader(9, {"R": RETROFLEX})
    yield row(
        "retroflex r, like one reference of three", compare(variant, [*natives[:2], reader(3, {"R": RETROFLEX})]), "R"
    )
    yield row("retroflex r, like no reference", compare(variant, natives), "R")
