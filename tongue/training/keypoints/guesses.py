"""Label frames of unlabelled video with a network's best guess."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from tongue.io.files import open_recording
from tongue.io.recording import spread
from tongue.tracking.network import average_of_glances
from tongue.tracking.view import View, find_view
from tongue.training.keypoints.labels import Labelled

_FRAMES_EACH = 32
_LEAST_PRESENCE = 0.8
_FAN_HEIGHT = 200
"""In pixels, about as in the labelled frames."""


def guessed(video: Path, weights: Path) -> Iterator[Labelled]:
    """Frames from all over an upright video, cut to the fan with the tip on the right. It counts as one speaker."""
    pictures = open_recording(video).pictures
    assert pictures is not None
    view, wanted = find_view(pictures.glimpse()), set(spread(pictures.count, _FRAMES_EACH))
    for index, frame in enumerate(pictures.stream()):
        if index in wanted:
            picture = view.clean(frame.picture)
            seen = average_of_glances(picture, view.window, weights)
            if seen.presence > _LEAST_PRESENCE:
                yield Labelled(video.stem, video, *_fan_alone(picture, seen.points, view), np.nan, guessed=True)


def _fan_alone(picture: np.ndarray, points: np.ndarray, view: View) -> tuple[np.ndarray, np.ndarray]:
    left, top, right, bottom = view.box
    scale = _FAN_HEIGHT / (bottom - top)
    fan, points = picture[top:bottom, left:right], points - (left, top)
    if view.window.mirrored:
        fan, points[:, 0] = fan[:, ::-1], right - left - 1 - points[:, 0]
    return cv2.resize(fan, None, None, scale, scale, cv2.INTER_AREA), (points + 0.5) * scale - 0.5
