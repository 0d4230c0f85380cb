"""Label frames of unlabelled video with a network's best guess."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from tongue.io.files import open_recording
from tongue.io.recording import spread
from tongue.tracking.network import average_of_glances
from tongue.tracking.view import find_view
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
    left, top, right, bottom = view.box
    scale = _FAN_HEIGHT / (bottom - top)
    for index, frame in enumerate(pictures.stream()):
        if index in wanted:
            fan = view.clean(frame.picture)[top:bottom, left:right]
            fan = cv2.resize(fan[:, ::-1] if view.window.mirrored else fan, None, None, scale, scale, cv2.INTER_AREA)
            seen = average_of_glances(view.clean(frame.picture), view.window, weights)
            points = (seen.points - (left, top) + 0.5) * scale - 0.5
            if view.window.mirrored:
                points[:, 0] = fan.shape[1] - 1 - points[:, 0]
            if seen.presence > _LEAST_PRESENCE:
                yield Labelled(video.stem, video, np.ascontiguousarray(fan), points, np.nan, guessed=True)
