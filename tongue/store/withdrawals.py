"""Access that has been withdrawn stays withdrawn when a backup is restored.

Each password, code and release that ends is listed, as a digest, in a file beside the database. So the list outlives
both a restore and damage to the database.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tongue.io.saving import flush
from tongue.store.database import Store, connect

WITHDRAWN = "withdrawn.txt"
RELEASE_SECRET = "concat_ws(' ', id, fingerprint, release_key)"
"""What stands for one release of a row of `recordings`."""

_LISTS_RELEASES = 3
"""The first format of the store in which a lesson that is taken back is listed."""


@dataclass(frozen=True)
class Access:
    passwords: dict[str, str] = field(default_factory=dict)
    """Each role's hash."""
    codes: dict[str, tuple[int, str | None]] = field(default_factory=dict)
    """Each speaker's id and code, by their `identity`, which outlasts a change of name."""
    readers: dict[tuple[int, str], int | None] = field(default_factory=dict)
    """The student who can see each recording, by its id and fingerprint."""


def withdraw(store: Store, secrets: Iterable[str | None]) -> None:
    _append(store.folder, {_digest(secret) for secret in secrets if secret})


def access_in(database: Path) -> Access:
    with connect(database, writing=False) as connection:
        people = connection.execute("SELECT identity, (id, access_code) FROM speakers").fetchall()
        passwords = connection.execute("SELECT role, hash FROM passwords").fetchall()
        readers = connection.execute("SELECT (id, fingerprint), IF(released, speaker_id, NULL) FROM recordings")
        return Access(dict(passwords), dict(people), dict(readers.fetchall()))


def carry_over(store: Store, present: Access, database: Path, made_in_format: int) -> None:
    """Give an unpacked backup's `database` the store's `present` passwords and codes, and no password, code or release
    that has ended. On a new computer, which has none, the backup's own hold."""
    _append(store.folder, _listed(database.parent) - _listed(store.folder))
    ended, old = _listed(store.folder), access_in(database)
    same_school = bool(present.codes.keys() & old.codes.keys())
    passwords = present.passwords if same_school and present.passwords else old.passwords | present.passwords
    with connect(database, writing=True) as connection:
        connection.execute("DELETE FROM passwords")
        for role, hashed in passwords.items():
            if _digest(hashed) not in ended:
                connection.execute("INSERT INTO passwords VALUES (?, ?)", [role, hashed])
        for identity, (number, before) in old.codes.items():
            _, code = present.codes.get(identity, (number, before))
            code = code if code and _digest(code) not in ended else None
            if code != before:
                connection.execute("UPDATE speakers SET access_code = ? WHERE id = ?", [code, number])
        releases = connection.execute(f"SELECT id, {RELEASE_SECRET} FROM recordings WHERE released").fetchall()
        taken_back = [number for number, secret in releases if _digest(secret) in ended]
        if made_in_format < _LISTS_RELEASES:
            taken_back += [key[0] for key, reader in old.readers.items() if present.readers.get(key, reader) != reader]
        connection.execute(
            "DELETE FROM comparison_references WHERE comparison_id IN "
            "(SELECT id FROM kept_releases WHERE recording_id IN ?)",
            [taken_back],
        )
        connection.execute("DELETE FROM kept_releases WHERE recording_id IN ?", [taken_back])
        connection.execute("UPDATE recordings SET released = false WHERE id IN ?", [taken_back])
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
