"""What every page starts with: the access check, the menu and the style."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st

from tongue.feedback.translation import ENGLISH, _, in_language
from tongue.school.jobs import queue
from tongue.school.signin import Role
from tongue.store.database import Store
from tongue.store.opening import open_store
from tongue.store.speakers import speakers
from tongue.ui.shared import access, language
from tongue.ui.shared.parts import component, notice, reporting, stylesheet, web_file


class Page(NamedTuple):
    title: str
    icon: str
    roles: tuple[Role, ...] = ("teacher",)


PAGES = {
    "pages/home.py": Page("Class", "groups"),
    "pages/record.py": Page("Record", "mic"),
    "pages/upload.py": Page("Upload", "upload"),
    "pages/review.py": Page("Review", "rate_review"),
    "pages/student.py": Page("Student", "school", ("teacher", "student")),
    "pages/practise.py": Page("Practise", "graphic_eq", ("teacher", "student")),
    "pages/research.py": Page("Research", "science", ("teacher", "researcher")),
    "pages/references.py": Page("References and texts", "library_books"),
    "pages/guide.py": Page("Guide", "help"),
    "pages/settings.py": Page("Settings", "settings"),
}

_MENU = {
    "Before class": ("home", "references", "guide"),
    "In class": ("record", "practise"),
    "After class": ("upload", "review", "student"),
    "Now and then": ("research", "settings"),
}
"""The pages by the teacher's day."""


@contextmanager
def page(name: str) -> Iterator[tuple[Store, access.Viewer]]:
    """Run a page for a viewer who may see it, and send anyone else to their own."""
    here = PAGES[f"pages/{name}.py"]
    st.set_page_config(f"{here.title} · Tongue", web_file("icon.svg"), layout="wide")
    stylesheet("style.css")
    top = st.container()
    with top, reporting():
        store = None
        component("clicks", None, key="clicks")
        viewer = access.admit(opened := open_store())
        store = opened
    if store is None:
        with in_language(language.preferred()):
            st.button(_("Try again"))
        st.stop()
    queue(store)
    allowed = [path for path, other in PAGES.items() if viewer.role in other.roles]
    if viewer.role not in here.roles:
        st.switch_page(allowed[0])
    speaks = language.preferred(speakers(store)[viewer.student].language) if viewer.student else ENGLISH
    with top, in_language(speaks):
        _menu(store, viewer, f"pages/{name}.py")
        st.session_state["announced"] = message = st.session_state.pop("done", None)
        if message:
            notice("success", message)
    with in_language(speaks), reporting():
        yield store, viewer


def _menu(store: Store, viewer: access.Viewer, current: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="menu"):
        st.html('<span class="brand">Tongue</span>', width="content")
        for when, names in _MENU.items() if viewer.role == "teacher" else ():  # a student's pages link to each other
            with st.container(width="content", gap=None):
                st.html(f'<span class="time-of-day">{when}</span>')
                with st.container(horizontal=True, width="content", gap=None):
                    for path in (f"pages/{name}.py" for name in names):
                        link(path, f"**{PAGES[path].title}**" if path == current else None)
        if access.needs_sign_in():
            if st.button(_("Sign out"), type="tertiary", icon=":material/logout:"):
                access.sign_out()
                st.rerun()
            with st.container(width=1):
                access.keep_watch(store, viewer)


def link(path: str, label: str | None = None, **query: int | str) -> None:
    parameters = {name: str(value) for name, value in query.items()}
    st.page_link(path, label=label or PAGES[path].title, icon=f":material/{PAGES[path].icon}:", query_params=parameters)


def chosen(label: str, labels: dict[int, str], name: str, *, gone: str = "") -> int:
    """A choice of id that the page's address and the session both remember. An id that is not on offer is ignored.

    If the record that was on show has gone, the click that started this run is dropped: it was not meant for the
    record that takes its place. `gone` is then shown, as it is when the address names a record that is not on offer.
    """
    shown = st.session_state.get(f"shown-{name}")
    picked = st.session_state.get(name)
    in_address = st.query_params.get(name)
    addressed = next((number for number in labels if str(number) == in_address), None)
    wishes = (picked if picked != shown else None, addressed, shown, *labels)
    choice = next(number for number in wishes if number is not None and number in labels)
    st.session_state[name] = st.session_state[f"shown-{name}"] = choice
    if in_address != str(choice):
        st.query_params[name] = str(choice)
    missing = (shown is not None and shown not in labels) or (in_address and addressed is None)
    if missing and not st.session_state.get("announced"):  # a change made here has had its own message
        st.session_state[f"gone-{name}"] = True
        st.rerun()
    box = st.container()
    if st.session_state.pop(f"gone-{name}", False) and gone:
        notice("info", gone)
    box.selectbox(label, list(labels), format_func=distinct(labels).__getitem__, key=name)
    return choice


def preselect(**choices: int) -> None:
    """What `chosen` is to start with on another page, by name, unless the address says otherwise."""
    for name, number in choices.items():
        st.session_state[name] = st.session_state[f"shown-{name}"] = number


def distinct(labels: dict[int, str]) -> dict[int, str]:
    """Streamlit tells options apart by their labels, so repeats are numbered, in order of id."""
    seen: dict[str, int] = {}
    numbered = {}
    for number, label in sorted(labels.items()):
        seen[label] = seen.get(label, 0) + 1
        numbered[number] = f"{label} ({seen[label]})" if seen[label] > 1 else label
    return {number: numbered[number] for number in labels}
