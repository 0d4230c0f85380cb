"""Find writing that a scanner has drawn on its screen, such as a name, over the fan or beside it.

Writing is told from tissue by three things: it has thin upright strokes, they stand side by side, and they stay put
while the tongue moves. So nothing is found in a still or a frozen clip. Sizes are in the frame cache's pixels.
`benchmarks/lettering.py` measures what is covered. Trackers never see the patches.
"""

from collections.abc import Sequence

import cv2
import numpy as np

_STROKE = np.ones((1, 7), np.uint8)
"""Anything narrower than this is a stroke."""
_FAINTEST = 6
"""Grey levels by which a stroke must stand out."""
_FEWEST_FRAMES, _LEAST_MOTION = 16, 0.35
"""With fewer frames, or with less change as a share of the brightest echoes, tissue stays put as well."""
_LETTER_GAP, _SHORTEST_WORD, _MARGIN = (np.ones(shape, np.uint8) for shape in ((1, 9), (3, 9), (9, 25)))


def find_lettering(frames: Sequence[np.ndarray]) -> np.ndarray:
    """True on patches that cover the writing in some grey frames (side, side) from all over one recording.

    The patches are whole words with a margin, since a mask in the shape of the letters could be read.
    """
    spare = len(frames) // 16  # a few frames may lack the writing, as when a capture starts on black
    ordered = np.sort(frames, axis=0, kind="stable")
    darkest, brightest = ordered[spare], ordered[-1 - spare]
    change = brightest - darkest
    if len(frames) < _FEWEST_FRAMES or _peak(change) <= _LEAST_MOTION * _peak(brightest):
        return np.zeros(change.shape, bool)

    always_light, always_dark = (
        np.sort([strokes(frame) for frame in frames], axis=0, kind="stable")[spare] for strokes in (_light, _dark)
    )
    never_fades = _light(darkest) > np.maximum(2 * _FAINTEST, change / 2)
    calm_amid_change = _dark(change) > np.maximum(3 * _FAINTEST, change / 2)
    strokes = (np.maximum(always_light, always_dark) > _FAINTEST) | never_fades | calm_amid_change

    lines = cv2.morphologyEx(strokes.astype(np.uint8), cv2.MORPH_CLOSE, _LETTER_GAP)
    words = cv2.morphologyEx(lines, cv2.MORPH_OPEN, _SHORTEST_WORD)
    return cv2.dilate(words, _MARGIN) > 0


def _peak(picture: np.ndarray) -> float:
    """The level of a picture's brightest areas, single strokes aside."""
    return float(np.percentile(cv2.blur(picture, (9, 9)), 99))


def _light(picture: np.ndarray) -> np.ndarray:
    """How far each pixel's stroke is above what lies to its left and right."""
    return cv2.morphologyEx(picture, cv2.MORPH_TOPHAT, _STROKE)


def _dark(picture: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(picture, cv2.MORPH_BLACKHAT, _STROKE)
