"""The chart of distances, correlation and peaks."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from tongue.store.comparisons import Lesson
from tongue.ui.shared.figures import COLOURS, DASHES, plain


def error_chart(lesson: Lesson, names: Sequence[str], span: tuple[float, float] | None = None) -> go.Figure:
    """The paper's Figure 5: distances and their product with the correlation above, and the correlation below."""
    result = lesson.comparison
    curves, pauses = result.curves, np.flatnonzero(np.diff(result.curves.times) > 0.06) + 1
    times = np.insert(curves.times, pauses, np.nan).astype(np.float32)

    def line(values: np.ndarray, name: str, style: dict[str, object], **more: object) -> dict[str, object]:
        y = np.insert(values, pauses, np.nan).astype(np.float32)
        return {
            "type": "scatter",
            "mode": "lines",
            "x": times,
            "y": y,
            "name": name,
            "line": style,
            "hoverinfo": "skip",
        } | more

    paired = bool(np.isfinite(curves.correlation).any())
    traces = [
        line(
            distance,
            f"Distance to {plain(name, 32)}",
            {"color": COLOURS[1 + i % 4], "width": 1, "dash": DASHES[i % 6]},
            showlegend=i < 4,
        )
        for i, (name, distance) in enumerate(zip(names, curves.distances, strict=True))
    ]
    if paired:
        traces.append(line(curves.correlation, "Correlation", {"color": "#999", "width": 1.2}, yaxis="y2"))
        traces.append(line(curves.error, "Distance × correlation", {"color": COLOURS[5], "width": 2}))
    words = [plain(judgement.word.text) for judgement in result.words]
    traces.append(
        {
            "type": "scatter",
            "mode": "markers+text",
            "name": "Peaks",
            "x": [peak.time for peak in result.peaks],
            "y": [peak.value for peak in result.peaks],
            "customdata": list(range(len(result.peaks))),
            "text": [str(rank + 1) for rank in range(len(result.peaks))],
            "textposition": "top center",
            "cliponaxis": False,
            "hovertext": ["" if peak.word is None else words[peak.word] for peak in result.peaks],
            "hovertemplate": "Peak %{text} %{hovertext}, %{x:.2f} s<extra></extra>",
            "marker": {"symbol": "diamond", "size": 11, "color": COLOURS[0], "line": {"width": 1, "color": "#333"}},
            "unselected": {"marker": {"opacity": 0.8}},
        }
    )
    low, high = span or (curves.times[0], curves.times[-1])
    said = {i: j.word for i, j in enumerate(result.words) if j.word.said and low <= j.word.end and j.word.start <= high}
    flagged, middles = [i for i in lesson.to_practise if i in said], {i: (w.start + w.end) / 2 for i, w in said.items()}
    labelled: list[int] = []
    for i in (*flagged, *sorted(said, key=lambda i: -said[i].duration)):  # as many as fit, the flagged first
        if all(abs(middles[i] - middles[other]) > (high - low) / 105 for other in labelled):
            labelled.append(i)
    short = {i: plain(word.text, 12 if len(said) > 12 else 160 // len(said)) for i, word in said.items()}
    ticks = {
        "tickvals": [middles[i] for i in labelled],
        "ticktext": [f"<b>▲ {short[i]}</b>" if i in flagged else short[i] for i in labelled],
    }
    band = {
        "type": "rect",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "fillcolor": COLOURS[5],
        "opacity": 0.14,
        "line": {"width": 0},
        "layer": "below",
    }
    unmeasured = {"automargin": False, "ticklabeloverflow": "allow"}  # measuring the labels takes longer than drawing
    layout = {
        "height": 390,
        "margin": {"l": 60, "t": 45, "b": 85, "autoexpand": False},
        "hovermode": "closest",
        "clickmode": "event+select",
        "dragmode": "pan",
        "xaxis": {"range": [low - 0.1, high + 0.1], "anchor": "y2" if paired else "y", "tickfont": {"size": 11}}
        | unmeasured
        | (ticks | {"tickangle": -90 if len(said) > 12 else 0} if said else {"title": {"text": "seconds"}}),
        "yaxis": {"domain": [0.26 * paired, 1], "title": {"text": "distance"}, "fixedrange": True} | unmeasured,
        "yaxis2": {
            "domain": [0, 0.2],
            "range": [-1.1, 1.1],
            "tickvals": [-1, 1],
            "title": {"text": "r"},
            "fixedrange": True,
        }
        | unmeasured,
        "shapes": [band | {"x0": said[i].start, "x1": said[i].end} for i in flagged],
    }
    return go.Figure(traces, layout, _validate=False)
