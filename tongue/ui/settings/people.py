"""The form for one speaker: their details, role and code, moving a recording to another, and deleting them."""

import streamlit as st

from tongue.feedback.translation import languages
from tongue.io.roster import MAX_NAME, Person
from tongue.school.jobs import queue
from tongue.school.people import correct_role, delete_speakers, move_recording
from tongue.store import credentials
from tongue.store.database import Store
from tongue.store.recordings import recordings
from tongue.store.speakers import Speaker, add_speaker, edit_speaker, find_speaker, speakers
from tongue.ui.shared.parts import confirmed, done, notice, reporting, text
from tongue.ui.shared.shell import chosen, distinct


def people_section(store: Store) -> None:
    st.subheader("People", anchor=False)
    people = speakers(store)
    if not people:
        notice("info", "Speakers appear here once they have been uploaded.")
        return
    person = people[chosen("Speaker", {n: f"{p.label()} · {p.code}" for n, p in people.items()}, "person")]
    _details(store, person)
    if person.role == "learner":
        _code(store, person)
    with st.expander("Move a recording to another speaker"), reporting():
        _move(store, person, list(people.values()))
    with st.container(horizontal=True), reporting():
        _role(store, person)
        _delete(store, person)


def _details(store: Store, person: Speaker) -> None:
    offered = {"": "That of their browser"} | languages()
    with st.form(f"person-{person.id}"), reporting():
        left, right = st.columns(2)
        name = left.text_input("Name", person.name, MAX_NAME)
        first_language = right.text_input("First language", person.first_language, MAX_NAME)
        cohort = left.text_input("Study group", person.cohort, MAX_NAME)
        shown = list(offered).index(person.language) if person.language in offered else 0
        language = right.selectbox("Language of their pages", list(offered), shown, offered.__getitem__)
        student_id = left.text_input("Student ID", person.student_id, MAX_NAME)
        email = right.text_input("Email", person.email, MAX_NAME)
        if st.form_submit_button("Save"):
            edit_speaker(store, person, name, first_language, language, cohort, student_id, email)
            done("Saved.")


def _role(store: Store, person: Speaker) -> None:
    if person.role == "learner":
        label, now = "Make this a native speaker", "a native speaker"
        follows = "Students will see and hear their recordings, and be compared with them. Their code ends."
    else:
        label, now = "Make this a learner", "a learner"
        follows = "Their recordings leave the reference sets, and unreleased lessons that used them are compared again."
    if confirmed(label, f"Make {person.label()} {now}? {follows}", key=f"role-{person.id}-{person.role}"):
        correct_role(store, person, "native" if person.role == "learner" else "learner")
        queue(store).wake()
        done(f"{person.label()} is now {now}.")


def _move(store: Store, person: Speaker, people: list[Speaker]) -> None:
    own = {n: f"{r.recorded_on}, {r.title}" for n, r in recordings(store).items() if r.speaker.id == person.id}
    if not own:
        text(f"{person.label()} has no recordings.")
        return
    labels = distinct(own)
    number = st.selectbox("Recording", list(own), format_func=labels.__getitem__, key=f"moved-{person.id}")
    others = [other.name for other in people if other.id != person.id and other.simulated == person.simulated]
    name = st.selectbox(
        "Whose it is",
        others,
        None,
        placeholder="Choose, or type a new name",
        accept_new_options=True,
        key=f"to-{person.id}",
    )
    if not name:
        return
    owner = find_speaker(store, name, simulated=person.simulated)
    role = owner.role if owner else person.role
    follows = "Students will be compared with it." if role == "native" else "It is theirs to see once you release it."
    question = f"Move {person.label()}’s recording ({labels[number]}) to {name}, a {role}? {follows}"
    if confirmed("Move the recording", question, key=f"move-{number}-{name}"):
        with store.transaction():
            move_recording(store, number, add_speaker(store, Person(name, role), simulated=person.simulated))
        queue(store).wake()
        done(f"The recording ({labels[number]}) is now {name}’s.")


def _delete(store: Store, person: Speaker) -> None:
    kept = (
        "Lessons that were compared with them stay readable." if person.role == "native" else "Backups still hold them."
    )
    question = f"Delete {person.label()} with all their recordings and results, for good? {kept}"
    if confirmed("Delete this speaker", question, key=f"person-{person.id}"):
        delete_speakers(store, [person])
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
