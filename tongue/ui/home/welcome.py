"""The first minute: what Tongue does, and the demo class."""

import streamlit as st

from tongue.demo.loading import demo_job, remove_demo
from tongue.school.jobs import queue
from tongue.store.database import Store
from tongue.store.speakers import speakers
from tongue.ui.shared.parts import confirmed, data_url, done, text, web_file
from tongue.ui.shared.shell import link


def welcome(store: Store) -> None:
    st.title("Hear which words go wrong, and see why", anchor=False)
    text(
        "Record a student reading aloud, with an ultrasound probe under the chin or with just a microphone. "
        "You need no native speakers, and no recording leaves this computer.",
        style="lead",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        _load_button(store, primary=True)
        if st.button("Try one recording of your own", icon=":material/upload:"):
            st.switch_page("pages/upload.py")
        link("pages/record.py", "Or record one now")
        link("pages/guide.py", "How to record")
    drawing = data_url(web_file("home/tongue.svg").encode(), "image/svg+xml")
    st.html(web_file("home/welcome.html").replace("{drawing}", drawing))
    st.caption("These are illustrations. The demo class is simulated: synthetic voices and drawn tongues.")


def demo_controls(store: Store) -> None:
    st.divider()
    if not any(person.simulated for person in speakers(store).values()):
        _load_button(store, primary=False)
        return
    st.caption("Speakers marked “simulated” are the demo class: synthetic voices and drawn tongues, not real people.")
    if confirmed("Remove the demo class", "Remove the simulated speakers and their results?", key="demo"):
        remove_demo(store)
        done("The demo class has been removed.")


def _load_button(store: Store, *, primary: bool) -> None:
    if st.button("Load the demo class", type="primary" if primary else "secondary", icon=":material/groups:"):
        queue(store).submit(demo_job())
        st.rerun()
