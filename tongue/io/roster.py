"""A class as a folder: a subfolder or a recording for each speaker, and perhaps a class list that says who is who."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from tongue.core.errors import BadFile, TongueError
from tongue.io.files import CLASS_LIST, find_recordings, name_key
from tongue.io.text import find_table, read_text

Role = Literal["learner", "native"]
MAX_NAME = 200

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_COLUMNS = {
    "name": ("name", "full name", "student name", "speaker", "student", "名前", "氏名"),
    "role": ("role", "type"),
    "language": ("first language", "language", "l1", "native language", "mother tongue"),
    "accent": ("accent",),
    "folder": ("folder", "file", "id"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("learner", "learners", "student", "students"), "learner"),
    **dict.fromkeys(("native", "natives", "native speaker", "native speakers", "reference", "references"), "native"),
}


@dataclass(frozen=True)
class Person:
    name: str
    role: Role = "learner"
    first_language: str = ""
    accent: str = ""

    def __post_init__(self) -> None:
        if not 0 < len(self.name.strip()) <= MAX_NAME:
            raise TongueError(f"A speaker needs a name of 1 to {MAX_NAME} characters.")


def read_class_list(path: Path) -> dict[str, Person]:
    """The people, each under the key of their folder's name, which is their own name unless a column gives another."""
    text = read_text(path)
    known = {heading: column for column, headings in _COLUMNS.items() for heading in headings}

    def is_header(least: int, header: list[str]) -> bool:
        columns = {known[cell] for cell in header if cell in known}
        return "name" in columns and len(columns) >= least

    table = find_table(path, text, lambda h: is_header(2, h)) or find_table(path, text, lambda h: is_header(1, h))
    if table is None:
        raise BadFile(path, "has no column headed “name”")
    header, people = table[0], dict[str, Person]()
    for line, cells in table[1]:
        if any(cells[len(header) :]):
            raise BadFile(path, f"has more columns on line {line} than in its header")
        row = dict.fromkeys(_COLUMNS, "")
        for column, headings in _COLUMNS.items():
            given = [header.index(heading) for heading in headings if heading in header[: len(cells)]]
            row[column] = " ".join(cells[given[0]].split()) if given else ""
        role = _ROLES.get(row["role"].lower() or "learner")
        if role is None:
            raise BadFile(path, f"has the role “{row['role'][:30]}” on line {line}, where learner or native belongs")
        if not 0 < len(row["name"]) <= MAX_NAME:
            raise BadFile(path, f"has no usable name on line {line}")
        person = Person(row["name"], role, row["language"], row["accent"])
        if people.setdefault(name_key(row["folder"] or person.name), person) != person:
            raise BadFile(path, f"lists {row['folder'] or person.name} twice, differently, on line {line}")
    if len({name_key(person.name) for person in set(people.values())}) < len(set(people.values())):
        raise BadFile(path, "gives two different people the same name")
    return people


def read_class(folder: Path) -> tuple[list[Person], list[tuple[Path, Person]]]:
    """Everyone on the class list, and each recording with its speaker."""
    if not folder.is_dir():
        raise BadFile(folder, "is not a folder" if folder.exists() else "does not exist")
    lists = [path for path in folder.iterdir() if name_key(path.name) == CLASS_LIST]
    listed = read_class_list(lists[0]) if lists else {}
    people = {name_key(person.name): person for person in listed.values()} | listed

    def speaker(path: Path) -> Person:
        inner = path.relative_to(folder)
        parts = [*inner.parent.parts, inner.name if path.is_dir() else inner.stem]
        role: Role = next((_ROLES[part.lower()] for part in parts[:-1] if part.lower() in _ROLES), "learner")
        names = [part for part in parts[:-1] if part.lower() not in _ROLES and not _DATE.fullmatch(part)] + parts[-1:]
        return next(
            (people[name_key(n)] for n in names if name_key(n) in people),
            Person(names[0][:MAX_NAME].strip() or folder.name, role),
        )

    found = [(path, speaker(path)) for path in find_recordings(folder)]
    if not found and not listed:
        raise BadFile(folder, "holds no recordings")
    return list(listed.values()), found


def date_of(path: Path) -> date:
    """A date such as 2027-01-31 in the name of the file or of its folder, else the day on which the file was saved."""
    for found in _DATE.findall(f"{path.name} {path.parent.name}"):
        with suppress(ValueError):
            return date.fromisoformat(found)
    return date.fromtimestamp(path.stat().st_mtime)
