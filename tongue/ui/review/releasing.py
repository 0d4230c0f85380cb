"""The top of Review: which lesson, and giving it to the student. Each button's key names its lesson and its act."""

import streamlit as st

from tongue.core.errors import TongueError
from tongue.school.lessons import current_lesson
from tongue.store import decisions, reports
from tongue.store.database import Store
from tongue.store.recordings import Stored, recording, recordings
from tongue.ui.shared.parts import done, download
from tongue.ui.shared.shell import chosen, preselect
from tongue.ui.student.report import lesson_report


def chosen_lesson(store: Store) -> Stored:
    """Those that await review are offered first, and native speakers last."""
    stored = recordings(store)
    in_order = [*reports.awaiting_review(store), *sorted(stored.values(), key=lambda one: one.speaker.role)]
    gone = "That lesson has been deleted, so another is shown."
    lesson = stored[chosen("Lesson", {one.id: one.label() for one in in_order}, "recording", gone=gone)]
    if lesson.speaker.role == "learner":
        preselect(student=lesson.speaker.id, lesson=lesson.id)
    return lesson


def report_button(store: Store, stored: Stored) -> None:
    def report() -> str:
        return lesson_report(store, current_lesson(store, stored))

    download("Report", f"{stored.speaker.label()} {stored.recorded_on}.html", report, key=f"report-{stored.id}")


def release_buttons(store: Store, stored: Stored) -> None:
    """A click releases only the analysis that was on show: a retake that has come meanwhile changes the keys."""
    if stored.speaker.role != "learner":
        return
    name, following = stored.speaker.label(), reports.next_to_review(store, stored)
    if stored.released:
        if not stored.changed_since_release:
            st.badge("Released", icon=":material/check:", color="green")
        if st.button("Take back", key=f"take-back-{stored.id}"):
            decisions.release(store, stored.id, False)
            done(f"{name} no longer sees the lesson of {stored.recorded_on}.")
        if not stored.changed_since_release:
            return
    shown = f"{stored.id}-{stored.media}"
    alone = st.button("Release", key=f"release-{shown}", type="secondary" if following else "primary")
    # The button stays in the run that answers its click, even if the next lesson has gone meanwhile.
    key = f"release-and-next-{shown}"
    onward = bool(following or st.session_state.get(key)) and st.button("Release and next", key=key, type="primary")
    if not (alone or onward):
        return
    current_lesson(store, stored)  # so that the student has a result, and it follows the last correction
    with store.transaction():
        if recording(store, stored.id).media != stored.media:
            raise TongueError("This lesson has just changed, so look at it again before you release it.")
        decisions.release(store, stored.id)
    released = f"{name} can now see the lesson of {stored.recorded_on}."
    if onward and following:
        st.query_params.from_dict({"recording": str(following.id)})
    done(released if following else f"{released} No other lesson of this class awaits review.")
