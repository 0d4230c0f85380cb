"""Show the queue of jobs."""

import streamlit as st

from tongue.school import jobs
from tongue.store.database import Store
from tongue.store.recordings import recordings
from tongue.ui.shared import access
from tongue.ui.shared.parts import notice, reporting, text
from tongue.ui.shared.shell import link

_MOST_LINKS = 6


def show_jobs(store: Store, *, results: bool = True) -> bool:
    """Progress, and what came of finished jobs: all of it if `results`, else only failures. True if any is
    under way."""
    statuses = jobs.queue(store).statuses()
    waiting = [status.name for status in statuses if status.outcome is None]
    with st.container():
        if waiting:
            _watch(store, waiting)
        for status in statuses:
            if status.outcome and (results or status.outcome.failures):
                _outcome(store, status, status.outcome)
    return bool(waiting)


@st.fragment(run_every=1)
def _watch(store: Store, waiting: list[str]) -> None:
    with reporting():
        viewer, statuses = access.viewer(store), [s for s in jobs.queue(store).statuses() if s.outcome is None]
        if not (viewer and viewer.role == "teacher") or [status.name for status in statuses] != waiting:
            st.rerun()
        for status in statuses:
            text(f"{status.job.title}: {status.doing}")
            # st.progress animates, which takes processor time from the analysis.
            st.html(f'<progress value="{status.done:.2f}" style="width: 100%"></progress>')
        st.caption("This goes on if you change the page or close the browser.")


def _outcome(store: Store, status: jobs.Status, outcome: jobs.Outcome) -> None:
    known = recordings(store)
    with st.container(border=True):
        notice("error" if outcome.failures else "success", f"{status.job.title}: {outcome.summary()}")
        for failure in outcome.failures:
            text(failure)
        listed = [known[number] for number in (*outcome.done, *outcome.skipped) if number in known]
        for stored in sorted(listed, key=lambda r: r.speaker.role)[:_MOST_LINKS]:
            with st.container(horizontal=True, vertical_alignment="center"):
                link("pages/review.py", "Open", recording=stored.id)
                text(stored.label() + " (was already stored)" * (stored.id in outcome.skipped))
        if st.button("Clear this message", key=f"clear-{status.name}", type="tertiary"):
            jobs.dismiss(store, status)
            st.rerun()
