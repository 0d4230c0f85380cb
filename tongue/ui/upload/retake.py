"""Add files to a stored lesson."""

from dataclasses import replace

import streamlit as st

from tongue.core.options import Setup
from tongue.io.text import natural_order
from tongue.school.intake import Addition
from tongue.school.jobs import Job
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.ui.shared.parts import notice
from tongue.ui.upload.draft import draft_for


def retake_form(store: Store, stored: Stored) -> None:
    """The new files are of the lesson's text. Their crop and offset are found afresh."""
    draft = draft_for(store, f"retake-{stored.id}")
    survey = draft.uploader("A retake, or more of the text, with any TextGrid or sound file of the same name")
    if survey is None:
        return
    entries = sorted(survey.entries, key=lambda entry: natural_order(entry.name))
    for entry in entries:
        if entry.problem:
            notice("error", entry.problem)
    usable = [entry for entry in entries if not entry.problem]
    rate = stored.used_options().rate
    if any(entry.needs_rate for entry in usable):
        rate = st.number_input("Frames a second", 1.0, 2000.0, rate, key=f"rate-{draft.key}")
    if usable and st.button("Add the retake", type="primary", key=f"add-{draft.key}"):
        first, *more = (str(entry.path) for entry in usable)
        options = replace(stored.used_options(), setup=Setup(), offset=None, rate=rate)
        addition = Addition(first, stored.speaker.person(), stored.recorded_on, options, "", tuple(more), stored.id)
        draft.submit(Job(f"A retake by {stored.speaker.name}", [addition]))
