"""The column-wise edge labeller of Jaumard-Hakoun et al., which they call Ref."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from tongue.core.signals import Contours, Progress
from tongue.tracking.view import View
from tongue.tracking.window import Window

COLUMNS = 99
"""The side of the region of interest, in its own pixels."""

POINTS = 24
CANDIDATES = 4

_NEAR_BEFORE = 2.5
"""Pixels: a candidate this near the previous frame's contour continues it."""

_STEEPEST = 3.0
_GAP = 10
"""Columns of shadow that a contour may cross."""

_NEAR_FIELD = (0.24, 0.42)
"""Shares of the fan's depth, over which echoes go from dimmed to whole."""

_SHORTEST = 8
_WHITE, _FAINTEST = 0.1, 2.0
"""White is brighter than this share of the frame's brightest line, and than this many grey levels."""

_REGION = 0.9
"""The region of interest's side, as a share of the view's window, which frames the tongue with a margin."""

_STILL_DIMMED = 0.5
"""The share of a still echo that is taken away. A tongue that hardly moves must stay in sight."""


class EdgeTracker:
    name = "edges 2"

    def __init__(self, view: View, glimpses: Sequence[np.ndarray]) -> None:
        self.window = replace(view.window, size=_REGION * view.window.size, side=COLUMNS)
        brightness = [_brightness(self.window.cut(view.clean(picture))) for picture in glimpses]
        self.still = _STILL_DIMMED * np.percentile(brightness, 15, axis=0).clip(0)
        left, top, right, bottom = view.box
        probe = self.window.from_picture(np.array([(left + right) / 2, top if view.window.upside_down else bottom]))
        depth = np.linalg.norm(np.indices((COLUMNS, COLUMNS)).T - probe, axis=2)
        self.gain = np.interp(depth * abs(self.window.step[1]) / (bottom - top), _NEAR_FIELD, (0.1, 1))

    def lines(self, picture: np.ndarray) -> np.ndarray:
        """The region's bright lines. Whatever never moves, or lies as near as the floor of the mouth, is dimmed."""
        return np.asarray((_brightness(self.window.cut(picture)) - self.still) * self.gain, np.float32)

    def observe(self, pictures: Sequence[np.ndarray]) -> tuple[np.ndarray, ...]:
        return (np.array([candidates(self.lines(picture)) for picture in pictures]),)

    def trace(self, times: np.ndarray, seen: Sequence[np.ndarray], progress: Progress) -> Contours:
        return contours(times, *label(seen[0]), self.window)


def _brightness(picture: np.ndarray) -> np.ndarray:
    """How much brighter each pixel is than its surroundings, with the speckle smoothed away."""
    grey = picture.astype(np.float32)
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 1.3) - cv2.GaussianBlur(grey, (0, 0), 6))


def candidates(bright: np.ndarray) -> np.ndarray:
    """(COLUMNS, CANDIDATES, 2): in each column, the rows where white lies over black, and how bright the white is.

    The brightest come first, and NaN fills the rest.
    """
    level = max(_FAINTEST, _WHITE * float(bright.max()))
    row, column = np.nonzero((bright[:-1] > level) & (bright[1:] <= level))
    above = bright[(row[:, None] - np.arange(7)).clip(0), column[:, None]]
    above = np.where(np.minimum.accumulate(above, axis=1) > level, above, 0)
    peak = above.max(axis=1)
    half = np.maximum(level, 0.5 * peak)  # the edge lies where the white has fallen to half its height
    up = (above >= half[:, None]).argmax(axis=1)
    white, black = bright[(row - up).clip(0), column], bright[row - up + 1, column]
    edge = row - up + ((white - half) / (white - black + 1e-6)).clip(0, 1)
    order = np.lexsort((-peak, column))
    rank = np.arange(len(order)) - np.searchsorted(column[order], column[order])
    order, rank = order[rank < CANDIDATES], rank[rank < CANDIDATES]
    found = np.full((COLUMNS, CANDIDATES, 2), np.nan, np.float16)
    found[column[order], rank] = np.column_stack([edge, peak])[order]
    return found


