"""A student's released lessons. A teacher sees the same page for any student."""

import streamlit as st

from tongue.store.speakers import speakers
from tongue.ui.shared.parts import notice, stylesheet
from tongue.ui.shared.shell import chosen, link, page
from tongue.ui.student.overview import show_student

with page("student") as (store, viewer), st.container(horizontal_alignment="center"), st.container(width=860):
    stylesheet("student.css")
    students = {number: person for number, person in speakers(store).items() if person.role == "learner"}
    if viewer.role == "teacher" and not students:
        notice("info", "There are no students yet.")
        link("pages/upload.py", "Upload a learner’s recording")
        st.stop()
    number = viewer.student or chosen("See the page of", {n: s.label() for n, s in students.items()}, "student")
    show_student(store, students[number], by_teacher=viewer.role == "teacher")
