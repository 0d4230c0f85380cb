"""MUTIS, the histograms of gradients of Moriya, Yaguchi and Wilson."""

import threading

import cv2
import numpy as np

from tongue.tracking.view import View

WIDTH, HEIGHT, CELL, DIRECTIONS = 640, 480, 32, 8
DIMENSIONS = (WIDTH // CELL - 2) * (HEIGHT // CELL - 2) * DIRECTIONS

_LOG = (255 * np.log1p(np.arange(256)) / np.log(256)).round().astype(np.uint8)
_ROWS = np.arange(0, HEIGHT, 2)
"""The gradient is sampled on every other row: a block still has 4,608 samples, for half the work."""

_LANES = 4
"""Neighbouring pixels add to separate copies of their cell's histogram, so that no sum waits for the one before."""

_HISTOGRAMS = _LANES, HEIGHT // CELL, WIDTH // CELL, DIRECTIONS
_COLUMNS = np.arange(WIDTH)
_FIRST_BIN = np.ravel_multi_index((_COLUMNS % _LANES, _ROWS[:, None] // CELL, _COLUMNS // CELL, 0), _HISTOGRAMS)


class _Planes(threading.local):
    """Each thread's working arrays. Asking the system for them afresh takes longer than the arithmetic."""

    def __init__(self) -> None:
        self.across, self.down, self.magnitude, self.angle = np.empty((4, *_FIRST_BIN.shape), np.float32)
        self.bins, self.weights = np.empty(_FIRST_BIN.shape, np.intp), np.empty(_FIRST_BIN.shape)


_planes = _Planes()


def mutis_of(picture: np.ndarray, view: View) -> np.ndarray:
    """(1872,): MUTIS of the fan in a scanner's picture."""
    return mutis(fan_of(picture, view))


def fan_of(picture: np.ndarray, view: View) -> np.ndarray:
    """The fan alone at the paper's size, upright, with the tip on the right."""
    left, top, right, bottom = view.box
    fan = picture[top:bottom, left:right]
    if view.window.mirrored or view.window.upside_down:
        fan = cv2.flip(fan, view.window.mirrored - 2 * (view.window.mirrored and view.window.upside_down))
    while fan.shape[0] >= 2 * HEIGHT:
        fan = cv2.pyrDown(fan)
    return cv2.resize(fan, (WIDTH, HEIGHT))


def mutis(fan: np.ndarray) -> np.ndarray:
    """(1872,) from a 640x480 picture: gradient magnitudes by direction, over each 3x3 cells, as shares of their sum."""
    p = _planes
    p.across[:], p.down[:] = (gradient[::2] for gradient in cv2.spatialGradient(cv2.LUT(cv2.medianBlur(fan, 3), _LOG)))
    p.weights[:] = cv2.cartToPolar(p.across, p.down, p.magnitude, p.angle)[0]
    direction = np.asarray(cv2.convertScaleAbs(p.angle, alpha=DIRECTIONS / (2 * np.pi)), np.uint8) & (DIRECTIONS - 1)
    np.add(_FIRST_BIN, direction, out=p.bins)
    cells = np.bincount(p.bins.ravel(), p.weights.ravel(), _FIRST_BIN[-1, -1] + DIRECTIONS)
    pooled = cv2.boxFilter(cells.reshape(_HISTOGRAMS).sum(axis=0), -1, (3, 3), normalize=False)[1:-1, 1:-1]
    return np.asarray(pooled / (pooled.sum(axis=2, keepdims=True) + 1e-9), np.float16).ravel()
