"""Text files and the tables in them, as programs and spreadsheets save them."""

import codecs
import csv
import io
import math
import re
from collections.abc import Callable
from pathlib import Path

import chardet

from tongue.core.errors import BadFile
from tongue.io.recording import check_file

Row = tuple[int, list[str]]
"""A line's number and its cells."""

_MISSING = {"", "*", "na", "n/a", "nan", "null", "none", "#n/a", "-"}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_EAST_ASIAN = ("cp932", "cp949", "gb18030")
MAX_TEXT_BYTES = 200 * 1024**2


def decode(data: bytes, western: str = "cp1252") -> tuple[str, bool]:
    """The text in `data`, or nothing if it is not text; and whether its encoding is beyond reasonable doubt.

    A few names are little to go on. Any bytes can pass for Western letters, so that encoding needs the wider lead.
    """
    best, *rivals = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=max(1, len(data)),
        include_encodings=(*_UNICODE, *_EAST_ASIAN, western),
        no_match_encoding="utf-8",
    )
    if best["encoding"] is None:
        return "", False
    text, encoding = data.decode(best["encoding"], "replace"), codecs.lookup(best["encoding"]).name
    lead = 10 if encoding == western else 3
    unrivalled = encoding in _UNICODE or all(best["confidence"] > lead * rival["confidence"] for rival in rivals)
    return text, unrivalled and "\N{REPLACEMENT CHARACTER}" not in text


def read_text(path: Path, *, holds_names: bool = False) -> str:
    """A file that `holds_names` is refused if they might come out garbled."""
    check_file(path)
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise BadFile(path, "is larger than the limit of 200 MB for a text file")
    text, sure = decode(path.read_bytes())
    if not text.strip() or "\0" in text:
        raise BadFile(path, "holds no readable text")
    if holds_names and not sure:
        raise BadFile(path, "is in an encoding that cannot be told for sure, so save it as “CSV UTF-8” or as .xlsx")
    return text


def split_rows(path: Path, text: str, delimiter: str) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise BadFile(path, f"is not a table from line {reader.line_num} on") from error
    return [row for row in rows if any(row[1])]


def natural_order(name: str) -> str:
    """A key that sorts "sentence 2" before "sentence 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.lower())


def headings(cells: list[str]) -> list[str]:
    """Cells in lower case, with single spaces between their words."""
    return [" ".join(cell.lower().replace("_", " ").split()) for cell in cells]


def find_table(path: Path, text: str, is_header: Callable[[list[str]], bool]) -> tuple[list[str], list[Row]] | None:
    """The header, in lower case, and the rows under it. The header itself shows which delimiter is in use."""
    top = "\n".join(text[:100_000].splitlines()[:30])
    for delimiter in ",\t;|":
        for index, (_, cells) in enumerate(split_rows(path, top, delimiter)):
            header = headings(cells)
            if is_header(header):
                return header, [row for row in split_rows(path, text, delimiter)[index + 1 :] if row[1] != cells]
    return None


def parse_number(cell: str) -> float | None:
    """A cell's number, with either decimal mark: NaN if it is marked as missing, None if it is something else."""
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return math.nan if cell.lower() in _MISSING else None
    return None if abs(value) > 1e12 else value


def numbers(path: Path, row: Row, columns: range | list[int]) -> list[float]:
    """The numbers in some columns of a row."""
    line, cells = row
    if max(columns, default=-1) >= len(cells):
        raise BadFile(path, f"is cut short or damaged: line {line} has too few columns")
    values = []
    for column in columns:
        value = parse_number(cells[column])
        if value is None:
            raise BadFile(path, f"has “{cells[column][:30]}” on line {line}, where a number belongs")
        values.append(value)
    return values
