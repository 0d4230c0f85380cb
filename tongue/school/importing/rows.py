"""The table of who is who, and what the teacher can say to correct it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from tongue.core.options import Setup
from tongue.io.roster import Person, Role
from tongue.school.importing.entries import ClassList, Entry


@dataclass(frozen=True)
class Correction:
    """What the teacher has said about one file. Whatever is None is worked out."""

    use: bool = True
    speaker: str | None = None
    role: Role | None = None
    first_language: str | None = None
    accent: str | None = None
    recorded_on: date | None = None
    text: str | None = None
    """The words themselves, or `NO_TEXT`."""
    lesson: int | None = None
    """As `Row.lesson`."""
    joins: int | None = None
    rate: float | None = None
    setup: Setup = Setup()


@dataclass(frozen=True)
class Question:
    """Something that must be answered before a file is used."""

    about: Literal["speaker", "role", "rate", "list"]
    sentence: str
    answers: Mapping[str, str] = field(default_factory=dict)
    """The value that each answer on offer would give this file."""


@dataclass
class Row:
    entry: Entry
    use: bool
    """False for a file that cannot be used, or that the teacher has left out."""
    speaker: str
    """Empty if unknown."""
    recorded_on: date
    text: str | None
    """As `Options.text`."""
    rate: float | None
    setup: Setup
    person: Person | None = None
    """None until both the speaker and the role are known."""
    is_new: bool = True
    """The speaker is not in the store."""
    lesson: int = 1
    """Rows of one speaker, date and text that have the same number make one lesson."""
    joins: int | None = None
    """The id of a stored lesson that the file is added to instead."""
    questions: list[Question] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def ready(self) -> bool:
        return self.use and self.person is not None and not self.questions


@dataclass(frozen=True)
class Plan:
    rows: list[Row]
    lists: list[ClassList]
    unrecorded: list[Person]
    """The people on a class list who have no recording here."""

    def lessons(self) -> list[list[Row]]:
        """The rows that are ready, by lesson, each in reading order."""
        by_lesson: dict[object, list[Row]] = {}
        for row in self.rows:
            if row.ready:
                by_lesson.setdefault(row.joins or (row.speaker, row.recorded_on, row.text, row.lesson), []).append(row)
        return list(by_lesson.values())

    def unanswered(self) -> list[Row]:
        return [row for row in self.rows if row.use and row.questions]
