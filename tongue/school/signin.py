"""Who is signed in. A pass lives in this process's memory, and ends when its password or code is changed."""

import secrets
import threading
import time
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from tongue.core.errors import TongueError
from tongue.store import credentials
from tongue.store.database import Store

Role = Literal["teacher", "researcher", "student"]

LIFETIME = 12 * 3600
_FREE_GUESSES, _MEMORY, _LONGEST_WAIT = 3, 900, 60


@dataclass(frozen=True)
class Pass:
    role: Role
    student: int | None
    secret: str
    expires: float


_passes: dict[str, Pass] = {}
_misses: dict[str, list[float]] = defaultdict(list)
_guessing = threading.Lock()


def sign_in(store: Store, typed: str, address: str) -> str:
    """A token for a password or a student's code. After three misses, an address waits twice as long after each."""
    role: Role | None = "student"
    student = credentials.student_with_code(store, typed)
    if student is None:
        with _guessing:
            now = time.time()
            misses = _misses[address] = [moment for moment in _misses[address] if now - moment < _MEMORY]
            if (
                len(misses) >= _FREE_GUESSES
                and (wait := misses[-1] + min(_LONGEST_WAIT, 2 ** (len(misses) - 1)) - now) > 0
            ):
                raise TongueError(f"There have been too many wrong guesses: wait {wait + 0.5:.0f} seconds.")
            role = credentials.role_with_password(store, typed)
            if role is None:
                misses.append(now)
    if role is None:
        raise TongueError("That password or code is not right.")
    token = secrets.token_urlsafe()
    _passes[token] = Pass(role, student, _secret(store, role, student) or "", time.time() + LIFETIME)
    return token


def pass_for(store: Store, token: str | None) -> Pass | None:
    found = _passes.get(token or "")
    return (
        found
        if found and found.expires > time.time() and found.secret == _secret(store, found.role, found.student)
        else None
    )


def sign_out(token: str | None) -> None:
    _passes.pop(token or "", None)


def _secret(store: Store, role: Role, student: int | None) -> str | None:
    if role == "student":
        return credentials.access_codes(store).get(student or 0)
    return credentials.password_hashes(store).get(role)
