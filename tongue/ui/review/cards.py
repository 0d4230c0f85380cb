"""Under the desk: the student's cards in their very words, and which lessons they rest on."""

from html import escape

import streamlit as st

from tongue.store import decisions
from tongue.store.database import Store
from tongue.store.diagnoses import lesson_diagnoses, poolable, pooled_with
from tongue.store.lesson import Lesson
from tongue.ui.shared.parts import done, text
from tongue.ui.shared.shell import distinct
from tongue.ui.student.focus import Focus, foci


def student_cards(store: Store, lesson: Lesson) -> None:
    if lesson.learner.speaker.role != "learner" or not lesson.words:
        return
    diagnoses = lesson_diagnoses(store, lesson)

    def card(focus: Focus) -> str:
        grounds = ["Your target."] if focus.is_target else []
        if (found := diagnoses.get(focus.sound)) and found.habit:
            grounds.append(f"A habit: wrong in {found.low:.0%} to {found.high:.0%} of {found.tokens} sayings.")
        words = f"<b>{escape(focus.name)}</b> {escape(focus.cue.heard)}"
        return f'<li>{words} <span class="quiet">{" ".join(grounds)}</span></li>'

    with st.container(border=True, key="student-cards"):
        text("The student’s cards", style="advice")
        if chosen := foci(store, lesson):
            st.html(f'<ol class="student-cards">{"".join(map(card, chosen))}</ol>')
        else:
            text("None: no sound goes wrong regularly enough to be called a habit. A ☆ gives a sound a card.")
        _pooling(store, lesson)


def _pooling(store: Store, lesson: Lesson) -> None:
    stored = lesson.learner
    if not (others := distinct({other.id: f"{other.recorded_on}, {other.title}" for other in poolable(store, stored)})):
        return
    pooled = [other.id for other in pooled_with(store, stored)]
    chosen = st.multiselect(
        "Count these released lessons too",
        list(others),
        pooled,
        others.__getitem__,
        key=f"pooled-{stored.id}-{pooled}",  # so that a tab that was left open cannot undo another's choice
        placeholder="Only this lesson",
    )
    if set(chosen) != set(pooled):
        decisions.set_pooled(store, stored.id, chosen)
        done("The cards now rest on the lessons that you chose.")
