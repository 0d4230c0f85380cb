"""The Student page as a whole, in the student's language."""

import streamlit as st

from tongue.feedback.translation import _, in_language
from tongue.store.comparisons import released_lesson
from tongue.store.database import Store
from tongue.store.recordings import recordings
from tongue.store.speakers import Speaker, set_language
from tongue.ui.shared import language
from tongue.ui.shared.parts import download, notice, text
from tongue.ui.shared.shell import chosen, link
from tongue.ui.student import markup
from tongue.ui.student.homework import show_homework
from tongue.ui.student.lesson import LessonView
from tongue.ui.student.progress import History, progress
from tongue.ui.student.report import lesson_report
from tongue.ui.student.then_and_now import then_and_now


def show_student(store: Store, student: Speaker, *, by_teacher: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title = st.container()
        code = language.switch(student.language)
    if not by_teacher and language.switched() and code != student.language:
        set_language(store, student.id, code)
    with in_language(code), st.container(key=f"student-{code}"):
        with title:
            text(markup.name(student), "h2")
        if student.simulated:
            notice("info", _(markup.SIMULATED))
        show_homework(store, student.id)
        own = [r for r in recordings(store).values() if r.speaker.id == student.id]
        lessons = {r.id: r for r in own if r.released and r.comparison_id}
        if not lessons:
            notice("info", _("There is no lesson here yet. It will appear when your teacher has looked at it."))
            if by_teacher:
                latest = {"recording": own[0].id} if own else {}
                link("pages/review.py", "Review a lesson and release it", **latest)
            if chart := progress(History(store, student.id)):
                st.html(chart)
            return
        labels = {r.id: f"{markup.long_date(r.recorded_on)} · {r.title}" for r in lessons.values()}
        lesson = released_lesson(store, lessons[chosen(_("Lesson"), labels, "lesson")])
        view, history = LessonView(store, lesson), History(store, student.id)
        view.show_cards()
        if chart := progress(history):
            st.html(chart)
            then_and_now(store, history)
        view.show_reading()
        name = f"{student.name} {lesson.learner.recorded_on}.html"
        download(_("Save this lesson to print"), name, lambda: lesson_report(store, lesson, code))
