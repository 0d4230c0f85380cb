"""The table of comparisons, their words and their peaks, and the choice of one to look at."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd
import streamlit as st

from tongue.school.studies.methods import compare_by, lacking
from tongue.school.studies.selection import results
from tongue.store import research
from tongue.store.comparisons import load_lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.trajectories.results import FEATURES, STREAMS, Method
from tongue.ui.research.exhibit_views import show_exhibits
from tongue.ui.research.exhibits import Exhibits
from tongue.ui.research.saving import table_buttons
from tongue.ui.shared.access import Viewer
from tongue.ui.shared.parts import notice
from tongue.ui.shared.shell import chosen

SHOWN = 200
KINDS: tuple[research.Kind, ...] = ("comparisons", "words", "peaks")
_SHOWN_LAST = "role recording_id comparison_id current features stream version tracker references".split()


def show(store: Store, viewer: Viewer, lessons: Sequence[Stored]) -> None:
    kind, filters = _filters(store)
    if filters.method:
        _complete(store, viewer, lessons, filters.method)

    def table(kind: research.Kind, limit: int | None = None) -> pd.DataFrame:
        return results(store, kind, lessons, filters, named=viewer.sees_names, limit=limit)

    found = table("comparisons", SHOWN)
    if found.empty:
        notice("info", "No comparison fits these filters.")
    else:
        rows = found if kind == "comparisons" else table(kind, SHOWN)
        day = st.column_config.DateColumn(format="YYYY-MM-DD")
        height: int | Literal["auto"] = 213 if len(rows) > 5 else "auto"
        order = sorted(rows.columns, key=lambda column: column in _SHOWN_LAST)
        st.dataframe(rows, hide_index=True, height=height, column_order=order, column_config={"recorded_on": day})
        with st.container(horizontal=True, vertical_alignment="center"):
            table_buttons(kind.capitalize(), lambda: table(kind), "simulated" if rows.simulated.any() else "")
            if len(rows) == SHOWN:
                st.caption(f"The newest {SHOWN} rows are shown. An export has them all.")
    labels = _labels(found)
    labels = _linked(store, viewer, (filters, [lesson.id for lesson in lessons]), labels) | labels
    if labels:
        st.divider()
        gone = "That comparison has been deleted, so the newest is shown."
        number = chosen("Comparison", labels, "comparison", gone=gone)
        show_exhibits(Exhibits(store, load_lesson(store, number), named=viewer.sees_names))


def _filters(store: Store) -> tuple[research.Kind, research.Filters]:
    first, second = st.columns(4, vertical_alignment="bottom"), st.columns(4, vertical_alignment="bottom")
    kind = first[0].segmented_control("A row for each of the", KINDS, default=KINDS[0], required=True)
    sentences = first[1].multiselect("Sentence", range(1, research.most_sentences(store) + 1), placeholder="All")
    word = first[2].text_input("Word")
    others = first[3].checkbox(
        "Every comparison of a lesson", help="Also those with earlier references. A learner then counts more than once."
    )
    features = second[0].selectbox("Features", FEATURES, None, placeholder="Each lesson’s own")
    stream = second[1].selectbox("Stream", STREAMS, None, placeholder="Each lesson’s own")
    method = Method.of(features or "contour", stream) if features or stream else None
    return kind, research.Filters(others, tuple(sentences), word, method)


def _complete(store: Store, viewer: Viewer, lessons: Sequence[Stored], method: Method) -> None:
    """Compute the comparisons by a method that are missing, and name the lessons that cannot have one."""
    missing, progress = lacking(store, lessons, method), st.empty()
    causes: dict[tuple[Stored, Method], str] = st.session_state.setdefault("cannot-be-compared", {})
    left_out: dict[str, list[str]] = {}
    for index, lesson in enumerate(missing):
        if (lesson, method) not in causes:
            progress.progress(index / len(missing), f"Comparing lesson {index + 1} of {len(missing)}")
            if cause := compare_by(store, lesson, method):
                causes[lesson, method] = cause
        if (lesson, method) in causes:
            left_out.setdefault(causes[lesson, method], []).append(lesson.label(named=viewer.sees_names))
    progress.empty()
    if left_out:
        notice("info", " ".join(f"Left out: {'; '.join(labels)}. {cause}" for cause, labels in left_out.items()))


def _linked(store: Store, viewer: Viewer, choice: object, listed: dict[int, str]) -> dict[int, str]:
    """The label of the comparison that the address names, or that was last shown, if it is not listed.
    It stays on offer, however old it is, until the `choice` of filters changes."""
    shown = st.session_state.get("shown-comparison")
    asked = st.query_params.get("comparison", str(shown))
    earlier, st.session_state["research-choice"] = st.session_state.get("research-choice", choice), choice
    number = int(asked) if asked.isascii() and asked.isdigit() and len(asked) < 10 else 0
    recording = None if number in listed else research.recording_of(store, number)
    if recording is None:
        return {}
    if earlier != choice and number == shown:
        st.query_params.pop("comparison", None)
        del st.session_state["shown-comparison"]
        return {}
    only = research.Filters(others=True, comparisons=(number,))
    return _labels(results(store, "comparisons", [recordings(store)[recording]], only, named=viewer.sees_names))


def _labels(comparisons: pd.DataFrame) -> dict[int, str]:
    labels = {}
    for row in comparisons.to_dict("records"):
        speaker = row.get("name", row["speaker"]) + (" (simulated)" if row["simulated"] else "")
        label = f"{speaker}, {row['recorded_on']:%Y-%m-%d}, {row['text']}: {row['features']}, {row['stream']}"
        labels[row["comparison_id"]] = label if row["current"] else f"{label}; not current, against {row['references']}"
    return labels
