"""The forms for reference sets and for texts."""

from pathlib import PureWindowsPath

import streamlit as st

from tongue.school.jobs import queue
from tongue.speech.passage import MAX_LETTERS, WOLF_TITLE
from tongue.store import exchange, preferences, sets
from tongue.store.database import Store
from tongue.store.recordings import recordings
from tongue.ui.review.exporting import written
from tongue.ui.shared.parts import confirmed, done, download, notice, reporting, text
from tongue.ui.shared.shell import chosen, distinct, link


def sets_section(store: Store) -> None:
    st.subheader("Reference sets", anchor=False)
    known = {s.id: s for s in sets.reference_sets(store)}
    if known:
        with reporting():
            _edit(store, known[chosen("Set", {number: s.label() for number, s in known.items()}, "set")])
    else:
        notice("info", "A set is made when you upload native speakers. You can also import one from another school.")
        link("pages/upload.py", "Upload native speakers")
    with st.form("import-set", clear_on_submit=True):
        file = st.file_uploader(f"A set from another school ({exchange.SUFFIX})")
        if st.form_submit_button("Import the set") and file:
            with store.staging() as scratch:
                path = scratch / (PureWindowsPath(file.name).stem + exchange.SUFFIX)
                path.write_bytes(file.getbuffer())
                name = exchange.import_set(store, path)
            queue(store).wake()
            done(f"The set “{name}” has been imported.")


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
            done("The set has been saved.")
    download(
        "Export the set",
        one.label() + exchange.SUFFIX,
        lambda: written(store, lambda path: exchange.export_set(store, one, path)),
    )
    st.caption(
        "The file holds these speakers’ voices and tongue pictures, without their names. Ask them before you share it."
    )


def texts_section(store: Store) -> None:
    st.subheader("Texts", anchor=False)
    for title, words in preferences.texts(store).items():
        with st.container(border=True):
            text(title, style="advice")
            text(words[:200] + "…" * (len(words) > 200), style="quiet")
            if title != WOLF_TITLE and confirmed("Delete this text", "Recordings of it are kept.", key=f"text-{title}"):
                preferences.delete_text(store, title)
                done("The text has been deleted.")
    with st.form(f"new-text-{len(preferences.texts(store))}"):
        title, words = st.text_input("Title"), st.text_area("An English text or a list of words", max_chars=MAX_LETTERS)
        if st.form_submit_button("Add the text"):
            preferences.add_text(store, title, words)
            done("The text has been added. Choose it when you upload.")
