"""Who is signed in. A pass lives in this process's memory, and ends for good when its password or code is changed."""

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
_TICKET_LIFETIME, _MOST_TICKETS = 300, 10_000


class NotRight(TongueError):
    def __init__(self) -> None:
        super().__init__("That password or code is not right.")


class TooManyGuesses(TongueError):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"There have been too many wrong guesses: wait {seconds} seconds.")
        self.seconds = seconds


@dataclass(frozen=True)
class Pass:
    role: Role
    student: int | None
    secret: str
    expires: float


_passes: dict[str, Pass] = {}
_tickets: dict[str, tuple[str, float]] = {}
"""Each ticket's code, and when it expires."""
_misses: dict[tuple[str, bool], list[float]] = defaultdict(list)
_guessing = threading.Lock()


def sign_in(store: Store, typed: str, address: str) -> str:
    """A token for a password or a student's code."""
    student = credentials.student_with_code(store, typed)
    if student is not None:
        return _new_pass(store, "student", student)
    return _new_pass(store, _guess(store, typed, address), None)


def _guess(store: Store, typed: str, address: str) -> credentials.Staff:
    """After three misses, an address waits twice as long after each.

    What is written like a code is counted apart: behind a proxy a whole class may have one address, and their old
    codes must not keep the teacher waiting.
    """
    guesser = address, credentials.looks_like_code(typed)
    with _guessing:
        now = time.time()
        misses = _misses[guesser] = [moment for moment in _misses[guesser] if now - moment < _MEMORY]
        if len(misses) >= _FREE_GUESSES:
            wait = misses[-1] + min(_LONGEST_WAIT, 2 ** (len(misses) - 1)) - now
            if wait > 0:
                raise TooManyGuesses(int(wait) + 1)
        role = credentials.role_with_password(store, typed)
        if role is None:
            misses.append(now)
            raise NotRight
        return role


def ticket_for(code: str) -> str:
    """What stands for a link's code in the browser's address and history. It works once."""
    ticket = secrets.token_urlsafe()
    _tickets[ticket] = code[:100], time.time() + _TICKET_LIFETIME
    for oldest in list(_tickets)[:-_MOST_TICKETS]:
        _tickets.pop(oldest, None)
    return ticket


def holder_of(store: Store, ticket: str) -> int | None:
    """Spend a ticket, and give its student; None if it was spent before. A link is never tried as a password, so it is
    no guess."""
    code, expires = _tickets.pop(ticket, ("", 0))
    if expires < time.time():
        return None
    student = credentials.student_with_code(store, code)
    if student is None:
        raise NotRight
    return student


def redeem(store: Store, ticket: str) -> str | None:
    """The token of the ticket's student."""
    student = holder_of(store, ticket)
    return None if student is None else _new_pass(store, "student", student)


def pass_for(store: Store, token: str | None) -> Pass | None:
    found = _passes.get(token or "")
    if found and found.expires > time.time() and found.secret == _secret(store, found.role, found.student):
        return found
    sign_out(token)
    return None


def sign_out(token: str | None) -> None:
    _passes.pop(token or "", None)


def _new_pass(store: Store, role: Role, student: int | None) -> str:
    token = secrets.token_urlsafe()
    _passes[token] = Pass(role, student, _secret(store, role, student) or "", time.time() + LIFETIME)
    return token


def _secret(store: Store, role: Role, student: int | None) -> str | None:
    if role == "student":
        return credentials.access_codes(store).get(student or 0)
    return credentials.password_hashes(store).get(role)
