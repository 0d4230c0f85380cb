"""How often the teachers confirmed, dismissed or added a flag, by sound."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from tongue.school.studies import agreement
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.ui.research.figures import COLOURS, GREY, plain
from tongue.ui.research.filters import sound_label
from tongue.ui.research.saving import figure_button, table_buttons
from tongue.ui.shared.access import Viewer
from tongue.ui.shared.parts import chart, notice, text

_BARS = {
    "confirmed": ("Confirmed", COLOURS[4], ""),
    "dismissed": ("Dismissed", COLOURS[5], "/"),
    "undecided": ("Not decided", GREY, ""),
    "added": ("Added by a teacher", COLOURS[0], "."),
}
_MOST_BARS = 15


def show(store: Store, _viewer: Viewer, lessons: Sequence[Stored]) -> None:
    table = agreement.by_sound(store, lessons)
    if table.empty:
        notice("info", "Nothing is flagged in these lessons, by Tongue or by a teacher.")
        return
    simulated = lessons[0].speaker.simulated
    total = table[table.sound == agreement.ALL_SOUNDS].iloc[0]
    summary = (
        f"Tongue’s flags: {total.flagged:,}, of which the teachers confirmed {total.confirmed:,}, dismissed "
        f"{total.dismissed:,} and left {total.undecided:,} undecided. The teachers’ own flags: {total.added:,}."
    )
    text(f"Simulated data. {summary}" if simulated else summary)
    left, right = st.columns([2, 3])
    with left:
        chart(figure := bars(table[table.sound != agreement.ALL_SOUNDS].head(_MOST_BARS)))
    with right:
        shares = {"share_confirmed": "share confirmed", "low": "95% from", "high": "to"}
        shown = table.assign(sound=table.sound.map(sound_label), **{name: 100 * table[name] for name in shares})
        percent = {name: st.column_config.NumberColumn(label, format="%.0f%%") for name, label in shares.items()}
        st.dataframe(shown, hide_index=True, column_config=percent, placeholder="")
        st.caption(
            "The share is of the flags that were decided, and its interval needs two speakers. Teachers see Tongue’s "
            "flags before they decide, so this is not a blind test."
        )
    subject = "simulated" if simulated else ""
    with st.container(horizontal=True):
        table_buttons("Decisions", lambda: agreement.with_lessons(store, lessons), subject)
        caption = f"{'Simulated data. ' if simulated else ''}{summary} Speakers: {total.speakers}."
        figure_button("Decisions", figure, caption, subject)


def bars(table: pd.DataFrame) -> go.Figure:
    sounds = [plain(sound_label(sound)) for sound in table.sound]
    figure = go.Figure(
        [
            go.Bar(
                y=sounds, x=table[column], name=name, orientation="h", marker={"color": colour, "pattern_shape": fill}
            )
            for column, (name, colour, fill) in _BARS.items()
        ]
    )
    most = table[list(_BARS)].sum(axis=1).max()
    return figure.update_layout(
        barmode="stack",
        height=170 + 28 * len(table),
        xaxis={"title": "words", "dtick": 1 if most < 8 else None},
        yaxis={"autorange": "reversed", "type": "category", "title": "sound"},
        legend_traceorder="normal",
    )
