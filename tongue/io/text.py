"""Text files and the tables in them, as programs and spreadsheets save them."""

import csv
import io
import math
from collections.abc import Callable
from pathlib import Path

import chardet

from tongue.core.errors import BadFile
from tongue.io.recording import check_file

Row = tuple[int, list[str]]
"""A line's number and its cells."""

_MISSING = {"", "*", "na", "n/a", "nan", "null", "none", "#n/a", "-"}
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "cp1252")
MAX_TEXT_BYTES = 200 * 1024**2


def decode(data: bytes) -> str:
    """The text in `data`, or nothing if it is not text."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]
    return data.decode(encoding, "replace") if encoding else ""


def read_text(path: Path) -> str:
    check_file(path)
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise BadFile(path, "is larger than the limit of 200 MB for a text file")
    text = decode(path.read_bytes())
    if not text.strip() or "\0" in text:
        raise BadFile(path, "holds no readable text")
    return text


def split_rows(path: Path, text: str, delimiter: str) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise BadFile(path, f"is not a table from line {reader.line_num} on") from error
    return [row for row in rows if any(row[1])]


def find_table(path: Path, text: str, is_header: Callable[[list[str]], bool]) -> tuple[list[str], list[Row]] | None:
    """The header, in lower case, and the rows under it. The header itself shows which delimiter is in use."""
    top = "\n".join(text[:100_000].splitlines()[:30])
    for delimiter in ",\t;|":
        for index, (_, cells) in enumerate(split_rows(path, top, delimiter)):
            header = [" ".join(cell.lower().replace("_", " ").split()) for cell in cells]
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
