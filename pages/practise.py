"""Practise a sound aloud: at the teacher's computer with ultrasound, or on a student's own device."""

import streamlit as st

from tongue.feedback.translation import _
from tongue.store.speakers import speakers
from tongue.ui.live.practise import practise
from tongue.ui.shared.parts import notice, stylesheet
from tongue.ui.shared.shell import chosen, link, page

with page("practise") as (store, viewer), st.container(horizontal_alignment="center"), st.container(width=1100):
    stylesheet("live/live.css")
    students = {number: person for number, person in speakers(store).items() if person.role == "learner"}
    if not students:
        notice("info", "There are no students yet.")
        link("pages/record.py", "Record a learner")
        st.stop()
    if viewer.student:
        link("pages/student.py", _("Back to your lesson"))
        practise(store, students[viewer.student], st.columns(2), teacher=False)
    else:
        who, *others = st.columns(3)
        with who:
            number = chosen("Who is practising", {n: s.label() for n, s in students.items()}, "student")
        practise(store, students[number], others, teacher=True)
