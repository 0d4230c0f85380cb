"""Class lists: who is who, as a CSV file or an Excel workbook."""

import unicodedata
import warnings
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from tongue.core.errors import BadFile, TongueError
from tongue.io.folders import name_key
from tongue.io.recording import check_file
from tongue.io.text import Row, find_table, headings, read_text

Role = Literal["learner", "native"]
MAX_NAME = 200
MAX_LINES = 10_000
SUFFIXES = (".csv", ".tsv", ".xlsx")

_MAX_COLUMNS = 100
_MAX_WORKBOOK_BYTES = 50 * 1024**2
_COLUMNS = {
    "name": ("name", "full name", "student name", "speaker name", "speaker", "student", "名前", "氏名"),
    "role": ("role", "type", "役割"),
    "first_language": ("first language", "l1", "native language", "mother tongue", "母語"),
    "accent": ("accent",),
    "language": ("language", "page language", "言語"),
    "cohort": ("group", "cohort", "study group", "グループ"),
    "folder": ("folder", "file", "id", "student id", "学籍番号"),
    "student_id": ("id number", "student id", "student number", "学籍番号", "idナンバー", "id"),
    "email": ("email", "email address", "mail", "メール", "メールアドレス"),
}
_LEARNER = ("learner", "learners", "student", "students", "学生", "生徒", "学習者")
_NATIVE = (
    "native",
    "natives",
    "native speaker",
    "native speakers",
    "reference",
    "references",
    "ネイティブ",
    "母語話者",
)

Table = tuple[list[str], list[Row]]


class NotAList(BadFile):
    """A table that has no column of names."""


@dataclass(frozen=True)
class Person:
    name: str
    role: Role = "learner"
    first_language: str = ""
    accent: str = ""
    language: str = ""
    """The code of the language of their own pages; empty to follow their browser."""
    cohort: str = ""
    """Their group in a study."""
    student_id: str = ""
    email: str = ""
    """These two are the school's, and serve only to export grades."""

    def __post_init__(self) -> None:
        if not 0 < len(self.name.strip()) <= MAX_NAME:
            raise TongueError(f"A speaker needs a name of 1 to {MAX_NAME} characters.")


@dataclass(frozen=True)
class Listed:
    """A line of a class list."""

    person: Person
    role_given: bool
    """If not, the person's role is only the default."""


def role_named(word: str) -> Role | None:
    """The role that a cell or a folder's name stands for, if any."""
    key = name_key(unicodedata.normalize("NFKC", word).replace("_", " ").replace("-", " "))
    if key in _LEARNER:
        return "learner"
    return "native" if key in _NATIVE else None


def is_named_as_a_list(path: Path) -> bool:
    return name_key(path.stem) == "class" and path.suffix.lower() in SUFFIXES


def read_class_list(path: Path) -> dict[str, Listed]:
    """The people, each under the key of their folder's name, which is their own name unless a column gives another."""
    header, rows = _find_table(path)
    if len(rows) > MAX_LINES:
        raise BadFile(path, f"has more than the limit of {MAX_LINES:,} lines")
    places = _places(header)
    people: dict[str, Listed] = {}
    for line, cells in rows:
        if not any(letter.isalnum() for cell in cells for letter in cell):  # a rule of dashes, or the like
            continue
        if any(cells[len(header) :]):
            raise BadFile(path, f"has more columns on line {line} than in its header")
        given = {column: _tidy(cells[place]) for column, place in places.items() if place < len(cells)}
        listed = _listed(path, line, dict.fromkeys(_COLUMNS, "") | given)
        folder = given.get("folder") or listed.person.name
        if people.setdefault(name_key(folder), listed) != listed:
            raise BadFile(path, f"lists {folder} twice, differently, on line {line}")
    _check_namesakes(path, people)
    return people


