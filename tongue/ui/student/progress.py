"""A student's progress."""

from collections.abc import Sequence

import plotly.graph_objects as go

from tongue.speech.phones import sound_name
from tongue.store.database import Row
from tongue.ui.shared.figures import COLOURS, DASHES, plain, troublesome


def progress_chart(rows: Sequence[Row]) -> go.Figure | None:
    """For the sounds that were ever flagged: the share of words in which no difference was seen, lesson by lesson."""
    figure = go.Figure()
    for index, sound in enumerate(troublesome(rows, 4)):
        own = [row for row in rows if row.sound == sound]
        figure.add_scatter(
            x=[row.recorded_on for row in own],
            y=[1 - row.flagged / row.judged for row in own],
            hovertext=[f"{row.judged - row.flagged} of {row.judged} words" for row in own],
            name=plain(sound_name(sound)),
            mode="lines+markers",
            line={"color": COLOURS[index], "dash": DASHES[index]},
            marker={"symbol": index, "size": 11},
        )
    days = sorted({row.recorded_on for row in rows})
    figure.update_xaxes(fixedrange=True, tickvals=days[:: 1 + len(days) // 6], tickformat="%e %b")
    figure.update_yaxes(fixedrange=True, range=[-0.06, 1.06], tickformat=".0%")
    return figure.update_layout(height=280, showlegend=True) if figure.data else None
