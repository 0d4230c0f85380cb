"""The teacher reviews one lesson."""

import streamlit as st

from tongue.store.recordings import recordings
from tongue.ui.review import housekeeping
from tongue.ui.review.comparing import chosen_lesson
from tongue.ui.review.lesson import show_alone, show_lesson
from tongue.ui.shared.parts import notice
from tongue.ui.shared.shell import chosen, link, page
from tongue.ui.shared.work import show_jobs

with page("review") as (store, _):
    show_jobs(store, results=False)
    stored = recordings(store)
    if not stored:
        notice("info", "There is nothing to review yet.")
        link("pages/upload.py", "Upload recordings")
        link("pages/home.py", "Or load the demo class")
        st.stop()
    left, right = st.columns([4, 2], vertical_alignment="bottom")
    with left:
        learners_first = sorted(stored.values(), key=lambda r: r.speaker.role)
        learner = stored[chosen("Lesson", {r.id: r.label() for r in learners_first}, "recording")]
    with chosen_lesson(store, learner) as lesson:
        if lesson:
            with right, st.container(horizontal=True):
                housekeeping.release(store, lesson)
            show_lesson(store, lesson)
        else:
            notice("info", "To compare this, Tongue needs other native speakers’ recordings of the same text.")
            link("pages/upload.py", "Upload native speakers")
            show_alone(store, learner)
        housekeeping.more(store, learner, lesson)
