"""The class's lessons or its homework; or, while the store is empty, what Tongue does."""

import streamlit as st

from tongue.store.recordings import recordings
from tongue.store.speakers import speakers
from tongue.ui.home.homework import class_homework
from tongue.ui.home.overview import chosen_cohort, class_overview
from tongue.ui.home.welcome import demo_controls, welcome
from tongue.ui.shared.parts import stylesheet
from tongue.ui.shared.refreshing import offer_refresh
from tongue.ui.shared.shell import page
from tongue.ui.shared.work import show_jobs

with page("home") as (store, _):
    stylesheet("home/home.css")
    busy = show_jobs(store, results=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        people = chosen_cohort(list(speakers(store).values()))
        students = [person for person in people.values() if person.role == "learner"]
        view = "Lessons"
        if students:
            view = st.segmented_control(
                "Show", ["Lessons", "Homework"], default=view, required=True, label_visibility="collapsed", key="view"
            )
    if view == "Homework":
        class_homework(store, students)
    elif recordings(store):
        if not busy:
            offer_refresh(store)
        class_overview(store, people)
        if not busy:
            demo_controls(store)
    elif not busy:
        welcome(store)
