"""The form for one speaker: their name, their code, and deleting them."""

import streamlit as st

from tongue.school import jobs
from tongue.store import credentials
from tongue.store.database import Store
from tongue.store.speakers import Speaker, edit_speaker, speakers
from tongue.ui.shared.parts import confirmed, done, notice, reporting, text
from tongue.ui.shared.shell import chosen


def people_section(store: Store) -> None:
    st.subheader("People", anchor=False)
    people = speakers(store)
    if not people:
        notice("info", "Speakers appear here once they have been uploaded.")
        return
    person = people[chosen("Speaker", {n: f"{p.label()} · {p.code}" for n, p in people.items()}, "person")]
    with st.form(f"person-{person.id}"), reporting():
        name, language = st.text_input("Name", person.name), st.text_input("First language", person.first_language, 200)
        if st.form_submit_button("Save"):
            edit_speaker(store, person, name, language)
            done("Saved.")
    if person.role == "learner":
        _code(store, person)
    kept = (
        "Lessons that were compared with them stay readable." if person.role == "native" else "Backups still hold them."
    )
    question = f"Delete {person.label()} with all their recordings and results, for good? {kept}"
    if confirmed("Delete this speaker", question, key=f"person-{person.id}"):
        jobs.delete_speakers(store, [person])
        done(f"{person.label()} has been deleted.")


def _code(store: Store, student: Speaker) -> None:
    """Each button's key names the student, so that a click never lands on another."""
    text(f"Personal code: {student.access_code or 'none'}")
    with st.container(horizontal=True):
        if st.button("Make a new code", key=f"new-code-{student.id}"):
            credentials.issue_codes(store, [student.id])
            done(f"{student.label()} has a new code, and any earlier one no longer works.")
        if student.access_code and st.button("Revoke the code", key=f"revoke-code-{student.id}"):
            credentials.revoke_code(store, student.id)
            done(f"The code of {student.label()} no longer works.")
