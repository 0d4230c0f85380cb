"""How to record, and a text in large type to read from."""

import streamlit as st

from tongue.store.preferences import texts
from tongue.ui.shared.parts import stylesheet, text
from tongue.ui.shared.shell import page
from tongue.ui.student.guide import STEPS, scans

with page("guide") as (store, _):
    stylesheet("student.css")
    recording, reading = st.tabs(["How to record", "Texts to read aloud"])
    with recording:
        st.markdown(STEPS)
        st.html(scans())
        st.caption("These pictures are simulated: a real scan is grainier. The tip of the tongue is on the right.")
    with reading:
        known = texts(store)
        text(known[st.selectbox("Read aloud", list(known), width=420)], style="large")
