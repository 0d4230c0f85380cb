"""Add recordings, or a whole class."""

import streamlit as st

from tongue.ui.shared.parts import reporting
from tongue.ui.shared.shell import page
from tongue.ui.shared.work import show_jobs
from tongue.ui.upload.forms import class_form, recordings_form

with page("upload") as (store, viewer):
    show_jobs(store)
    single, whole = st.tabs(["Add recordings", "Import a class"])
    with single, reporting():
        recordings_form(store)
    with whole, reporting():
        class_form(store, local=viewer.local)
