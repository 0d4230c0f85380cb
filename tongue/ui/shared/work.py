"""Show the queue of jobs: progress that stays in view, and what came of each."""

from dataclasses import replace

import streamlit as st

from tongue.school import jobs
from tongue.school.outcomes import Outcome
from tongue.speech.word_times import check_text
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.ui.shared import access
from tongue.ui.shared.choices import text_choice
from tongue.ui.shared.parts import notice, reporting, stylesheet, text
from tongue.ui.shared.shell import link

_MOST_LINKS = 6
_POLL_EVERY = 0.5
"""Seconds."""


def show_jobs(store: Store, *, results: bool = True) -> bool:
    """Progress, and what came of finished jobs: all of it if `results`, else only failures. True if any is
    under way."""
    statuses = jobs.queue(store).statuses()
    waiting = [status.name for status in statuses if status.outcome is None]
    watched, st.session_state["watched-jobs"] = st.session_state.get("watched-jobs", []), waiting
    with st.container():
        if waiting:
            if not results:  # elsewhere than on Upload, the teacher may be far down the page
                stylesheet("work.css")
            with st.container(key="under-way", border=True):
                _watch(store, waiting)
        for status in reversed(statuses):
            if status.outcome is None:
                continue
            outcome = _as_it_stands(store, status.outcome)
            if results or outcome.failures:
                _report(store, status, outcome)
            if status.name in watched:  # wherever the page is scrolled to
                st.toast("Something went wrong: see the top of this page." if outcome.failures else "Finished.")
    return bool(waiting)


@st.fragment(run_every=_POLL_EVERY)
def _watch(store: Store, waiting: list[str]) -> None:
    with reporting():
        viewer, statuses = access.viewer(store), [s for s in jobs.queue(store).statuses() if s.outcome is None]
        if not (viewer and viewer.role == "teacher") or [status.name for status in statuses] != waiting:
            st.rerun()
        for status in statuses:
            with st.container(horizontal=True, vertical_alignment="center"):
                text(f"{status.job.title}: {status.doing}")
                if st.button("Cancel", key=f"cancel-{status.name}"):
                    jobs.queue(store).cancel(status.name)
            # st.progress animates, which takes processor time from the analysis.
            st.html(f'<progress value="{status.done:.2f}" style="width: 100%"></progress>')
        st.caption("This goes on if you change the page or close the browser.")


def _as_it_stands(store: Store, outcome: Outcome) -> Outcome:
    """Without the failures of recordings that have since been deleted."""
    known = recordings(store)
    return replace(outcome, failures=[f for f in outcome.failures if f.recording is None or f.recording in known])


def _report(store: Store, status: jobs.Status, outcome: Outcome) -> None:
    known = recordings(store)
    with st.container(border=True):
        summary = f"{status.job.title}: {outcome.summary()}"
        if outcome.failures:
            notice("error", summary)
        else:
            notice("info" if outcome.cancelled else "success", summary)
        for sentence in (*outcome.failures, *outcome.remarks):
            text(str(sentence))
        numbers = dict.fromkeys(failure.recording for failure in outcome.failures if failure.recording)
        if wordless := [known[number] for number in numbers if known[number].wrong_text]:
            _ask_for_the_text(store, status, wordless)
        listed = [known[number] for number in dict.fromkeys((*outcome.done, *outcome.skipped)) if number in known]
        for stored in sorted(listed, key=lambda r: r.speaker.role)[:_MOST_LINKS]:
            with st.container(horizontal=True, vertical_alignment="center"):
                link("pages/review.py", "Open", recording=stored.id)
                text(f"{stored.label()} (was already stored)" if stored.id in outcome.skipped else stored.label())
        if st.button("Clear this message", key=f"clear-{status.name}", type="tertiary"):
            jobs.dismiss(store, status)
            st.rerun()


def _ask_for_the_text(store: Store, status: jobs.Status, wordless: list[Stored]) -> None:
    """One answer serves them all; any that is of yet another text is asked about again."""
    names = ", ".join(dict.fromkeys(stored.speaker.name for stored in wordless))
    text(f"The tracking is kept. What did {names} read?", style="advice")
    chosen = text_choice(store, wordless[0].used_options().text, status.name)
    if st.button("Use this text", key=f"use-{status.name}", type="primary"):
        with reporting():
            check_text(chosen)
            jobs.queue(store).submit(jobs.Job("Finding the words", texts=[(s.id, chosen) for s in wordless]))
            st.rerun()
