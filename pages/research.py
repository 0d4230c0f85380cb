"""All stored comparisons, and the two papers' exhibits for any one of them."""

import streamlit as st

from tongue.store import research
from tongue.store.comparisons import load_lesson
from tongue.ui.research import browse
from tongue.ui.shared.parts import notice
from tongue.ui.shared.shell import chosen, link, page

SHOWN = 200
KINDS: tuple[research.Kind, ...] = ("comparisons", "words", "peaks")

with page("research") as (store, viewer):
    filters = browse.filters(store, viewer)
    found = research.results(store, "comparisons", filters, named=viewer.sees_names, limit=SHOWN)
    if found.empty:
        notice(
            "info",
            "No comparison has been stored yet."
            if filters == research.Filters()
            else "No comparison fits these filters.",
        )
        if viewer.role == "teacher":
            link("pages/upload.py", "Upload recordings")
        st.stop()
    kind = st.segmented_control("A row for each of the", KINDS, default=KINDS[0], required=True)
    table = (
        found if kind == "comparisons" else research.results(store, kind, filters, named=viewer.sees_names, limit=SHOWN)
    )
    st.dataframe(
        table,
        hide_index=True,
        height=250,
        column_config={"recorded_on": st.column_config.DateColumn(format="YYYY-MM-DD")},
    )
    if len(table) == SHOWN:
        st.caption(f"The newest {SHOWN} rows are shown. An export has them all.")
    browse.offer(kind.capitalize(), lambda: research.results(store, kind, filters, named=viewer.sees_names))

    st.divider()
    number = chosen("Comparison", browse.labels(found), "comparison")
    browse.Exhibits(store, viewer, load_lesson(store, number)).show()
