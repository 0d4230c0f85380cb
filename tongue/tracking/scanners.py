"""Tell one scanner's screen from another's."""

from collections.abc import Sequence

import cv2
import numpy as np

_CELLS = (32, 24)
_SAME_BELOW = 0.08
"""The share of cells that may differ between two recordings from one scanner."""


def signature(glimpses: Sequence[np.ndarray]) -> str:
    """A scanner's screen without its speaker: its size, and which parts of it are dark, drawn or moving."""
    darkest, brightest = np.minimum.reduce(glimpses), np.maximum.reduce(glimpses)
    kinds = [brightest < 12, (darkest >= 12) & (brightest - darkest < 4), brightest - darkest >= 4]
    shares = [cv2.resize(kind.astype(np.float32), _CELLS, interpolation=cv2.INTER_AREA) for kind in kinds]
    return f"{darkest.shape[1]}x{darkest.shape[0]} " + "".join(map(str, np.argmax(shares, axis=0).ravel()))


def same_scanner(screen: str, others: Sequence[str]) -> list[str]:
    """Those of the signatures `others` that are of the same scanner as `screen`, the closest first."""

    def difference(other: str) -> float:
        if other.split()[0] != screen.split()[0]:
            return 1
        return float(np.mean([a != b for a, b in zip(other, screen, strict=True)]))

    return sorted((other for other in others if difference(other) < _SAME_BELOW), key=difference)
