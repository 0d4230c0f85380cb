"""The people in the store."""

from dataclasses import dataclass

from tongue.core.errors import TongueError
from tongue.io.roster import Person, Role, name_key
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
    """Of their pages; empty to follow the browser."""
    cohort: str = ""

    def label(self, *, named: bool = True) -> str:
        return (self.name if named else self.code) + " (simulated)" * self.simulated


def speakers(store: Store) -> dict[int, Speaker]:
    return {row.id: Speaker(**vars(row)) for row in store.rows("FROM speakers ORDER BY role, lower(name), id")}


def find_speaker(store: Store, name: str, *, simulated: bool = False) -> Speaker | None:
    same = (s for s in speakers(store).values() if name_key(s.name) == name_key(name) and s.simulated == simulated)
    return next(same, None)


def check_role(speaker: Speaker | None, person: Person) -> None:
    if speaker and speaker.role != person.role:
        raise TongueError(f"{speaker.name} is stored as a {speaker.role}, so choose that role or another name.")


def add_speaker(store: Store, person: Person, *, simulated: bool = False) -> int:
    """The id of the speaker of that name, who is added if new."""
    with store.transaction():
        known = find_speaker(store, person.name, simulated=simulated)
        check_role(known, person)
        if known:
            if person.first_language and not known.first_language:
                edit_speaker(store, known, known.name, person.first_language)
            return known.id
        number = store.new_id("speaker_ids")
        row = {"id": number, "name": " ".join(person.name.split()), "code": f"S{number:03}", "role": person.role}
        store.insert("speakers", [row | {"first_language": person.first_language.strip(), "simulated": simulated}])
        return number


def edit_speaker(store: Store, speaker: Speaker, name: str, first_language: str) -> None:
    with store.transaction():
        other = find_speaker(store, Person(name).name, simulated=speaker.simulated)
        if other and other.id != speaker.id:
            raise TongueError(f"There is already a speaker called {other.name}.")
        values = " ".join(name.split()), first_language.strip(), speaker.id
        store.execute("UPDATE speakers SET name = ?, first_language = ? WHERE id = ?", *values)
