"""The forms for reference sets and for texts."""

from pathlib import PureWindowsPath

import streamlit as st

from tongue.core.errors import TongueError
from tongue.feedback.drills import built_in_texts
from tongue.school.jobs import queue
from tongue.speech.passage import MAX_LETTERS
from tongue.store import exchange, preferences, removal, sets
from tongue.store.database import Store
from tongue.store.recordings import recordings
from tongue.ui.references.pictures import show_pictures
from tongue.ui.review.exporting import written
from tongue.ui.shared import access
from tongue.ui.shared.choices import point_out_unjudged
from tongue.ui.shared.parts import confirmed, done, download, notice, reporting, text
from tongue.ui.shared.shell import chosen, distinct, link

_OPENING = 200
"""How many of a text's characters are shown."""


def sets_section(store: Store) -> None:
    st.subheader("Reference sets", anchor=False)
    known = {s.id: s for s in sets.reference_sets(store)}
    if known:
        with reporting():
            _edit(store, known[chosen("Set", {number: s.label() for number, s in known.items()}, "set")])
    else:
        notice("info", "A set is made when you upload native speakers. You can also import one from another school.")
        link("pages/upload.py", "Upload native speakers")
    with reporting():
        _new(store, len(known))
    with st.form("import-set", clear_on_submit=True):
        file = st.file_uploader(f"A set from another school ({exchange.SUFFIX})")
        if st.form_submit_button("Import the set") and file:
            with store.staging() as scratch:
                path = scratch / (PureWindowsPath(file.name).stem + exchange.SUFFIX)
                path.write_bytes(file.getbuffer())
                name = exchange.import_set(store, path)
            queue(store).wake()
            done(f"The set “{name}” has been imported.")


def _new(store: Store, count: int) -> None:
    """The form starts afresh once the `count` of sets has changed."""
    natives = {r.id: r for r in recordings(store).values() if r.speaker.role == "native"}
    if not natives:
        return
    labels = distinct({number: r.label() for number, r in natives.items()})
    with st.expander("A new set of stored recordings"), st.form(f"new-set-{count}", border=False):
        name, accent = st.text_input("The new set’s name"), st.text_input("Its accent", max_chars=60)
        members = st.multiselect("Its recordings", list(labels), format_func=labels.__getitem__)
        if st.form_submit_button("Make the set"):
            sets.new_set(store, name, accent, [natives[number] for number in members])
            queue(store).wake()
            done(f"The set “{name.strip()}” has been made.")


def _edit(store: Store, one: sets.ReferenceSet) -> None:
    natives = [
        r for r in recordings(store).values() if r.speaker.role == "native" and r.speaker.simulated == one.simulated
    ]
    labels = distinct({r.id: r.label() for r in natives})
    with st.form(f"set-{one.id}"):
        name, accent = st.text_input("Name", one.name), st.text_input("Accent", one.accent, 60)
        members = st.multiselect("Recordings", list(labels), one.members, labels.__getitem__)
        if st.form_submit_button("Save the set"):
            sets.edit_set(store, one, name, accent, members)
            queue(store).wake()
            done("The set has been saved.")
    with st.container(horizontal=True):
        if st.button("Export the set", key=f"export-{one.id}"):
            _export(store, one.id)
        question = (
            f"Delete the set “{one.label()}”? Recordings that came from another school and are in no other set go too. "
            "Your own stay."
        )
        if confirmed("Delete the set", question, key=f"set-{one.id}"):
            removal.delete_set(store, one.id)
            done(f"The set “{one.label()}” has been deleted.")


@st.dialog("Look at the pictures first", width="large")
@access.fragment("teacher")
def _export(store: Store, number: int) -> None:
    """The file is of the set as this very run shows it."""
    one = next((known for known in sets.reference_sets(store) if known.id == number), None)
    if one is None:
        raise TongueError("That reference set has been deleted.")
    text(
        "The file will hold these speakers’ voices and these pictures, so ask them before you share it. Tongue blacks "
        "out writing that it finds on the screen. If you can still read a name here, take that recording out of the "
        "set, or analyse it again with a crop. The last picture in each row lays many frames over each other."
    )
    for member in one.members:
        show_pictures(store, recordings(store)[member])
    download(
        "I can see no name: save the file",
        one.label() + exchange.SUFFIX,
        lambda: written(store, lambda path: exchange.export_set(store, one, path)),
        key=f"save-set-{one.id}-{one.members}",
    )


def texts_section(store: Store) -> None:
    st.subheader("Texts", anchor=False)
    own = {title: words for title, words in preferences.texts(store).items() if title not in built_in_texts()}
    for title, words in own.items():
        with st.container(border=True):
            _show_text(title, words)
            if confirmed("Delete this text", f"Delete “{title}”? Recordings of it are kept.", key=f"text-{title}"):
                preferences.delete_text(store, title)
                done(f"“{title}” has been deleted.")
    with st.form(f"new-text-{len(own)}"):
        title, words = st.text_input("Title"), st.text_area("An English text or a list of words", max_chars=MAX_LETTERS)
        if st.form_submit_button("Add the text"):
            preferences.add_text(store, title, words)
            done("The text has been added. Choose it when you upload.")
    with st.expander("The texts that come with Tongue"):
        for title, words in built_in_texts().items():
            _show_text(title, words)


def _show_text(title: str, words: str) -> None:
    text(title, style="advice")
    text(words if len(words) <= _OPENING else f"{words[:_OPENING]}…", style="quiet")
    point_out_unjudged(words)
