"""The forms for students' pages, sign-in and backups."""

import socket
from urllib.parse import urlsplit

import platformdirs
import streamlit as st

from tongue.store import backup, credentials, preferences
from tongue.store.database import Store
from tongue.store.speakers import speakers
from tongue.ui.shared.callers import LOOPBACK
from tongue.ui.shared.parts import confirmed, done, download, notice, reporting, text, typed_path
from tongue.ui.student.report import sign_in_cards


def students_section(store: Store) -> None:
    st.subheader("Students’ pages", anchor=False)
    shown = preferences.shows_ipa(store)
    # The key follows the store, so that a tab that was left open cannot undo another's choice.
    if st.toggle("Show IPA beside each sound’s key word", shown, key=f"ipa-{shown}") != shown:
        preferences.set_shows_ipa(store, not shown)
        done("Students now see key words alone." if shown else "Students now see IPA too.")


def sign_in_section(store: Store) -> None:
    st.subheader("Sign-in", anchor=False)
    st.caption("Sign-in is needed once Tongue is opened to a classroom, with `tongue serve --share`.")
    _passwords(store)
    _codes(store)


def _passwords(store: Store) -> None:
    have = credentials.password_hashes(store)
    roles: list[credentials.Staff] = ["teacher", "researcher"]
    # Outside the form, which forgets its values each time that it is sent.
    role = st.radio("Password for the", roles, horizontal=True, key="password-role")
    with st.form("password", clear_on_submit=True), reporting():
        text(f"The {role} has a password, which this replaces." if role in have else f"The {role} has no password yet.")
        typed, again = (st.text_input(label, type="password") for label in ("New password", "The same again"))
        if st.form_submit_button("Set the password"):
            if typed == again:
                credentials.set_password(store, role, typed)
                done(f"The {role}’s password is set.")
            notice("error", "The two passwords are not the same.")
    if "researcher" in have and st.button("End the researcher’s access"):
        credentials.remove_researcher(store)
        done("The researcher can no longer sign in.")


def _codes(store: Store) -> None:
    students = [person for person in speakers(store).values() if person.role == "learner"]
    without = [student.id for student in students if not student.access_code]
    if without and st.button(f"Make codes for the students who have none ({len(without)})"):
        credentials.issue_codes(store, without)
        done("Every student has a code.")
    if len(without) < len(students):
        usual = class_address(str(st.context.url), st.get_option("server.address"))
        address = st.text_input("The address that students open", usual)
        if urlsplit(usual).hostname in LOOPBACK:
            st.caption(
                "Tongue is serving this computer alone. For other computers, start it with `tongue serve --share` "
                "and print the links then; behind a proxy, type the proxy’s address."
            )
        download(
            "Links and codes to print",
            "personal links.html",
            lambda: sign_in_cards([s for s in students if s.access_code], address),
        )


def class_address(page_url: str, listening_on: str | None) -> str:
    """The address at which the teacher has this page open; but for “localhost”, this computer's name if Tongue
    answers to that."""
    here = urlsplit(page_url)
    host = here.netloc
    if here.hostname in LOOPBACK and listening_on not in LOOPBACK:
        host = f"{socket.gethostname()}:{here.port}" if here.port else socket.gethostname()
    return f"{here.scheme}://{host}{here.path.rpartition('/')[0]}"


def backup_section(store: Store, *, local: bool) -> None:
    """A backup can be many gigabytes, so it is written on Tongue's computer and not sent through the browser."""
    st.subheader("Backup", anchor=False)
    tip = "Best on another disk."
    folder = typed_path("Folder to back up to", platformdirs.user_downloads_dir(), help=tip) if local else None
    if st.button("Back up everything", type="primary"):
        path = (folder or store.folder / "backups") / backup.dated_name("backup")
        with st.spinner("Backing up"):
            backup.back_up(store, path)
        done(f"Everything is backed up in {path}" + ("." if local else ", on Tongue’s computer."))
    if not local:
        st.caption(
            "To restore a backup, open a terminal on Tongue’s own computer and run `tongue restore FILE`, "
            "or `python3 run.py restore FILE` in Tongue’s folder."
        )
        return
    typed = typed_path("Backup file to restore")
    if typed and confirmed(
        "Restore",
        f"Replace everything with {typed.name}? What is here now is backed up first. Passwords and codes stay as "
        "they are now.",
        key="restore",
    ):
        with st.spinner("Restoring"):
            backup.restore(store, typed)
        done("The backup has been restored.")
