"""The exhibits' charts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from tongue.trajectories.results import Method
from tongue.trajectories.tables import PAIRS
from tongue.trajectories.warping import Trajectory
from tongue.ui.research.figures import COLOURS, DASHES, plain, shade, style
from tongue.ui.shared.clips import picture_url

_MOST_TICKS = 22
"""As many lines of text as fit beside the cost matrix."""


class Axis(NamedTuple):
    """One speaker's side of a cost matrix."""

    name: str
    speaker: Trajectory
    rows: np.ndarray
    """Which of the speaker's samples."""

    def place(self, times: pd.Series) -> np.ndarray:
        """Times as samples along the axis, which leaves out the pauses."""
        return np.asarray(np.interp(times, self.speaker.samples.times[self.rows], np.arange(len(self.rows))))


class Still(NamedTuple):
    title: str
    picture: np.ndarray
    contour: np.ndarray
    """(k, 2) in pixels of the picture."""


def unit_of(method: Method) -> str:
    """Of the features after the stream."""
    if method.features == "mutis" or "KL" in method.stream:
        return "no unit"
    unit = "chords" if method.stream == "speaker" else "the contours’ units"
    return f"{unit} a sample" if "DL" in method.stream else unit


def paths(table: pd.DataFrame, by: str, axes: tuple[int, int], unit: str) -> go.Figure:
    """A line for each speaker or for each word, broken between words."""
    x_title, y_title = (f"principal axis {axis} ({unit})" for axis in axes)
    figure = go.Figure(layout={"height": 460, "xaxis_title": x_title, "yaxis_title": y_title, "showlegend": True})
    columns = (*(f"axis_{axis}" for axis in axes), "word")
    for index, (name, rows) in enumerate(table.groupby(by, sort=False)):
        breaks = np.flatnonzero(np.diff(rows.position))
        x, y, words = (np.insert(rows[column].to_numpy(object), breaks + 1, np.nan) for column in columns)
        line = style(index) | {"width": 1.5}
        if by == "word":
            line["dash"] = DASHES[index // len(COLOURS) % len(DASHES)]
        labels = [plain(str(word)) for word in words]
        figure.add_scatter(x=x, y=y, hovertext=labels, name=plain(str(name)), mode="lines", line=line)
    return figure


def contribution(table: pd.DataFrame) -> go.Figure:
    figure = go.Figure(go.Scatter(x=table["axes"], y=table.cumulative_contribution, line=style(0)))
    share = {"range": [0, 1.02], "tickformat": ".0%", "title": "share of the variance"}
    return figure.update_layout(height=320, xaxis_title="number of axes", yaxis=share)


def streams(table: pd.DataFrame) -> go.Figure:
    """Streams differ in units, so a bar's height is relative, and its label is the distance itself."""
    usual = (table[PAIRS[0]] + table[PAIRS[1]]) / 2
    names = [f"{'★ ' if row.best else ''}{row.stream}<br>{row.rank_value:.2f}" for row in table.itertuples()]
    figure = go.Figure()
    for pair, colour, pattern in zip(PAIRS, COLOURS, ("", "/", "."), strict=False):
        labels, marker = [f"{value:.3g}" for value in table[pair]], {"color": colour, "pattern_shape": pattern}
        figure.add_bar(x=names, y=table[pair] / usual, text=labels, name=pair, marker=marker)
    figure.update_traces(textposition="outside", textangle=-90, constraintext="none", cliponaxis=False)
    tallest = table[list(PAIRS)].div(usual, axis=0).max(axis=None)
    return figure.update_layout(
        height=400,
        xaxis={"title": "stream and its rank value", "tickangle": 0, "tickfont_size": 11},
        yaxis={"title": "distance over the mean of A:B and A:C", "range": [0, 1.2 * tallest]},
    )


def cost_matrix(costs: np.ndarray, step: int, path: pd.DataFrame, learner: Axis, native: Axis) -> go.Figure:
    """`costs` are of every `step`th sample. Each axis counts samples, and is marked with words and their times."""
    heatmap = {"dx": step, "dy": step, "x0": 0, "y0": 0, "colorscale": "Cividis", "colorbar": {"title": "cost"}}
    figure = go.Figure(go.Heatmap(z=costs.astype(np.float32), **heatmap))
    x, y = learner.place(path.time), native.place(path.native_time)
    figure.add_scatter(x=x, y=y, name="DTW path", mode="lines", line={"color": "#fff"})
    x_axis = _word_ticks(learner) | {"tickangle": -90}
    return figure.update_layout(height=600, xaxis=x_axis, yaxis=_word_ticks(native), showlegend=False)


def _word_ticks(axis: Axis) -> dict[str, object]:
    """A word that starts too soon after the last label has none."""
    word = axis.speaker.samples.word[axis.rows]
    starts: list[int] = []
    for start in np.flatnonzero(np.diff(word, prepend=-1)).tolist():
        if not starts or start - starts[-1] >= len(word) / _MOST_TICKS:
            starts.append(start)
    labels = [f"{plain(said.text, 14)} {said.start:.2f}" for said in (axis.speaker.words[i] for i in word[starts])]
    title = f"{plain(axis.name)}: words and their starts (s)"
    return {"title": title, "tickvals": starts, "ticktext": labels, "automargin": True}


def stills(frames: Sequence[Still]) -> go.Figure:
    """Side by side, the learner's first."""
    figure = make_subplots(cols=len(frames), subplot_titles=[f.title for f in frames], horizontal_spacing=0.01)
    for index, frame in enumerate(frames):
        place, side = {"row": 1, "col": index + 1}, len(frame.picture)
        figure.add_trace(go.Image(source=picture_url(np.dstack([frame.picture] * 3)), hoverinfo="skip"), **place)
        line = {"color": COLOURS[1] if index else COLOURS[0]}
        figure.add_scatter(x=frame.contour[:, 0], y=frame.contour[:, 1], mode="lines", line=line, **place)
        figure.update_xaxes(range=[0, side], visible=False, constrain="domain", **place)
        figure.update_yaxes(range=[side, 0], visible=False, constrain="domain", constraintoward="top", **place)
    return figure.update_annotations(font_size=12).update_layout(height=330, showlegend=False, margin_t=45)


def own_contours(table: pd.DataFrame) -> go.Figure:
    axes = {"xaxis_title": "root to tip (chords)", "yaxis": {"scaleanchor": "x", "title": "height (chords)"}}
    figure = go.Figure(layout={"height": 400, "showlegend": True, **axes})
    for index, (name, rows) in enumerate(table.groupby("speaker", sort=False)):
        x, y = (np.concatenate([rows[f"{axis}_in"], rows[f"{axis}_out"][::-1]]) for axis in "xy")
        shade(figure, x, y, style(index)["color"])
        label = f"{plain(str(name))}, n = {rows.tokens.iloc[0]}"
        figure.add_scatter(x=rows.x, y=rows.y, name=label, mode="lines", line=style(index))
    return figure


def overlay(picture: np.ndarray, lines: Mapping[str, np.ndarray], step: float, unit: str) -> go.Figure:
    """`lines` are in pixels of the picture, each of which is `step` units wide."""
    source = picture_url(np.dstack([picture] * 3))
    figure = go.Figure(go.Image(source=source, dx=step, dy=step, hoverinfo="skip"))
    for index, (name, points) in enumerate(lines.items()):
        figure.add_scatter(x=points[:, 0] * step, y=points[:, 1] * step, name=name, mode="lines", line=style(index))
    side = len(picture) * step
    figure.update_xaxes(title=f"back to front ({unit})", range=[0, side], showgrid=False)
    figure.update_yaxes(title=f"down from the top ({unit})", range=[side, 0], showgrid=False)
    return figure.update_layout(height=480, showlegend=True)