def label(frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The contour's row in each column of each frame, NaN where it has none, and a confidence for each."""
    chosen = np.full((len(frames), COLUMNS, 2), np.nan, np.float32)
    for index, frame in enumerate(frames):
        chosen[index] = choose(frame.astype(np.float32), chosen[index - 1, :, 0])
    rows, brightness = np.moveaxis(chosen, 2, 0)
    usual = np.nanmedian(brightness) if np.isfinite(brightness).any() else 1
    return rows, np.nan_to_num(brightness / (brightness + 0.3 * usual))


def choose(frame: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """One candidate a column: one next to the previous frame's contour, else one that continues the columns beside it.

    Each stretch that the previous contour suggests is grown into a whole contour, and so is the frame's brightest
    candidate, which lets a lost tongue be found again. The one with the most light wins.
    """
    rows, brightness = frame[..., 0], np.nan_to_num(frame[..., 1])
    beside = np.lib.stride_tricks.sliding_window_view(np.pad(previous, 1, constant_values=np.nan), 3)
    known = np.fmin.reduce(abs(rows[:, :, None] - beside[:, None]), axis=2) <= _NEAR_BEFORE
    merit = brightness * np.where(known, 1, 0.6)
    options = [
        [(r, m, k) for r, m, k in zip(*cells, strict=True) if m]
        for cells in zip(rows.tolist(), merit.tolist(), known.tolist(), strict=True)
    ]
    best, most, untried = np.full((COLUMNS, 2), np.nan), 0.0, merit.copy()
    for _ in range(3):
        column, rank = divmod(int(untried.argmax()), CANDIDATES)
        if not untried[column, rank]:
            break
        chain = _grow(options, column, rank, -1) | _grow(options, column, rank, 1)
        places = np.array(list(chain)), np.array(list(chain.values()))
        untried[places] = 0
        if len(chain) >= _SHORTEST and (light := float((merit[places] ** 1.5).sum())) > most:
            best, most = np.full((COLUMNS, 2), np.nan), light
            best[places[0]] = frame[places]
    return best


def _grow(options: list[list[tuple[float, float, bool]]], column: int, rank: int, step: int) -> dict[int, int]:
    """The rank of the candidate taken in each column, going one way from a start."""
    chain, row, slope, last = {column: rank}, options[column][rank][0], 0.0, column
    while 0 <= (column := column + step) < COLUMNS and (gap := abs(column - last)) <= _GAP:
        misses = [abs(r - row - slope * gap) for r, _, _ in options[column]]
        near = [(not options[column][i][2], miss, i) for i, miss in enumerate(misses) if miss <= _STEEPEST + 0.3 * gap]
        if near:
            chain[column] = rank = min(near)[2]
            slope = 0.7 * slope + 0.3 * (options[column][rank][0] - row) / gap
            row, last = options[column][rank][0], column
    return chain


def contours(times: np.ndarray, rows: np.ndarray, confidence: np.ndarray, window: Window) -> Contours:
    """A row for each of some evenly spaced columns of `window`, as `POINTS` points along each frame's contour."""
    count = rows.shape[1]
    columns = (np.arange(count) + 0.5) * window.side / count - 0.5
    points, sure = np.full((len(rows), POINTS, 2), np.nan), np.zeros((len(rows), POINTS))
    for index, (row, weight) in enumerate(zip(rows, confidence, strict=True)):
        found = np.isfinite(row)
        if found.sum() >= 3:
            arc = np.hypot(
                *np.diff([columns[found], row[found]], prepend=[columns[found][:1], row[found][:1]])
            ).cumsum()
            even = np.linspace(0, arc[-1], POINTS)
            x, y, sure[index] = (np.interp(even, arc, values[found]) for values in (columns, row, weight))
            points[index] = np.column_stack([x, y])
    return Contours(np.arange(len(rows)), times, window.to_picture(points), sure)
