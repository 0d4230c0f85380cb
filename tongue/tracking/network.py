"""Run the shipped keypoint network."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from tongue.core.onnx_runtime import session
from tongue.core.paths import SHIPPED
from tongue.tracking.window import SIDE, Window

WEIGHTS = SHIPPED / "models" / "keypoints.onnx"

HALF_SURE = 3.0
"""The expected error, in window pixels of about 0.6 mm, at which a point's confidence is one half."""

_GLANCES = [(x, y, zoom) for zoom in (0.85, 1, 1.18) for x in (-0.03, 0.03) for y in (-0.03, 0.03)]
"""How a window is shifted and scaled for the looks that are averaged."""

_CODEC_NOISE = 2
"""Grey levels by which a codec may change a repeated frame. Speckle changes far more between real frames."""


class Keypoints(NamedTuple):
    """What the network saw through n windows."""

    points: np.ndarray
    """(n, 14, 2) in pixels of the pictures."""
    error: np.ndarray
    """(n, 14): the expected error in window pixels."""
    presence: np.ndarray
    """(n,): the probability that the window shows a tongue the right way round."""

    @property
    def confidence(self) -> np.ndarray:
        return np.asarray(self.presence[:, None] / (1 + (self.error / HALF_SURE) ** 2))


@cache
def version() -> str:
    return hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:8]


def predict(pictures: Sequence[np.ndarray], windows: Sequence[Window], weights: Path | None = None) -> Keypoints:
    """The keypoints in each picture's window. A frame that repeats the one before it is not run again."""
    cuts = np.array([window.cut(picture) for picture, window in zip(pictures, windows, strict=True)])
    fresh, sources = _without_repeats(cuts)
    points, log_error, log_odds = (
        output[sources] for output in session(weights or WEIGHTS).run(None, {"windows": cuts[fresh]})
    )
    placed = np.array([window.to_picture(found) for window, found in zip(windows, points, strict=True)])
    return Keypoints(placed, np.exp(log_error), 1 / (1 + np.exp(-log_odds.clip(-30, 30))))


def average_of_glances(picture: np.ndarray, window: Window, weights: Path | None = None) -> Keypoints:
    """One picture's keypoints, from a dozen windows near this one. Their disagreement adds to the error."""
    windows = [
        replace(window, x=window.x + x * window.size, y=window.y + y * window.size, size=window.size * zoom)
        for x, y, zoom in _GLANCES
    ]
    seen = predict([picture] * len(windows), windows, weights)
    disagreement = np.linalg.norm(seen.points.std(axis=0), axis=1) * SIDE / window.size
    trust = np.repeat((seen.confidence[..., None] + 1e-3) ** 2, 2, axis=2)
    points = np.average(seen.points, axis=0, weights=trust)
    return Keypoints(points, np.hypot(seen.error.mean(axis=0), disagreement), seen.presence.mean())


def _without_repeats(cuts: np.ndarray) -> tuple[list[int], list[int]]:
    """The indices of the windows that differ from the last such one, and for every window, which of those it is."""
    fresh: list[int] = []
    sources = []
    for index, cut in enumerate(cuts):
        if not fresh or cv2.norm(cut, cuts[fresh[-1]], cv2.NORM_INF) > _CODEC_NOISE:
            fresh.append(index)
        sources.append(len(fresh) - 1)
    return fresh, sources
