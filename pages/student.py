"""A student's released lessons. A teacher sees the same page for any student."""

import streamlit as st

from tongue.store import reports
from tongue.store.comparisons import load_lesson
from tongue.store.recordings import recordings
from tongue.store.speakers import speakers
from tongue.ui.shared import wording
from tongue.ui.shared.parts import chart, notice, text
from tongue.ui.shared.shell import chosen, link, page
from tongue.ui.student.lesson import practise
from tongue.ui.student.progress import progress_chart

with page("student") as (store, viewer), st.container(horizontal_alignment="center"), st.container(width=860):
    students = {number: person for number, person in speakers(store).items() if person.role == "learner"}
    if viewer.role == "teacher" and not students:
        notice("info", "There are no students yet.")
        link("pages/upload.py", "Upload a learner’s recording")
        st.stop()
    student = students[
        viewer.student or chosen("See the page of", {n: s.label() for n, s in students.items()}, "student")
    ]
    if viewer.role == "student":
        text(student.label(), "h2")
    if student.simulated:
        notice("info", wording.SIMULATED)
    lessons = {
        r.id: r for r in recordings(store).values() if r.speaker.id == student.id and r.released and r.comparison_id
    }
    if not lessons:
        notice("info", "There is no lesson here yet. It will appear when your teacher has looked at it.")
        if viewer.role == "teacher":
            link("pages/review.py", "Review a lesson and release it")
        st.stop()
    lesson = lessons[chosen("Lesson", {n: f"{r.recorded_on}, {r.title}" for n, r in lessons.items()}, "lesson")]
    practise(store, load_lesson(store, lesson.comparison_id or 0))
    if figure := progress_chart(reports.student_sounds(store, student.id)):
        st.subheader("Your progress", anchor=False)
        st.caption("How many of your words with each sound were fine. Higher is better.")
        chart(figure)
