"""People, sign-in and backups."""

import streamlit as st

from tongue.ui.settings.people import people_section
from tongue.ui.settings.sections import backup_section, sign_in_section, students_section
from tongue.ui.shared.parts import reporting
from tongue.ui.shared.shell import page

with page("settings") as (store, viewer):
    first, second, third = st.columns(3, gap="large")
    with first, reporting():
        people_section(store)
        students_section(store)
    with second, reporting():
        sign_in_section(store)
    with third, reporting():
        backup_section(store, local=viewer.local)
