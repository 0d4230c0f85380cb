"""How like a well-said phone each phone's audio is, between the same neighbours.

The classifier says which phone is nearest, and is soon certain. This says how near, so it grades an accent.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tongue.core.paths import SHIPPED
from tongue.speech.acoustics import COLUMN, SILENCE, Frames
from tongue.speech.forced import Segment

WEIGHTS = SHIPPED / "models" / "speech-prototypes.npy"
"""(3, 42, components): what a phone, the one before it and the one after it each add to its mean components."""


@cache
def shipped_prototypes() -> np.ndarray:
    return np.asarray(np.load(WEIGHTS))


def mean_components(frames: Frames, segments: Sequence[Segment]) -> np.ndarray:
    """(phones, components)"""
    return np.array([frames.components[segment.start : segment.end].mean(axis=0) for segment in segments])


def with_neighbours(segments: Sequence[Segment]) -> np.ndarray:
    """(3, phones): the class of each phone of a phrase, of the one before it and of the one after it."""
    classes = [SILENCE, *(COLUMN[segment.slot.symbol] for segment in segments), SILENCE]
    return np.array([classes[1:-1], classes[:-2], classes[2:]])


def likeness(components: np.ndarray, segments: Sequence[Segment], prototypes: np.ndarray) -> np.ndarray:
    """(phones, 42): the cosine between each phone's mean components and those of each class in its place."""
    _, before, after = with_neighbours(segments)
    expected = prototypes[0] + (prototypes[1, before] + prototypes[2, after])[:, None]
    lengths = np.linalg.norm(expected, axis=2) * np.linalg.norm(components, axis=1, keepdims=True)
    return np.asarray(np.einsum("pcn,pn->pc", expected, components) / (lengths + 1e-6))
