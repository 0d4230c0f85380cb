"""Any selection of lessons: their comparisons, mean contours, export, teachers' decisions and trackers."""

import streamlit as st

from tongue.store.recordings import recordings
from tongue.ui.research import comparisons, contrasts, decisions, export, trackers
from tongue.ui.research.filters import choose_lessons
from tongue.ui.shared.parts import notice
from tongue.ui.shared.shell import link, page

VIEWS = {
    "Comparisons": comparisons.show,
    "Mean contours": contrasts.show,
    "Export for R": export.show,
    "Teachers’ decisions": decisions.show,
    "Trackers": trackers.show,
}

with page("research") as (store, viewer):
    if not recordings(store):
        notice("info", "No recording has been stored yet.")
        if viewer.role == "teacher":
            link("pages/upload.py", "Upload recordings")
        st.stop()
    lessons = choose_lessons(store, viewer).lessons(store)
    view = st.segmented_control(
        "View",
        list(VIEWS),
        default="Comparisons",
        required=True,
        label_visibility="collapsed",
        key="view",
        bind="query-params",
    )
    if lessons:
        VIEWS[view](store, viewer, lessons)
    else:
        notice("info", "No lesson fits these filters.")
