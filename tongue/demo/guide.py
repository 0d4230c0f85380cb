"""Draws the Guide's simulated scans, a good one and the usual bad ones: `python -m tongue.demo.guide`."""

import cv2
import numpy as np

from tongue.core.paths import SHIPPED
from tongue.demo import scanner
from tongue.demo.articulation import Anatomy, tongue_shapes

PICTURES = SHIPPED / "data" / "guide"


def scans() -> dict[str, np.ndarray]:
    """Grey pictures, by the names that the Guide knows them by."""
    good = _scan(Anatomy())
    x, y = np.meshgrid(np.arange(scanner.WIDTH) - scanner.ORIGIN[0], scanner.ORIGIN[1] - np.arange(scanner.HEIGHT))
    bearing, above_labels = np.arctan2(x, y), np.hypot(x, y) < 230
    dry = np.exp(-(((bearing - 0.3) / 0.2) ** 4)) + np.exp(-(((bearing + 0.45) / 0.13) ** 4))
    doubled = (_scan(Anatomy(size=0.93)) + _scan(Anatomy(size=1.1, seed=3))) / 2
    return {
        "good": good,
        "dry": good * (1 - 0.92 * dry * above_labels),
        "tilted": _scan(Anatomy(probe_degrees=-48)),
        "off-midline": doubled,
        "too-deep": _scan(Anatomy(size=0.52)),
        "too-bright": 255 * np.tanh(good / 62),
    }


def _scan(anatomy: Anatomy) -> np.ndarray:
    times = np.zeros(1)
    return next(scanner.frames(tongue_shapes([], times, anatomy), times, anatomy)).picture.astype(float)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    for name, picture in scans().items():
        cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8))[1].tofile(PICTURES / f"{name}.jpg")