def _listed(path: Path, line: int, row: dict[str, str]) -> Listed:
    role, language = role_named(row["role"]), _language_codes().get(name_key(row["language"]))
    if not 0 < len(row["name"]) <= MAX_NAME:
        raise BadFile(path, f"has no usable name on line {line}")
    if row["role"] and role is None:
        raise BadFile(path, f"has the role “{row['role'][:30]}” on line {line}, where learner or native belongs")
    if language is None:
        found = f"has the language “{row['language'][:30]}” on line {line}"
        raise BadFile(path, f"{found}, where that of the student's pages belongs, such as Japanese or English")
    person = Person(row["name"], role or "learner", row["first_language"], row["accent"], language, row["cohort"])
    person = replace(person, student_id=row["student_id"][:MAX_NAME], email=row["email"][:MAX_NAME])
    return Listed(person, role_given=role is not None)


def _check_namesakes(path: Path, people: dict[str, Listed]) -> None:
    seen: dict[str, Listed] = {}
    for listed in people.values():
        if seen.setdefault(name_key(listed.person.name), listed) != listed:
            raise BadFile(path, f"gives two different people the same name, {listed.person.name}")


def _tidy(cell: str) -> str:
    """Single spaces, composed accents, and none of the invisible marks that come with pasted text."""
    visible = cell.translate(dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad")))
    return " ".join(unicodedata.normalize("NFC", visible).split())


def _places(header: list[str]) -> dict[str, int]:
    """Where each known column is. Of two headings for one column, the first in `_COLUMNS` wins."""
    letters = ["".join(filter(str.isalnum, unicodedata.normalize("NFKC", heading))) for heading in header]
    places: dict[str, int] = {}
    for column, known in _COLUMNS.items():
        for heading in (heading.replace(" ", "") for heading in known):
            if heading in letters:
                places.setdefault(column, letters.index(heading))
    return places


def _find_table(path: Path) -> Table:
    """A title above the header may itself be a heading, so a line with two known headings is looked for first."""
    find: Callable[[Callable[[list[str]], bool]], Table | None]
    if path.suffix.lower() == ".xlsx":
        find = partial(_table_in_sheets, path, _sheets(path))
    else:
        find = partial(find_table, path, read_text(path, holds_names=True))

    def is_header(least: int, header: list[str]) -> bool:
        places = _places(header)
        return "name" in places and len(set(places.values())) >= least

    table = find(partial(is_header, 2)) or find(partial(is_header, 1))
    if table is None:
        raise NotAList(path, "has no column headed “name”")
    return table


def _table_in_sheets(path: Path, sheets: list[list[Row]], is_header: Callable[[list[str]], bool]) -> Table | None:
    tables = []
    for rows in sheets:
        for index, (_, cells) in enumerate(rows[:30]):
            if is_header(headings(cells)):
                tables.append((headings(cells), [row for row in rows[index + 1 :] if row[1] != cells]))
                break
    if len(tables) > 1:
        raise BadFile(path, f"has a list of names on {len(tables)} sheets: keep the one for this class")
    return tables[0] if tables else None


def _sheets(path: Path) -> list[list[Row]]:
    """The rows that hold anything, on each visible sheet."""
    import openpyxl

    check_file(path)
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # of styles that it does not keep
            if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > _MAX_WORKBOOK_BYTES:
                raise BadFile(path, "unpacks to more than the limit of 50 MB for a class list")
            sheets = []
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                values = sheet.iter_rows(max_row=2 * MAX_LINES, max_col=_MAX_COLUMNS, values_only=True)
                rows = [(n, ["" if v is None else str(v).strip() for v in row]) for n, row in enumerate(values, 1)]
                if sheet.sheet_state == "visible":
                    sheets.append([row for row in rows if any(row[1])])
            return sheets
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise BadFile(path, "is not an Excel workbook, or it is damaged or locked with a password") from error


@cache
def _language_codes() -> dict[str, str]:
    """Each language's code, under that code and under its name in English and in Japanese."""
    from babel import Locale

    names = [pair for speaker in ("ja", "en") for pair in Locale(speaker).languages.items()]
    by_name = {name_key(name): code.split("_")[0] for code, name in names}
    return by_name | {code: code for code in by_name.values()} | {"": "", "jp": "ja"}
