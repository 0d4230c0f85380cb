"""The teacher's and the researcher's passwords, and each student's personal code."""

import hmac
import re
import secrets
import unicodedata
from collections.abc import Sequence
from typing import Literal

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from tongue.core.errors import TongueError
from tongue.store.database import Store
from tongue.store.withdrawals import withdraw

Staff = Literal["teacher", "researcher"]
SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1000

_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
"""None that is mistaken for another in print. Twelve of them give 59 bits."""


def password_hashes(store: Store) -> dict[Staff, str]:
    return {row.role: row.hash for row in store.rows("FROM passwords ORDER BY role DESC")}


def set_password(store: Store, role: Staff, password: str) -> None:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise TongueError(f"A password needs from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.")
    if role_with_password(store, password) not in (None, role):
        raise TongueError("The teacher and the researcher need different passwords.")
    hashed = PasswordHasher().hash(_normal(password))
    with store.transaction():
        withdraw(store, [password_hashes(store).get(role)])
        store.execute("INSERT OR REPLACE INTO passwords VALUES (?, ?)", role, hashed)


def remove_researcher(store: Store) -> None:
    with store.transaction():
        withdraw(store, [password_hashes(store).get("researcher")])
        store.execute("DELETE FROM passwords WHERE role = 'researcher'")


def role_with_password(store: Store, password: str) -> Staff | None:
    for role, hashed in password_hashes(store).items():
        try:
            PasswordHasher().verify(hashed, _normal(password[:LONGEST_PASSWORD]))
        except VerificationError:
            continue
        return role
    return None


def issue_codes(store: Store, students: Sequence[int]) -> None:
    """A new code for each, which ends the old one."""
    with store.transaction():
        withdraw(store, map(access_codes(store).get, students))
        for number in students:
            code = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))
            store.execute("UPDATE speakers SET access_code = ? WHERE id = ? AND role = 'learner'", code, number)


def revoke_code(store: Store, student: int) -> None:
    with store.transaction():
        withdraw(store, [access_codes(store).get(student)])
        store.execute("UPDATE speakers SET access_code = NULL WHERE id = ?", student)


def access_codes(store: Store) -> dict[int, str]:
    return {
        row.id: row.access_code
        for row in store.rows("SELECT id, access_code FROM speakers WHERE access_code IS NOT NULL")
    }


def student_with_code(store: Store, typed: str) -> int | None:
    """Letter case, spaces and dashes do not matter."""
    plain = re.sub(r"[^A-Z0-9]", "", _normal(typed[:100]).upper())
    return next(
        (n for n, code in access_codes(store).items() if hmac.compare_digest(code.replace("-", ""), plain)), None
    )


def looks_like_code(typed: str) -> bool:
    return bool(re.fullmatch(rf"(?:[{_LETTERS}]{{4}}[- ]?){{3}}", _normal(typed[:100]).strip().upper()))


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
