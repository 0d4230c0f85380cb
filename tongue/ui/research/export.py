"""The long export of the chosen lessons."""

from collections.abc import Sequence

import streamlit as st

from tongue.io.tables import long_csv, long_parquet
from tongue.school.studies.long_form import long_form, most_rows
from tongue.school.studies.tokens import sound_counts
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.ui.research.filters import sound_label, sounds_in_order
from tongue.ui.research.saving import file_stem
from tongue.ui.shared.access import Viewer
from tongue.ui.shared.parts import download, notice, text

_MOST_PLAIN_ROWS = 200_000
"""About 50 MB of text. A longer CSV file is compressed, to a tenth of its size."""

_MOMENTS = {1: "Its middle", 3: "3: start, middle and end", 5: "5, evenly spread", 11: "11, evenly spread"}


def show(store: Store, _viewer: Viewer, lessons: Sequence[Stored]) -> None:
    counts = sound_counts(store, lessons)
    if not counts:
        notice("info", "These lessons have no words, so there is nothing to export here. Trackers has their contours.")
        return
    text(
        "One table for R: a row for each point of the tongue in each phone, with its speaker, word, scores, verdict "
        "and the teacher’s decision. Speakers are codes, and it has no name, comment or audio."
    )
    left, right = st.columns(2)
    sounds = tuple(left.multiselect("Sounds", sounds_in_order(counts), format_func=sound_label, placeholder="All"))
    moments = right.selectbox("Moments of each phone", list(_MOMENTS), format_func=_MOMENTS.__getitem__)
    rows, speakers = most_rows(store, lessons, sounds, moments), len({lesson.speaker.id for lesson in lessons})
    large = rows > _MOST_PLAIN_ROWS
    text(f"Lessons: {len(lessons):,}. Speakers: {speakers:,}. Rows: up to {rows:,}.")
    stem = file_stem("simulated" if lessons[0].speaker.simulated else "", "study")
    with st.container(horizontal=True):
        download(
            "Study as CSV",
            f"{stem}.csv.gz" if large else f"{stem}.csv",
            lambda: long_csv(long_form(store, lessons, sounds, moments), compressed=large),
        )
        download(
            "Study as Parquet", f"{stem}.parquet", lambda: long_parquet(long_form(store, lessons, sounds, moments))
        )
    if large:
        st.caption("A CSV file of this length comes compressed. R reads it as it is.")
    st.caption(
        "The column “scale” says what each lesson’s millimetres rest on. They are assumed unless the file or the "
        "teacher gave the scan’s depth."
    )
