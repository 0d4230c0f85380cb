"""Who a request comes from. Pages ask through `access`; a route of its own asks `viewer_of`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

import streamlit as st
from starlette.requests import HTTPConnection

from tongue.school import signin
from tongue.store.credentials import password_hashes
from tongue.store.database import Store
from tongue.ui import SIGN_IN_VARIABLE
from tongue.ui.addresses import LOOPBACK

COOKIE = "tongue_pass"

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via")


@dataclass(frozen=True)
class Viewer:
    role: signin.Role
    student: int | None = None
    local: bool = False
    """Whether they are at the computer that runs Tongue."""

    @property
    def sees_names(self) -> bool:
        return self.role == "teacher"


@dataclass(frozen=True)
class Caller:
    """What a connection tells of itself."""

    headers: Mapping[str, str]
    """Looked up in any letter case."""
    address: str

    @property
    def is_direct(self) -> bool:
        """Whether it came from this computer, by one of its own names, and through no proxy."""
        host = urlsplit(f"//{self.headers.get('Host') or 'localhost'}").hostname
        proxied = any(self.headers.get(name) for name in _PROXY_HEADERS)
        return self.address in LOOPBACK and host in LOOPBACK and not proxied

    @property
    def needs_sign_in(self) -> bool:
        return bool(os.environ.get(SIGN_IN_VARIABLE)) or not serves_loopback() or not self.is_direct

    def viewer(self, store: Store, token: str | None) -> Viewer | None:
        if not self.needs_sign_in:
            return Viewer("teacher", local=True)
        found = signin.pass_for(store, token) if "teacher" in password_hashes(store) else None
        if found is None:
            return None
        # On loopback, a proxy's visitor who sends no forwarding header cannot be told from someone at this computer.
        return Viewer(found.role, found.student, found.role == "teacher" and self.is_direct and not serves_loopback())


def serves_loopback() -> bool:
    return st.get_option("server.address") in LOOPBACK


def viewer_of(store: Store, request: HTTPConnection, token: str | None = None) -> Viewer | None:
    """Who sent an HTTP request or opened a WebSocket; None if they are not signed in, or another site's page sent it.

    `token` is the page's `access.token()`, and wins over the cookie. Ask again every few seconds while a connection
    lasts, since access can be withdrawn.
    """
    origin = request.headers.get("Origin")
    if origin is not None and urlsplit(origin).netloc != request.headers.get("Host"):
        return None
    caller = Caller(request.headers, request.client.host if request.client else "")
    return caller.viewer(store, request.cookies.get(COOKIE) if token is None else token)
