"""The forms for sign-in and backups."""

import socket
from urllib.parse import urlsplit

import platformdirs
import streamlit as st

from tongue.store import backup, credentials
from tongue.store.database import Store
from tongue.store.recordings import forget_readings
from tongue.store.speakers import speakers
from tongue.ui.shared.parts import confirmed, done, download, notice, reporting, typed_path
from tongue.ui.student.report import sign_in_cards


def sign_in_section(store: Store) -> None:
    st.subheader("Sign-in", anchor=False)
    st.caption("Sign-in is needed once Tongue is opened to a classroom, with `tongue serve --share`.")
    have = credentials.password_hashes(store)
    with st.form("password", clear_on_submit=True), reporting():
        roles: list[credentials.Staff] = ["teacher", "researcher"]
        role = st.radio("Password for the", roles, format_func=lambda r: r + " (set)" * (r in have), horizontal=True)
        typed, again = (st.text_input(label, type="password") for label in ("New password", "The same again"))
        if st.form_submit_button("Set the password"):
            if typed == again:
                credentials.set_password(store, role, typed)
                done(f"The {role}’s password is set.")
            notice("error", "The two passwords are not the same.")
    if "researcher" in have and st.button("End the researcher’s access"):
        credentials.remove_researcher(store)
        done("The researcher can no longer sign in.")

    students = [person for person in speakers(store).values() if person.role == "learner"]
    without = [student.id for student in students if not student.access_code]
    if without and st.button(f"Make codes for the students who have none ({len(without)})"):
        credentials.issue_codes(store, without)
        done("Every student has a code.")
    if len(without) < len(students):
        here = urlsplit(str(st.context.url))
        usual = f"{here.scheme}://{here.netloc}".replace("localhost", socket.gethostname()).replace(
            "127.0.0.1", socket.gethostname()
        )
        address = st.text_input("The address that students open", usual)
        download(
            "Links and codes to print",
            "personal links.html",
            lambda: sign_in_cards([s for s in students if s.access_code], address),
        )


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
        st.caption("A backup is restored on Tongue’s own computer.")
        return
    typed = typed_path("Backup file to restore")
    if typed and confirmed(
        "Restore", "Replace everything with this backup? What is here now is backed up first.", key="restore"
    ):
        with st.spinner("Restoring"):
            backup.restore(store, typed)
        forget_readings()
        done("The backup has been restored.")
