"""The teacher reviews one lesson."""

import streamlit as st

from tongue.store.recordings import recordings
from tongue.ui.review import releasing
from tongue.ui.review.desk import desk
from tongue.ui.review.housekeeping import housekeeping
from tongue.ui.shared.parts import notice, stylesheet
from tongue.ui.shared.refreshing import offer_refresh
from tongue.ui.shared.shell import link, page
from tongue.ui.shared.work import show_jobs

with page("review") as (store, _):
    stylesheet("review/desk.css")
    busy = show_jobs(store, results=False)
    if not recordings(store):
        notice("info", "There is nothing to review yet.")
        link("pages/upload.py", "Upload recordings")
        link("pages/home.py", "Or load the demo class")
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-bar"):
        stored = releasing.chosen_lesson(store)
        releasing.report_button(store, stored)
        releasing.release_buttons(store, stored)
    with st.container():
        if stored.older_method and not busy:
            offer_refresh(store, "This lesson was judged by an older method.")
        if stored.changed_since_release:
            notice("info", "This lesson has changed. The student sees it as it was, until you release it again.")
        if stored.wrong_text:
            notice("info", "The text was not heard in this recording. Choose the right one under “Analyse again”.")
    desk(store, stored.id)
    housekeeping(store, stored)
