"""The chart of distances, correlation and peaks."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from tongue.store.lesson import Lesson
from tongue.ui.research.charts import unit_of
from tongue.ui.research.figures import COLOURS, DASHES, GREY, plain

Spec = dict[str, object]

_PAUSE = 0.06
"""Seconds between two moments, beyond which a line is broken."""
_MOST_LABELS, _FEW_WORDS = 60, 12
_UNMEASURED = {"automargin": False, "ticklabeloverflow": "allow"}  # measuring the labels takes longer than drawing


def error_chart(lesson: Lesson, names: Sequence[str]) -> go.Figure:
    """The paper's Figure 5: distances and their product with the correlation, then the words, the correlation and the
    time. The curves must have moments."""
    curves = lesson.comparison.curves
    paired = bool(np.isfinite(curves.correlation).any())
    span = float(curves.times[0]) - 0.1, float(curves.times[-1]) + 0.1
    words = _word_axis(lesson, span[1] - span[0])
    above = (0.17 if paired else 0) + (0.2 if words["tickvals"] else 0.04)
    band = {"type": "rect", "yref": "paper", "y0": above, "y1": 1, "fillcolor": COLOURS[5], "opacity": 0.14}
    flagged = [lesson.words[i] for i in lesson.to_practise if lesson.words[i].said]
    distance = f"distance ({unit_of(lesson.comparison.method)})"
    layout = {
        "height": 480,
        "margin": {"l": 70, "t": 60, "b": 50, "autoexpand": False},
        "hovermode": "closest",
        "xaxis": {"range": span, "anchor": "free", "position": 0, "title": {"text": "time (s)"}} | _UNMEASURED,
        "xaxis2": {"range": span, "matches": "x", "overlaying": "x", "anchor": "y"} | words | _UNMEASURED,
        "yaxis": {"domain": [above, 1], "title": {"text": distance}, "fixedrange": True} | _UNMEASURED,
        "yaxis2": {"domain": [0, 0.15], "range": [-1.1, 1.1], "tickvals": [-1, 1], "title": {"text": "r"}}
        | {"fixedrange": True, "visible": paired}
        | _UNMEASURED,
        "shapes": [band | {"x0": word.start, "x1": word.end, "line": {"width": 0}} for word in flagged],
    }
    return go.Figure([*_lines(lesson, names, paired), _peaks(lesson)], layout, _validate=False)


def _lines(lesson: Lesson, names: Sequence[str], paired: bool) -> list[Spec]:
    curves = lesson.comparison.curves
    pauses = np.flatnonzero(np.diff(curves.times) > _PAUSE) + 1

    def line(values: np.ndarray, name: str, **style: object) -> Spec:
        x, y = (np.insert(series, pauses, np.nan).astype(np.float32) for series in (curves.times, values))
        return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style, "hoverinfo": "skip"}

    lines = [
        line(distance, f"Distance to {plain(name, 32)}", color=COLOURS[1 + i % 4], width=1, dash=DASHES[i % 6])
        | {"showlegend": i < 4}
        for i, (name, distance) in enumerate(zip(names, curves.distances, strict=True))
    ]
    if paired:
        lines.append(line(curves.correlation, "Correlation", color=GREY, width=1.2) | {"yaxis": "y2"})
        lines.append(line(curves.error, "Distance × correlation", color=COLOURS[5], width=2))
    return lines


def _peaks(lesson: Lesson) -> Spec:
    peaks = lesson.comparison.peaks
    return {
        "type": "scatter",
        "mode": "markers+text",
        "name": "Peaks",
        "xaxis": "x2",
        "x": [peak.time for peak in peaks],
        "y": [peak.value for peak in peaks],
        "text": [str(rank + 1) for rank in range(len(peaks))],
        "textposition": "top center",
        "cliponaxis": False,
        "hovertext": ["" if peak.word is None else plain(lesson.words[peak.word].text) for peak in peaks],
        "hovertemplate": "Peak %{text} %{hovertext}, %{x:.2f} s<extra></extra>",
        "marker": {"symbol": "diamond", "size": 11, "color": COLOURS[0], "line": {"width": 1, "color": "#333"}},
    }


def _word_axis(lesson: Lesson, seconds: float) -> Spec:
    """As many words as fit: the flagged first, and then the longest."""
    said = {i: word for i, word in enumerate(lesson.words) if word.said}
    flagged = [i for i in lesson.to_practise if i in said]
    middles = {i: (word.start + word.end) / 2 for i, word in said.items()}
    labelled: list[int] = []
    for i in (*flagged, *sorted(said, key=lambda i: -said[i].duration)):
        if all(abs(middles[i] - middles[other]) > seconds / _MOST_LABELS for other in labelled):
            labelled.append(i)
    short = {i: plain(said[i].text, 11) for i in labelled}
    return {
        "tickvals": [middles[i] for i in labelled],
        "ticktext": [f"<b>▲ {short[i]}</b>" if i in flagged else short[i] for i in labelled],
        "tickangle": -90 if len(said) > _FEW_WORDS else 0,
        "tickfont": {"size": 11},
        "showgrid": False,
    }
