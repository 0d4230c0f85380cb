"""Who is looking at this page."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

import streamlit as st

from tongue.core.errors import TongueError
from tongue.school import signin
from tongue.store.credentials import password_hashes
from tongue.store.database import Store
from tongue.ui import SIGN_IN_VARIABLE
from tongue.ui.shared.parts import component, notice

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via")
_COOKIE = "tongue_pass"


@dataclass(frozen=True)
class Viewer:
    role: signin.Role
    student: int | None = None
    local: bool = False
    """Whether they are at the computer that runs Tongue."""

    @property
    def sees_names(self) -> bool:
        return self.role == "teacher"


def _is_direct() -> bool:
    """Whether this request came from this computer, by one of its own names, and through no proxy."""
    headers, address = st.context.headers, st.context.ip_address
    host = urlsplit(f"//{headers.get('Host') or 'localhost'}").hostname
    return not isinstance(address, str) and host in _LOOPBACK and not any(headers.get(name) for name in _PROXY_HEADERS)


def _serves_loopback() -> bool:
    return st.get_option("server.address") in _LOOPBACK


def needs_sign_in() -> bool:
    return bool(os.environ.get(SIGN_IN_VARIABLE)) or not _serves_loopback() or not _is_direct()


def _token() -> str | None:
    token = st.session_state.get("token") or st.context.cookies.get(_COOKIE)
    return token if isinstance(token, str) else None


def viewer(store: Store) -> Viewer | None:
    if not needs_sign_in():
        return Viewer("teacher", local=True)
    found = signin.pass_for(store, _token()) if "teacher" in password_hashes(store) else None
    if found is None:
        return None
    return Viewer(found.role, found.student, found.role == "teacher" and _is_direct() and not _serves_loopback())


def admit(store: Store) -> Viewer:
    """The viewer; or else show the sign-in form, and stop."""
    if needs_sign_in() and "teacher" not in password_hashes(store):
        notice(
            "info", "Tongue is locked until a teacher sets a password, by running “tongue password” on its computer."
        )
        st.stop()
    if needs_sign_in() and (code := st.query_params.get("code")):
        del st.query_params["code"]
        _try(store, code)
    if known := viewer(store):
        if token := st.session_state.get("token"):
            component("cookie", {"name": _COOKIE, "value": token}, key="cookie")
        return known
    with st.container(horizontal_alignment="center"), st.form("sign-in", width=420):
        st.subheader("Sign in to Tongue", anchor=False)
        typed = st.text_input("Your personal code or password", type="password", max_chars=1000)
        if st.form_submit_button("Sign in", type="primary") and _try(store, typed):
            st.rerun()
    return st.stop()


def _try(store: Store, typed: str) -> bool:
    sign_out()
    try:
        st.session_state["token"] = signin.sign_in(store, typed, str(st.context.ip_address))
    except TongueError as error:
        notice("error", str(error))
        return False
    return True


def sign_out() -> None:
    signin.sign_out(_token())
    st.session_state.clear()
