"""The default tracker: the keypoint network on every frame, steadied over time."""

from collections.abc import Iterable, Sequence

import numpy as np

from tongue.core.options import Setup
from tongue.core.signals import TONGUE_POINTS, Contours, Progress
from tongue.core.threads import on_all_cores
from tongue.tracking.network import Keypoints, average_of_glances, predict, version
from tongue.tracking.smoothing import smooth
from tongue.tracking.view import View, find_view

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
        return average_of_glances(view.clean(picture), view.window)

    seen = Keypoints(*map(np.array, zip(*on_all_cores(sight, pictures), strict=True)))
    return _contours(np.zeros(len(seen.points)), seen)


def _contours(times: np.ndarray, seen: Keypoints) -> Contours:
    count, confidence = len(TONGUE_POINTS), seen.confidence
    landmarks = np.dstack([seen.points, confidence])[:, count:]
    return Contours(np.arange(len(times)), times, seen.points[:, :count], confidence[:, :count], landmarks)
