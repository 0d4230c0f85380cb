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
    sample = max(rows[:200], key=lambda row: _trailing_numbers(row[1]), default=(0, list[str]()))
    if _trailing_numbers(sample[1]) < 8:
        raise BadFile(path, "is not in a contour format that Tongue reads")
    start = next(
        i
        for i, (_, cells) in enumerate(rows)
        if len(cells) > 1 and any(parse_number(c) is not None for c in cells if c)
    )
    header = rows[start - 1][1] if start and sum(map(bool, rows[start - 1][1])) > 1 else []
    rows = rows[start:]
    spline_column, read = _layout(path, header, sample)
    shapes = _shapes(path, rows, sample, spline_column, read)

    timed, dated, prompted = _leading_columns(header, sample[1], spline_column)
    if timed is None and len(rows) > 1:
        raise BadFile(path, "has no column of times, so export it again with “Time of sample in recording”")
    times = np.array([0.0 if timed is None else numbers(path, row, [timed])[0] for row in rows])
    if not np.isfinite(times).all():
        raise BadFile(path, f"has no time on line {rows[int(np.isnan(times).argmax())][0]}")
    if dated is None and (np.diff(times) < 0).any():
        raise BadFile(path, "holds several recordings but no date column to tell them apart")
    words = () if dated is None else _lay_end_to_end(path, rows, times, dated, prompted)
    times, kept = np.unique(times, return_index=True)  # overlapping annotations export a frame twice
    return Contours(np.arange(len(times)), times, shapes[kept, :, :2], np.nan_to_num(shapes[kept, :, 2])), words


def _shapes(
    path: Path, rows: list[Row], sample: Row, spline_column: int, read: Callable[[Row], np.ndarray]
) -> np.ndarray:
    """Every row's points as (n, k, 3): x, y and confidence. `sample` is a row that has a whole spline."""
    width = len(sample[1])
    for line, cells in rows:
        if len(cells) != width and not width - _trailing_numbers(sample[1]) <= len(cells) <= spline_column + 1:
            raise BadFile(path, f"is cut short or damaged: line {line} has {len(cells)} columns, not {width}")
    blank = np.full_like(read(sample), np.nan)  # a frame with no spline has only its leading columns
    shapes = np.array([read(row) if len(row[1]) == width else blank for row in rows])
    shapes[..., 1] *= -1
    if not np.isfinite(shapes[..., 0]).any():
        raise BadFile(path, "holds no contour points")
    return shapes if tip_is_right(shapes[..., :2]) else shapes[:, ::-1]


def _leading_columns(header: list[str], cells: list[str], spline_column: int) -> tuple[int | None, ...]:
    """The columns of the time, the date and the prompt, by their names or else by what a row holds."""
    names = [name.lower() for name in header]
    leading = range(len(cells) - _trailing_numbers(cells) + 1)
    timed = [i for i, name in enumerate(names) if name.startswith("time")]
    timed = timed or [i for i in leading if i < spline_column and re.fullmatch(r"-?\d+[.,]\d+|0", cells[i])]
    dated = [i for i in leading if _DATE.match(cells[i])]
    after_date = [i for i in leading if dated and i > dated[0] and parse_number(cells[i]) is None]
    prompted = [i for i, name in enumerate(names) if name == "prompt"] if header else after_date
    return tuple(found[0] if found else None for found in (timed, dated, prompted))


def _lay_end_to_end(
    path: Path, rows: list[Row], times: np.ndarray, dated: int, prompted: int | None
) -> tuple[Word, ...]:
    """If the dates show several recordings, move their `times` onto one clock, and give a word for each."""
    for line, cells in rows:
        if not _DATE.match(cells[dated]):
            raise BadFile(path, f"has no date on line {line}, so that line is not a frame")
    takes = [list(group) for _, group in groupby(range(len(rows)), lambda i: rows[i][1][dated])]
    words, clock = list[Word](), 0.0
    for take in takes if len(takes) > 1 else []:
        half_step = float(np.median(np.diff(np.unique(times[take])))) / 2 if np.ptp(times[take]) else 0.01
        times[take] += clock + half_step - times[take].min()
        label = "" if prompted is None else " ".join(rows[take[0]][1][prompted].split())
        words.append(Word(label or str(len(words) + 1), clock, float(times[take].max()) + half_step))
        clock = words[-1].end + _PAUSE
    return tuple(words)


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
            count = int(whole[1]) if (whole := re.fullmatch(r"(\d+)(?:[.,]0*)?", first[at])) else 0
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
