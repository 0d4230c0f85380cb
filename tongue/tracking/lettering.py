"""Find writing that a scanner has drawn on its screen, such as a name, over the fan or beside it.

Writing is told from tissue by three things: it has thin upright strokes, they stand side by side, and they stay put
while the tongue moves. So nothing is found in a still or a frozen clip. Sizes are in the frame cache's pixels.
`benchmarks/lettering.py` measures what is covered. Trackers never see the patches.
"""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

_STROKE = np.ones((1, 7), np.uint8)
"""Anything narrower than this is a stroke."""
_FAINTEST = 6
"""Grey levels by which a stroke must stand out."""
_OVER_SPECKLE = 2.5
_REPEAT = 0.3
"""Frames that differ by fewer grey levels, on average, are the same one."""
_FEWEST_STROKES, _FEW_LETTERS = 4, 33
"""Writing has this many strokes in this width."""
_FEWEST_FRAMES, _LEAST_MOTION = 8, 0.35
"""With fewer distinct frames, or with less change as a share of the brightest echoes, tissue stays put as well."""
_LETTER_GAP, _SHORTEST_WORD, _MARGIN = (np.ones(shape, np.uint8) for shape in ((1, 9), (3, 9), (9, 25)))


def find_lettering(frames: Sequence[np.ndarray]) -> np.ndarray:
    """True on patches that cover the writing in some grey frames (side, side) from all over one recording.

    The patches are whole words with a margin, since a mask in the shape of the letters could be read.
    """
    distinct = 1 + sum(cv2.absdiff(one, following).mean() > _REPEAT for one, following in pairwise(frames))
    spare = distinct // 12  # a few frames may lack the writing, as when a capture starts on black
    ordered = np.sort(frames, axis=0, kind="stable")
    darkest, brightest = ordered[spare], ordered[-1 - spare]
    change = brightest - darkest
    if distinct < _FEWEST_FRAMES or _peak(change) <= _LEAST_MOTION * _peak(brightest):
        return np.zeros(change.shape, bool)

    always_light, always_dark = (
        np.sort([strokes(frame) for frame in frames], axis=0, kind="stable")[spare] for strokes in (_light, _dark)
    )
    never_fades = _stands_out(_light(darkest), np.maximum(2 * _FAINTEST, change / 2))
    calm_amid_change = _stands_out(_dark(change), np.maximum(3 * _FAINTEST, change / 2))
    kinds = (_stands_out(always_light, _FAINTEST), _stands_out(always_dark, _FAINTEST), never_fades, calm_amid_change)

    # Faint letters that adjoin plain ones belong to the same word.
    lines = cv2.morphologyEx(np.any(kinds, axis=0).astype(np.uint8), cv2.MORPH_CLOSE, _LETTER_GAP)
    words = cv2.dilate(cv2.morphologyEx(lines, cv2.MORPH_OPEN, _SHORTEST_WORD), _MARGIN)
    _, patches = cv2.connectedComponents(words)
    written = np.any([_side_by_side(strokes) for strokes in kinds], axis=0)
    return np.isin(patches, patches[written & (words > 0)])


def _side_by_side(strokes: np.ndarray) -> np.ndarray:
    """Where three neighbouring rows each cross several strokes. A steady tongue root is only one or two."""
    left_edges = np.diff(strokes.astype(np.float32), axis=1, prepend=0) > 0
    crossed = cv2.boxFilter(left_edges.astype(np.float32), -1, (_FEW_LETTERS, 1), normalize=False)
    return np.asarray(cv2.erode(crossed, np.ones((3, 1), np.uint8)) >= _FEWEST_STROKES)


def _stands_out(strength: np.ndarray, least: np.ndarray | int) -> np.ndarray:
    """Strokes stronger than `least`, and than the speckle, which also stays put in a short or mostly frozen clip."""
    speckle = np.percentile(strength, 90)
    return np.asarray(strength > np.maximum(least, _OVER_SPECKLE * speckle))


def _peak(picture: np.ndarray) -> float:
    """The level of a picture's brightest areas, single strokes aside."""
    return float(np.percentile(cv2.blur(picture, (9, 9)), 99))


def _light(picture: np.ndarray) -> np.ndarray:
    """How far each pixel's stroke is above what lies to its left and right."""
    return cv2.morphologyEx(picture, cv2.MORPH_TOPHAT, _STROKE)


def _dark(picture: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(picture, cv2.MORPH_BLACKHAT, _STROKE)
