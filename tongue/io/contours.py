"""Contours with no picture: our own CSV, GetContours, DeepLabCut, EdgeTrak and AAA. The content tells them apart."""

from pathlib import Path

import numpy as np

from tongue.core.errors import BadFile
from tongue.core.signals import Contours, Word
from tongue.io.recording import NeedsRate, Recording, check_extent
from tongue.io.splines import read_splines
from tongue.io.text import Row, find_table, numbers, read_text

SUFFIXES = (".csv", ".tsv", ".con")
MAX_POINTS = 1000
MAX_CELLS = 20_000_000

_LONG = ("frame", "time", "point", "x", "y")
_LANDMARKS = ("hyoid", "mandible", "shorttendon")
_NOT_TONGUE = (*_LANDMARKS, "lip", "thyroid")


def read_contours(path: Path, rate: float | None = None, *, times: np.ndarray | None = None) -> Recording:
    """DeepLabCut and EdgeTrak files have no times: they take each frame's from `times`, or else from `rate`."""
    text = read_text(path)
    words: tuple[Word, ...] = ()
    mm = None
    if path.suffix.lower() == ".con":
        contours = _timed(path, *_edgetrak(path, text), rate, times)
    elif table := find_table(path, text, lambda header: set(_LONG) <= set(header)):
        contours = _long(path, *table)
    elif table := find_table(path, text, lambda header: header[0] == "bodyparts"):
        contours = _timed(path, *_deeplabcut(path, *table), rate, times)
    elif table := find_table(path, text, lambda header: len(set(_LONG) & set(header)) >= 3):
        raise BadFile(path, f"has no column named {' or '.join(name for name in _LONG if name not in table[0])}")
    elif find_table(path, text, lambda header: "likelihood" in header):
        raise BadFile(path, "looks like DeepLabCut's, but has no row that starts with “bodyparts”")
    else:
        (contours, words), mm = read_splines(path, text), 1.0
        _check_size(path, *contours.confidence.shape)
    if np.isfinite(contours.points).all(axis=2).sum(axis=1).max() < 3:
        raise BadFile(path, "has no frame with at least three contour points")
    check_extent(path, float(np.ptp(contours.times)))
    step = float(np.median(np.diff(contours.times))) if len(contours.times) > 1 else 0.02
    return Recording(path, float(contours.times[-1]) + step, contours=contours, mm_per_unit=mm, words=words)


def _check_size(path: Path, frames: int, points: int) -> None:
    if points > MAX_POINTS or points * frames > MAX_CELLS:
        raise BadFile(path, f"has more than the limit of {MAX_POINTS} points a frame or {MAX_CELLS:,} in all")


def _long(path: Path, header: list[str], rows: list[Row]) -> Contours:
    """A row per point. GetContours, known by its NOTE column, counts from 1."""
    if not rows:
        raise BadFile(path, "has a header but no contour points")
    names = [*_LONG, "confidence"] if "confidence" in header else list(_LONG)
    columns = [header.index(name) for name in names]
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise BadFile(path, f"has more columns on line {line} than in its header")
    table = np.array([numbers(path, row, columns) for row in rows])
    counts = table[:, [0, 2]] - ("note" in header)
    wrong = ~np.isfinite(table[:, 1]) | ~((counts >= 0) & (counts == counts.round())).all(axis=1)
    if wrong.any():
        raise BadFile(path, f"has no valid frame, time or point number on line {rows[wrong.argmax()][0]}")
    frames, first, row = np.unique(counts[:, 0].astype(int), return_index=True, return_inverse=True)
    point = counts[:, 1].astype(int)
    size = point.max() + 1
    _check_size(path, len(frames), size)
    times = table[first, 1]
    if (np.diff(times) <= 0).any():
        raise BadFile(path, f"has times that do not rise at frame {frames[1:][np.diff(times) <= 0][0]}")
    points, confidence = np.full((len(frames), size, 2), np.nan), np.zeros((len(frames), size))
    points[row, point] = table[:, 3:5]
    clash = (abs(points[row, point] - table[:, 3:5]) > 0).any(axis=1)
    if clash.any():
        raise BadFile(path, f"gives the point on line {rows[clash.argmax()][0]} twice, in different places")
    sure = np.nan_to_num(table[:, 5], nan=1) if "confidence" in names else np.ones(len(table))
    if not 0 <= sure.min() <= sure.max() <= 100:
        raise BadFile(path, "has confidences outside 0 to 1")
    confidence[row, point] = sure / 100 if sure.max() > 2 else sure.clip(0, 1)
    return Contours(frames, times, points, confidence * np.isfinite(points).all(axis=2))


def _deeplabcut(path: Path, parts: list[str], rows: list[Row]) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    if len(rows) < 2 or rows[0][1][0].lower() != "coords":
        raise BadFile(path, "lacks DeepLabCut's coords row, or any frames")
    coords = [cell.lower() for cell in rows[0][1]]
    starts = {
        parts[i].replace(" ", ""): i
        for i in range(min(len(parts), len(coords)))
        if coords[i : i + 3] == ["x", "y", "likelihood"]
    }
    tongue = [i for name, i in starts.items() if not any(other in name for other in _NOT_TONGUE)]
    if not tongue:
        raise BadFile(path, "has no tongue points with x, y and likelihood")
    _check_size(path, len(rows) - 1, len(tongue))

    def block(firsts: list[int]) -> np.ndarray:
        columns = [i + offset for i in firsts for offset in range(3)]
        return np.reshape([numbers(path, row, columns) for row in rows[1:]], (len(rows) - 1, -1, 3))

    frames = np.array([numbers(path, row, [0])[0] for row in rows[1:]])
    if not (np.diff(frames, prepend=-1) >= 1).all():
        raise BadFile(path, "has frame numbers that do not rise")
    landmarks = block([starts[name] for name in _LANDMARKS]) if set(_LANDMARKS) <= set(starts) else None
    return frames.astype(int), block(tongue), landmarks


def _edgetrak(path: Path, text: str) -> tuple[np.ndarray, np.ndarray, None]:
    rows = [(line, cells.split()) for line, cells in enumerate(text.splitlines(), 1) if cells.strip()]
    width = max(len(cells) for _, cells in rows)
    _check_size(path, width // 2, len(rows))
    if width % 2:
        raise BadFile(path, "does not have two columns, x and y, for each frame")
    points = np.reshape([numbers(path, row, range(width)) for row in rows], (len(rows), -1, 2)).swapaxes(0, 1)
    points[(points <= 0).all(axis=2)] = np.nan  # frames that were not tracked
    return np.arange(len(points)), np.dstack([points, np.ones(points.shape[:2])]), None


def _timed(
    path: Path,
    frames: np.ndarray,
    table: np.ndarray,
    landmarks: np.ndarray | None,
    rate: float | None,
    times: np.ndarray | None,
) -> Contours:
    if times is not None and frames[-1] >= len(times):
        raise BadFile(path, "has more frames than its recording")
    if times is None and not (rate and 0 < rate < np.inf):
        raise NeedsRate(path, "holds no times, so it needs a frame rate (--fps)")
    confidence = np.nan_to_num(table[..., 2]).clip(0, 1) * np.isfinite(table[..., :2]).all(axis=2)
    return Contours(
        frames, frames / (rate or 1) if times is None else times[frames], table[..., :2], confidence, landmarks
    )
