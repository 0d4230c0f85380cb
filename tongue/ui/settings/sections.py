"""The forms for students' pages, sign-in and backups."""

from urllib.parse import urlsplit

import platformdirs
import streamlit as st

from tongue.store import backup, credentials, preferences
from tongue.store.database import Store
from tongue.store.speakers import Speaker, speakers
from tongue.ui.addresses import LOOPBACK, checked_address, class_address
from tongue.ui.shared.parts import confirmed, done, download, notice, reporting, text, typed_path
from tongue.ui.student.report import qr_code, sign_in_cards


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
        with reporting():
            _links(store, [student for student in students if student.access_code])


def _links(store: Store, students: list[Speaker]) -> None:
    """An address that the teacher has typed is remembered once links have been printed with it."""
    found = class_address(str(st.context.url), st.get_option("server.address"))
    usual = preferences.typed_address(store) or found
    address = checked_address(st.text_input("The address that students open", usual, key="class-address") or found)
    if urlsplit(address).hostname in LOOPBACK:
        st.caption(
            "Only this computer can open that address. For other devices, start Tongue with `tongue serve --share` "
            "and clear the box; on a school’s server, type the server’s address."
        )
    elif not address.startswith("https"):
        st.caption("At this address students can read their lessons, but not record: a microphone needs https.")
    st.html(qr_code(address))
    st.caption("Scan this with a phone to try the address. Each student’s card has a code that also signs them in.")

    def cards() -> str:
        preferences.set_typed_address(store, "" if address == found else address)
        return sign_in_cards(students, address)

    download("Links and codes to print", "personal links.html", cards)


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
