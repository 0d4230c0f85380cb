"""Reference sets, and the teacher's own texts."""

import streamlit as st

from tongue.ui.references.library import sets_section, texts_section
from tongue.ui.shared.parts import reporting
from tongue.ui.shared.shell import page

with page("references") as (store, _):
    left, right = st.columns(2, gap="large")
    with left, reporting():
        sets_section(store)
    with right, reporting():
        texts_section(store)
