"""A simulated scanner's screen: speckle in a fan, a bright tongue surface, two shadows and some labels."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from tongue.core.signals import Frame
from tongue.demo.articulation import Anatomy
from tongue.tracking.msd import spline

WIDTH, HEIGHT = 400, 280
ORIGIN, PIXELS_PER_MM = np.array([200, 266]), 2.5

_ANGLES, _DEPTHS = np.linspace(-1.15, 1.15, 128), np.linspace(10, 90, 200)
_LINGERING = 0.97


def to_screen(shapes: np.ndarray) -> np.ndarray:
    return np.asarray(ORIGIN + shapes * (1, -1) * PIXELS_PER_MM)


def frames(shapes: np.ndarray, times: np.ndarray, anatomy: Anatomy) -> Iterator[Frame]:
    rng = np.random.default_rng(anatomy.seed)
    x, y = np.meshgrid(np.arange(WIDTH) - ORIGIN[0], ORIGIN[1] - np.arange(HEIGHT))
    line: Any = np.interp(np.arctan2(x, y), _ANGLES, np.arange(len(_ANGLES)), -9, -9).astype(np.float32)
    sample: Any = np.interp(np.hypot(x, y) / PIXELS_PER_MM, _DEPTHS, np.arange(len(_DEPTHS)), -9, -9).astype(np.float32)
    angle, depth = _ANGLES[:, None] + np.radians(anatomy.probe_degrees), _DEPTHS / anatomy.size
    beyond = 1 / (1 + np.exp((24 - depth) / 2))
    lit = 1 - beyond * (0.85 / (1 + np.exp((0.8 - angle) / 0.04)) + 0.7 / (1 + np.exp((angle + 1.02) / 0.05)))
    floor = 70 * np.exp(-(((_DEPTHS - 12.5) / 3) ** 2)) * (1 + 0.5 * np.sin(3 * _DEPTHS))
    floor = floor + 55 * np.exp(-(((depth - 23 - 4 * angle) / 1.5) ** 2) - ((angle - 0.5) / 0.35) ** 2)
    floor -= 28 * np.exp(-(((depth - 19) / 2.5) ** 2) - (angle / 0.7) ** 2)
    labels, field = _labels(), rng.standard_normal((*lit.shape, 2))
    for time, shape in zip(times, shapes, strict=True):
        curve = spline(shape)
        bearing = np.maximum.accumulate(np.arctan2(*curve.T))
        surface = np.interp(_ANGLES, bearing, np.hypot(*curve.T))
        facing = 1 / np.hypot(1, np.gradient(surface, _ANGLES) / surface)
        ends = np.clip((_ANGLES - bearing[0]) / 0.12, 0, 1) * np.clip((bearing[-1] + 0.04 - _ANGLES) / 0.08, 0, 1)
        above = _DEPTHS - surface[:, None]
        band = np.exp(-(((above - 1.5) * facing[:, None] / 1.3) ** 2)) + 0.2 * np.exp(-above.clip(0) / 6) * (above > 1)
        tissue = np.where(above < 0, 52 - 18 * np.exp(above.clip(None, 0) / 5), 36 * np.exp(-above / 70))
        field = _LINGERING * field + np.sqrt(1 - _LINGERING**2) * rng.standard_normal(field.shape)
        speckle = np.linalg.norm(cv2.GaussianBlur(field, (0, 0), 0.6, sigmaY=0.9), axis=2) / 0.47
        echo = (tissue + floor) * lit * (0.55 + 0.45 * speckle) + 200 * band * (ends * facing**2)[:, None] * (
            0.8 + 0.2 * speckle
        )
        fan = cv2.remap((echo + 14).clip(0, 255).astype(np.uint8), sample, line, cv2.INTER_LINEAR)
        yield Frame(float(time), np.maximum(fan, labels))


def _labels() -> np.ndarray:
    screen = np.zeros((HEIGHT, WIDTH), np.uint8)
    for text, place in {"SIMULATED": (8, 20), "5.0 MHz  D 9 cm": (280, 20), "Gain 54": (8, 270)}.items():
        cv2.putText(screen, text, place, cv2.FONT_HERSHEY_SIMPLEX, 0.42, 220)
    screen[41:266:25, 392:397] = 200
    return screen
