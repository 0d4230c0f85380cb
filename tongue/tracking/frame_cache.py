"""A recording's frames around the tongue, as small JPEGs in one file, so that any frame shows at once."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from tongue.core.orientation import tip_is_right
from tongue.core.signals import Contours
from tongue.tracking.view import View
from tongue.tracking.window import Window

SIDE = 256
_MARGIN = 1.15


def window_for(view: View) -> Window:
    return replace(view.window, size=view.window.size * _MARGIN, side=SIDE)


def window_around(contours: Contours) -> Window:
    """The window for contours that have no pictures."""
    low, high = np.nanpercentile(contours.points.reshape(-1, 2), [0.5, 99.5], axis=0)
    mirrored = not tip_is_right(contours.points)
    x, y = ((low + high) / 2).tolist()
    return Window(x, y, 1.3 * float((high - low).max()) or 1.0, mirrored, side=SIDE)


def encode(picture: np.ndarray, window: Window) -> bytes:
    return cv2.imencode(".jpg", window.cut(picture), [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()


def read_frames(path: Path, ends: np.ndarray, rows: Sequence[int]) -> list[bytes]:
    """Some frames of the film at `path`, in which frame i ends at byte `ends[i]`."""
    frames = []
    with path.open("rb") as file:
        for row in rows:
            start = file.seek(int(ends[row - 1]) if row else 0)
            frames.append(file.read(int(ends[row]) - start))
    return frames
