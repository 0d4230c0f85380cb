"""The class at a glance, and each speaker's stored recordings."""

import streamlit as st

from tongue.demo.loading import demo_job, remove_demo
from tongue.school.jobs import queue
from tongue.store import reports
from tongue.store.recordings import recordings
from tongue.store.speakers import speakers
from tongue.ui.home.heat_map import heat_map
from tongue.ui.shared.parts import chart, confirmed, done, notice, text
from tongue.ui.shared.shell import chosen, link, page
from tongue.ui.shared.work import show_jobs

AT_A_GLANCE = 30

with page("home") as (store, _):
    busy = show_jobs(store, results=False)
    people, stored = speakers(store), recordings(store)
    demo = any(person.simulated for person in people.values())
    if not stored and not busy:
        st.header("See where a learner’s tongue differs from native speakers’", anchor=False)
        st.markdown(
            "1. **Record two or more native speakers** reading the passage, with an ultrasound probe under the chin.\n"
            "2. **Record a learner** reading the same passage.\n"
            "3. **Upload the recordings**, review the flagged words, and release the lesson to the student."
        )
        with st.container(horizontal=True):
            link("pages/guide.py", "How to record, and the passage")
            link("pages/upload.py", "Upload recordings")
    if stored:
        st.header("The class", anchor=False)
        if not any(r.speaker.role == "native" for r in stored.values()):
            notice(
                "info",
                "There are no native speakers yet. Upload two or more, and the learners will be compared with them.",
            )
        labels = {number: person.label() for number, person in people.items()}
        limited = len(people) > AT_A_GLANCE and st.toggle(f"Only the {AT_A_GLANCE} students with most flags", True)
        figure = heat_map(reports.class_sounds(store), labels, AT_A_GLANCE if limited else None)
        if figure:
            st.caption(
                "Each student’s latest lesson: of the words with each sound, how many differ from the natives’ in it."
            )
            with st.container(height=520 if figure.layout.height > 520 else "content", border=False):
                chart(figure)
        else:
            st.caption("No sound has been flagged in any student’s latest lesson.")

        labels = {n: person.label() + " · native speaker" * (person.role == "native") for n, person in people.items()}
        speaker, flags = chosen("Recordings of", labels, "speaker"), reports.flag_counts(store)
        own = [r for r in stored.values() if r.speaker.id == speaker]
        for one in own:
            with st.container(horizontal=True, vertical_alignment="center"):
                link("pages/review.py", "Open", recording=one.id)
                result = f"{flags[one.id]} flagged" if one.id in flags else "no verdicts"
                text(f"{one.recorded_on} · {one.title} · {result}" + " · released to the student" * one.released)
        if not own:
            link("pages/upload.py", "No recordings yet: upload one")

    st.divider()
    if demo and not busy:
        st.caption(
            "Speakers marked “simulated” are the demo class: synthetic voices and drawn tongues, not real people."
        )
        if confirmed("Remove the demo class", "Remove the simulated speakers and their results?", key="demo"):
            remove_demo(store)
            done("The demo class has been removed.")
    elif not busy:
        st.caption("To look around first, load a simulated class: three native speakers and two learners.")
        if st.button("Load the demo class", type="secondary" if stored else "primary"):
            queue(store).submit(demo_job())
            st.rerun()
