"""Access that has been withdrawn stays withdrawn when a backup is restored.

Each password and code that ends is listed, as a digest, in a file beside the database. So the list outlives both a
restore and damage to the database.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tongue.io.saving import flush
from tongue.store.database import Store, connect

WITHDRAWN = "withdrawn.txt"


@dataclass(frozen=True)
class Access:
    passwords: dict[str, str] = field(default_factory=dict)
    """Each role's hash."""
    codes: dict[tuple[int, str], str | None] = field(default_factory=dict)
    """By each speaker's id and name, which together say that two stores hold the same person."""


def withdraw(store: Store, secrets: Iterable[str | None]) -> None:
    _append(store.folder, {_digest(secret) for secret in secrets if secret})


def access_in(database: Path) -> Access:
    with connect(database, writing=False) as connection:
        people = connection.execute("SELECT id, name, access_code FROM speakers").fetchall()
        passwords = dict(connection.execute("SELECT role, hash FROM passwords").fetchall())
    return Access(passwords, {(number, name): code for number, name, code in people})


def carry_over(store: Store, present: Access, database: Path) -> None:
    """Give an unpacked backup's `database` the store's `present` passwords and codes, and none that has ended.

    On a new computer, which has none, the backup's own hold.
    """
    _append(store.folder, _listed(database.parent) - _listed(store.folder))
    ended, old = _listed(store.folder), access_in(database)
    same_school = bool(present.codes.keys() & old.codes.keys())
    passwords = present.passwords if same_school and present.passwords else old.passwords | present.passwords
    with connect(database, writing=True) as connection:
        connection.execute("DELETE FROM passwords")
        for role, hashed in passwords.items():
            if _digest(hashed) not in ended:
                connection.execute("INSERT INTO passwords VALUES (?, ?)", [role, hashed])
        for person, before in old.codes.items():
            code = present.codes.get(person, before)
            code = code if code and _digest(code) not in ended else None
            if code != before:
                connection.execute("UPDATE speakers SET access_code = ? WHERE id = ?", [code, person[0]])
        connection.execute("CHECKPOINT")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _listed(folder: Path) -> set[str]:
    file = folder / WITHDRAWN
    return set(file.read_text("latin-1").split()) if file.exists() else set()


def _append(folder: Path, digests: set[str]) -> None:
    if digests:
        with (folder / WITHDRAWN).open("a", encoding="latin-1") as file:
            file.writelines(f"\n{digest}" for digest in sorted(digests))
        flush(folder / WITHDRAWN)
