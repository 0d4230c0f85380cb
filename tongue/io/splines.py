"""AAA's spline exports: polar, Cartesian or named keypoints, in millimetres."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from tongue.core.errors import BadFile
from tongue.core.orientation import tip_is_right
from tongue.core.signals import Contours, Word
from tongue.io.text import Row, numbers, parse_number, split_rows

FAN_LINES = 42
OFF_THE_TONGUE = 0.1
"""Points that AAA is less sure of than this are left out."""

_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+\D+\d+:\d+")
_KEYPOINT = re.compile(r"([xy])(\d+) (.*)", re.IGNORECASE)
_PAUSE = 0.2


def _rows(path: Path, text: str) -> list[Row]:
    """AAA writes tabs, and a spreadsheet may have saved the file again with commas or semicolons."""

    def split(part: str, delimiter: str) -> list[Row]:
        rows = split_rows(path, part, delimiter)
        return [(line, cells[: max(i for i, cell in enumerate(cells) if cell) + 1]) for line, cells in rows]

    def fit(delimiter: str) -> int:
        return max((_trailing_numbers(cells) for _, cells in split(text[:100_000], delimiter)), default=0)

    return split(text, max("\t;,", key=fit))


def read_splines(path: Path, text: str) -> tuple[Contours, tuple[Word, ...]]:
    """Contours with y down and the tip taken to be on the right.

    An export of several recordings is laid end to end, and each becomes a word named by its prompt.
    """
    rows = _rows(path, text)
    first = max((cells for _, cells in rows[:200]), key=_trailing_numbers, default=list[str]())
    if _trailing_numbers(first) < 8:
        raise BadFile(path, "is not in a contour format that Tongue reads")
    start = next(
        i
        for i, (_, cells) in enumerate(rows)
        if len(cells) > 1 and any(parse_number(c) is not None for c in cells if c)
    )
    header = rows[start - 1][1] if start and sum(map(bool, rows[start - 1][1])) > 1 else []
    rows = rows[start:]
    start_column, read = _layout(path, header, next(row for row in rows if row[1] is first))
    for line, cells in rows:
        if len(cells) != len(first) and not len(first) - _trailing_numbers(first) <= len(cells) <= start_column + 1:
            raise BadFile(path, f"is cut short or damaged: line {line} has {len(cells)} columns, not {len(first)}")
    blank = np.full_like(read((0, first)), np.nan)  # a frame with no spline has only its leading columns
    shapes = np.array([read(row) if len(row[1]) == len(first) else blank for row in rows])
    shapes[..., 1] *= -1
    if not np.isfinite(shapes[..., 0]).any():
        raise BadFile(path, "holds no contour points")
    if not tip_is_right(shapes[..., :2]):
        shapes = shapes[:, ::-1]

    names = [name.lower() for name in header]
    leading = range(len(first) - _trailing_numbers(first) + 1)
    timed = [i for i, name in enumerate(names) if name.startswith("time")]
    timed = timed or [i for i in leading if i < start_column and re.fullmatch(r"-?\d+[.,]\d+|0", first[i])]
    if not timed and len(rows) > 1:
        raise BadFile(path, "has no column of times, so export it again with “Time of sample in recording”")
    times = np.array([numbers(path, row, timed[:1])[0] if timed else 0.0 for row in rows])
    dated = next((i for i in leading if _DATE.match(first[i])), None)
    after_date = [i for i in leading if dated is not None and i > dated and parse_number(first[i]) is None]
    prompted = [names.index("prompt")] if "prompt" in names else [] if header else after_date[:1]

    takes = [
        [i for i, _ in group]
        for _, group in groupby(enumerate(rows), lambda row: row[1][1][dated] if dated is not None else "")
    ]
    words, clock = list[Word](), 0.0
    for take in takes if len(takes) > 1 else []:
        order = np.argsort(times[take], kind="stable")
        half_step = float(np.median(np.diff(np.unique(times[take])))) / 2 if np.ptp(times[take]) else 0.01
        shapes[take], times[take] = shapes[take][order], times[take][order] - times[take].min() + clock + half_step
        label = " ".join(rows[take[0]][1][prompted[0]].split()) if prompted else ""
        words.append(Word(label or str(len(words) + 1), clock, float(times[take[-1]]) + half_step))
        clock = words[-1].end + _PAUSE
    if not np.isfinite(times).all():
        raise BadFile(path, f"has no time on line {rows[int(np.isnan(times).argmax())][0]}")
    if dated is None and (np.diff(times) < 0).any():
        raise BadFile(path, "holds several recordings but no date column to tell them apart")
    times, kept = np.unique(times, return_index=True)  # overlapping annotations export a frame twice
    return Contours(np.arange(len(times)), times, shapes[kept, :, :2], np.nan_to_num(shapes[kept, :, 2])), tuple(words)


def _trailing_numbers(cells: list[str]) -> int:
    """How many cells at the end of a row are numbers or marked as missing."""
    return next((n for n, cell in enumerate(reversed(cells)) if not cell or parse_number(cell) is None), len(cells))


def _layout(path: Path, header: list[str], sample: Row) -> tuple[int, Callable[[Row], np.ndarray]]:
    """The spline's first column, and how to read a row's points as (k, 3): x, y and confidence."""
    first = sample[1]
    width, run = len(first), _trailing_numbers(first)
    named = [(i, match[3].lower()) for i, name in enumerate(header) if (match := _KEYPOINT.fullmatch(name))]
    if named:
        spline = next((name for _, name in named if "tongue" in name), named[0][1])
        columns = [i for i, name in named if name == spline]
    else:
        for at in range(width - run, width):
            count = int(first[at]) if first[at].isdigit() else 0
            if count > 2 and width - at - 1 in (2 * count, 3 * count):
                angles = np.diff(numbers(path, sample, range(at + 1 + count, at + 1 + 2 * count)))
                if np.ptp(angles) < 0.01:
                    return at, partial(_polar, path, range(at + 1, width), count)
        if run in (22, 30):  # DeepLabCut's eleven points, perhaps with the landmarks
            columns = list(range(width - run, width - run + 22))
        elif 2 * FAN_LINES <= run < 3 * FAN_LINES:
            columns = list(range(width - 2 * FAN_LINES, width))
        else:
            raise BadFile(path, "does not show which columns hold the tongue, so export one spline, with a header")
    return columns[0], partial(_cartesian, path, columns[: len(columns) // 2 * 2])


def _cartesian(path: Path, columns: list[int], row: Row) -> np.ndarray:
    points = np.reshape(numbers(path, row, columns), (-1, 2))
    return np.column_stack([points, np.isfinite(points).all(axis=1)])


def _polar(path: Path, columns: range, count: int, row: Row) -> np.ndarray:
    radius, angle, *rest = np.reshape(numbers(path, row, columns), (-1, count))
    confidence = np.clip(rest[0] / 100, 0, 1) if rest else np.ones(count)
    radius = np.where(confidence > OFF_THE_TONGUE, radius, np.nan)
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle), confidence * np.isfinite(radius)])
