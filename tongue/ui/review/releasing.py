"""The top of Review: which lesson, and giving it to the student. Each button's key names its lesson and its act."""

import streamlit as st

from tongue.school.lessons import current_lesson
from tongue.store import decisions, reports
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.ui.shared.parts import done, download
from tongue.ui.shared.shell import chosen
from tongue.ui.student.report import lesson_report


def chosen_lesson(store: Store) -> Stored:
    """Those that await review are offered first, and native speakers last."""
    stored = recordings(store)
    in_order = [*reports.awaiting_review(store), *sorted(stored.values(), key=lambda one: one.speaker.role)]
    gone = "That lesson has been deleted, so another is shown."
    return stored[chosen("Lesson", {one.id: one.label() for one in in_order}, "recording", gone=gone)]


def report_button(store: Store, stored: Stored) -> None:
    def report() -> str:
        return lesson_report(store, current_lesson(store, stored))

    download("Report", f"{stored.speaker.label()} {stored.recorded_on}.html", report, key=f"report-{stored.id}")


def release_buttons(store: Store, stored: Stored) -> None:
    if stored.speaker.role != "learner":
        return
    name, following = stored.speaker.label(), reports.next_to_review(store, stored.id)
    if stored.released:
        st.badge("Released", icon=":material/check:", color="green")
        if st.button("Take back", key=f"take-back-{stored.id}"):
            decisions.release(store, stored.id, False)
            done(f"{name} no longer sees the lesson of {stored.recorded_on}.")
        return
    alone = st.button("Release", key=f"release-{stored.id}", type="secondary" if following else "primary")
    # The button stays in the run that answers its click, even if the next lesson has gone meanwhile.
    key = f"release-and-next-{stored.id}"
    onward = bool(following or st.session_state.get(key)) and st.button("Release and next", key=key, type="primary")
    if not (alone or onward):
        return
    current_lesson(store, stored)  # so that the student has a result, and it follows the last correction
    decisions.release(store, stored.id)
    released = f"{name} can now see the lesson of {stored.recorded_on}."
    if onward and following:
        st.query_params.from_dict({"recording": str(following.id)})
    done(released if following else f"{released} No other lesson awaits review.")
