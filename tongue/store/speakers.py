"""The people in the store."""

import uuid
from dataclasses import dataclass, replace
from typing import Any

from tongue.core.errors import TongueError
from tongue.io.folders import name_key
from tongue.io.roster import MAX_NAME, Person, Role
from tongue.store.database import Store


@dataclass(frozen=True)
class Speaker:
    id: int
    name: str
    code: str
    """Stands for the name wherever a researcher looks."""
    role: Role
    first_language: str
    simulated: bool
    access_code: str | None
    model: str | None
    """The media folder of their autoencoder."""
    language: str = ""
    """The code of the language of their own pages; empty to follow their browser."""
    cohort: str = ""
    """Their group in a study."""
    student_id: str = ""
    email: str = ""
    """These two are for the teacher alone, like the name."""

    def label(self, *, named: bool = True) -> str:
        shown = self.name if named else self.code
        return f"{shown} (simulated)" if self.simulated else shown

    def person(self) -> Person:
        return Person(
            self.name, self.role, self.first_language, "", self.language, self.cohort, self.student_id, self.email
        )


def speakers(store: Store) -> dict[int, Speaker]:
    rows = store.rows("SELECT * EXCLUDE (identity) FROM speakers ORDER BY role, lower(name), id")
    return {row.id: Speaker(**vars(row)) for row in rows}


def identities(store: Store) -> dict[int, str]:
    """By id. An identity outlasts a change of name, and unlike an id it is never another's after a restore."""
    return {row.id: row.identity for row in store.rows("SELECT id, identity FROM speakers")}


def speaker_with(store: Store, number: int) -> Speaker:
    found = speakers(store).get(number)
    if found is None:
        raise TongueError("That speaker has been deleted.")
    return found


def find_speaker(store: Store, name: str, *, simulated: bool = False) -> Speaker | None:
    same = (s for s in speakers(store).values() if name_key(s.name) == name_key(name) and s.simulated == simulated)
    return next(same, None)


def check_role(speaker: Speaker | None, person: Person) -> None:
    if speaker and speaker.role != person.role:
        raise TongueError(
            f"{speaker.name} is stored as a {speaker.role}: correct that in Settings, or choose another name."
        )


def add_speaker(store: Store, person: Person, *, simulated: bool = False) -> int:
    """The id of the speaker of that name, who is added if new. Of a known one, only what was blank is filled in."""
    with store.transaction():
        known = find_speaker(store, person.name, simulated=simulated)
        check_role(known, person)
        if known is None:
            number = store.new_id("speaker_ids")
            row = {"id": number, "code": f"S{number:03}", "role": person.role, "simulated": simulated}
            store.insert("speakers", [row | {"identity": uuid.uuid4().hex} | _details(store, person, number)])
            return number
        filled = replace(
            known.person(),
            first_language=known.first_language or person.first_language,
            language=known.language or person.language,
            cohort=known.cohort or person.cohort,
            student_id=known.student_id or person.student_id,
            email=known.email or person.email,
        )
        if filled != known.person():
            _update(store, known.id, filled)
        return known.id


def edit_speaker(
    store: Store,
    speaker: Speaker,
    name: str,
    first_language: str,
    language: str | None = None,
    cohort: str | None = None,
    student_id: str | None = None,
    email: str | None = None,
) -> None:
    """What is None stays as it is."""
    with store.transaction():
        now = speaker_with(store, speaker.id)
        given = {"language": language, "cohort": cohort, "student_id": student_id, "email": email}
        changes: dict[str, Any] = {field: value for field, value in given.items() if value is not None}
        person = replace(now.person(), name=name, first_language=first_language, **changes)
        other = find_speaker(store, name, simulated=speaker.simulated)
        if other and other.id != speaker.id:
            raise TongueError(f"There is already a speaker called {other.name}: move recordings there instead.")
        _update(store, speaker.id, person)


def set_language(store: Store, speaker: int, code: str) -> None:
    store.execute("UPDATE speakers SET language = ? WHERE id = ?", code, speaker)


def _update(store: Store, number: int, person: Person) -> None:
    details = _details(store, person, number)
    columns = ", ".join(f"{column} = ?" for column in details)
    store.execute(f"UPDATE speakers SET {columns} WHERE id = ?", *details.values(), number)


def _details(store: Store, person: Person, number: int) -> dict[str, object]:
    """A first language or a group is spelt as the other speakers' is, so that "japanese" is no second language."""
    others = [speaker for speaker in speakers(store).values() if speaker.id != number]
    first_language = person.first_language.title() if person.first_language.islower() else person.first_language
    return {
        "name": " ".join(person.name.split()),
        "first_language": _spelt_as(first_language, [speaker.first_language for speaker in others]),
        "language": person.language,
        "cohort": _spelt_as(person.cohort, [speaker.cohort for speaker in others]),
        "student_id": person.student_id.strip(),
        "email": person.email.strip(),
    }


def _spelt_as(typed: str, in_use: list[str]) -> str:
    tidy = " ".join(typed.split())[:MAX_NAME]
    return next((spelling for spelling in in_use if name_key(spelling) == name_key(tidy)), tidy)
