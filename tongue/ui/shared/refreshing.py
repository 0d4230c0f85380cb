"""The offer to redo the results of an older method."""

import streamlit as st

from tongue.school.jobs import Job, queue
from tongue.store.database import Store
from tongue.store.recordings import recordings
from tongue.ui.shared.parts import notice

OLDER_METHOD = "older method"


def offer_refresh(store: Store, opening: str = "") -> None:
    """Shows nothing if every result is up to date."""
    older = [stored for stored in recordings(store).values() if stored.older_method]
    if not older:
        return
    released = sum(stored.released for stored in older)
    sentences = [opening, f"Results of an older method: {len(older)}. Redoing them keeps your decisions and comments."]
    if released:
        sentences.append(f"Students can see {released} of them, and will see the new results.")
    with st.container(horizontal=True, vertical_alignment="center"):
        notice("info", " ".join(filter(None, sentences)))
        everything = st.button("Redo them all")
        if everything or (0 < released < len(older) and st.button("Only the unreleased")):
            queue(store).submit(Job("Redoing older results", refresh="all" if everything else "unreleased"))
            st.rerun()
