"""The default tracker: the keypoint network on every frame, steadied over time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tongue.core.options import Setup
from tongue.core.signals import TONGUE_POINTS, Contours, Progress
from tongue.core.threads import on_all_cores
from tongue.tracking.network import Keypoints, predict, version
from tongue.tracking.smoothing import smooth
from tongue.tracking.view import View, find_view
from tongue.tracking.window import SIDE

_GLANCES = [(x, y, zoom) for zoom in (0.85, 1, 1.18) for x in (-0.03, 0.03) for y in (-0.03, 0.03)]
"""How a still's window is shifted and scaled for the looks that are averaged."""

_ENOUGH = 0.6
"""Once a video's view has been chosen, this much presence is as good as certain: an unusual shape is still a tongue."""


class KeypointTracker:
    def __init__(self, view: View) -> None:
        self.window, self.name = view.window, f"keypoints {version()}"

    def observe(self, pictures: Sequence[np.ndarray]) -> tuple[np.ndarray, ...]:
        return predict(pictures, [self.window] * len(pictures))

    def trace(self, times: np.ndarray, seen: Sequence[np.ndarray], progress: Progress) -> Contours:
        points, error, presence = seen
        settled = Keypoints(points, error, np.minimum(1, presence / _ENOUGH))
        return _contours(times, smooth(times, settled, abs(self.window.step)))


def track_stills(pictures: Iterable[np.ndarray], setup: Setup = Setup()) -> Contours:
    """Track unrelated pictures, each on its own. Their times are all 0."""

    def sight(picture: np.ndarray) -> Keypoints:
        view = find_view([picture], setup=setup)
        w = view.window
        windows = [replace(w, x=w.x + x * w.size, y=w.y + y * w.size, size=w.size * zoom) for x, y, zoom in _GLANCES]
        seen = predict([view.clean(picture)] * len(windows), windows)
        disagreement = np.linalg.norm(seen.points.std(axis=0), axis=1) * SIDE / w.size
        error = np.hypot(seen.error.mean(axis=0), disagreement)
        weights = np.repeat((seen.confidence[..., None] + 1e-3) ** 2, 2, axis=2)
        return Keypoints(np.average(seen.points, axis=0, weights=weights), error, seen.presence.mean())

    seen = Keypoints(*map(np.array, zip(*on_all_cores(sight, pictures), strict=True)))
    return _contours(np.zeros(len(seen.points)), seen)


def _contours(times: np.ndarray, seen: Keypoints) -> Contours:
    count, confidence = len(TONGUE_POINTS), seen.confidence
    landmarks = np.dstack([seen.points, confidence])[:, count:]
    return Contours(np.arange(len(times)), times, seen.points[:, :count], confidence[:, :count], landmarks)
