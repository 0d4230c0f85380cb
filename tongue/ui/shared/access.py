"""Who is looking at this page: signing in and out, and clearing the page when access is withdrawn."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import ParamSpec

import streamlit as st

from tongue.core.errors import TongueError
from tongue.feedback.translation import _, in_language
from tongue.school import signin
from tongue.store.credentials import password_hashes
from tongue.store.database import Store
from tongue.store.opening import open_store
from tongue.store.recordings import recordings
from tongue.ui.shared import language
from tongue.ui.shared.callers import COOKIE, Caller, Viewer
from tongue.ui.shared.parts import component, notice, reporting

Arguments = ParamSpec("Arguments")

_WATCH_EVERY = 3
"""Seconds between an open page's checks that it may still show what it does."""


def _caller() -> Caller:
    address = st.context.ip_address  # None on loopback
    return Caller(st.context.headers, address if isinstance(address, str) else "127.0.0.1")


def needs_sign_in() -> bool:
    return _caller().needs_sign_in


def _cookie() -> str:
    value = st.context.cookies.get(COOKIE)
    return value if isinstance(value, str) else ""


def token() -> str:
    """This tab's own token, once it has signed in or out; until then, the browser's."""
    return str(st.session_state.get("token", _cookie()))


def viewer(store: Store) -> Viewer | None:
    return _caller().viewer(store, token())


def admit(store: Store) -> Viewer:
    """The viewer; or else show the sign-in form, and stop."""
    if needs_sign_in() and "teacher" not in password_hashes(store):
        notice(
            "info", "Tongue is locked until a teacher sets a password, by running “tongue password” on its computer."
        )
        st.stop()
    with in_language(language.preferred()):
        ticket = st.query_params.get("ticket")
        if ticket and needs_sign_in():
            _try(store, lambda: signin.redeem(store, ticket))
        elif ticket:
            _follow_link(store, ticket)
    if known := viewer(store):
        if st.session_state.get("beside_staff"):
            notice("info", "This tab shows a student’s page. Other tabs are still signed in as teacher or researcher.")
        return known
    with st.container(horizontal_alignment="center"), in_language(language.switch()), st.form("sign-in", width=420):
        st.subheader(_("Sign in to Tongue"), anchor=False)
        typed = st.text_input(_("Your personal code or password"), type="password", max_chars=1000)
        submitted = st.form_submit_button(_("Sign in"), type="primary")
        if submitted and _try(store, lambda: signin.sign_in(store, typed, _caller().address)):
            st.rerun()
    return st.stop()


def _follow_link(store: Store, ticket: str) -> None:
    """Where nobody signs in, a student's link only chooses whose page is shown. One that has ended shows nobody's."""
    with suppress(signin.NotRight):
        if student := signin.holder_of(store, ticket):
            st.query_params.from_dict({"student": str(student)})
            return
    notice("error", _("That password or code is not right."))
    st.stop()


def _try(store: Store, sign_in: Callable[[], str | None]) -> bool:
    """A new sign-in ends the one that the browser had, except that a student's leaves a teacher's or researcher's."""
    try:
        new = sign_in()
    except signin.NotRight:
        st.session_state["token"] = ""
        notice("error", _("That password or code is not right."))
        return False
    except signin.TooManyGuesses as error:
        notice("error", _("There have been too many wrong guesses: wait {seconds} seconds.", seconds=error.seconds))
        return False
    if new is None:
        return False
    before, now = signin.pass_for(store, _cookie()), signin.pass_for(store, new)
    beside_staff = bool(before and now and before.role != "student" and now.role == "student")
    if not beside_staff:
        signin.sign_out(_cookie())
    st.session_state.clear()
    st.session_state.update(token=new, beside_staff=beside_staff)
    return True


def sign_out() -> None:
    signin.sign_out(token())
    st.session_state.clear()
    st.session_state["token"] = ""


def keep_watch(store: Store, known: Viewer) -> None:
    """Keep the sign-in across reloads, and draw the page afresh as soon as any of it is withdrawn."""
    if st.session_state.get("token") and not st.session_state.get("beside_staff"):
        component("cookie", {"name": COOKIE, "value": token()}, key="cookie")
    _watch(store, known, _recordings_open_to(store, known))


@st.fragment(run_every=_WATCH_EVERY)
def _watch(store: Store, known: Viewer, shown: set[int]) -> None:
    with suppress(TongueError):  # a busy store is asked again next time
        if viewer(store) != known or not shown <= _recordings_open_to(store, known):
            st.rerun()


def _recordings_open_to(store: Store, known: Viewer) -> set[int]:
    """The recordings whose withdrawal clears this viewer's page. A teacher's page is cleared only by signing out."""
    if known.role == "teacher":
        return set()
    return {
        stored.id
        for stored in recordings(store).values()
        if known.role == "researcher"
        or stored.speaker.role == "native"
        or (stored.speaker.id == known.student and stored.released)
    }


def fragment(*roles: signin.Role) -> Callable[[Callable[Arguments, None]], Callable[Arguments, None]]:
    """`st.fragment` for these roles. A fragment reruns without `shell.page`, so it must check access for itself."""

    def decorate(draw: Callable[Arguments, None]) -> Callable[Arguments, None]:
        @wraps(draw)
        def checked(*arguments: Arguments.args, **named: Arguments.kwargs) -> None:
            with reporting():
                known = viewer(open_store())
                if known is None or known.role not in roles:
                    st.rerun()
                draw(*arguments, **named)

        return st.fragment(checked)

    return decorate
