"""The exhibits' charts."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.spatial.distance import cdist

from tongue.trajectories.results import Method
from tongue.trajectories.warping import Trajectory, Warped
from tongue.ui.research.figures import COLOURS, DASHES, plain, shade, style
from tongue.ui.shared.clips import picture_url

_MOST_CELLS = 300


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


def cost_matrix(warped: Warped, speakers: tuple[Trajectory, Trajectory], names: tuple[str, str]) -> go.Figure:
    """Each axis counts samples, and is marked with its speaker's words and their times."""
    step = 1 + max(map(len, warped.values)) // _MOST_CELLS
    costs = cdist(warped.values[1][::step], warped.values[0][::step]).astype(np.float32)
    figure = go.Figure(
        go.Heatmap(z=costs, dx=step, dy=step, x0=0, y0=0, colorscale="Cividis", colorbar={"title": "cost"})
    )
    figure.add_scatter(x=warped.path[:, 0], y=warped.path[:, 1], name="DTW path", mode="lines", line={"color": "#fff"})

    def axis(speaker: Trajectory, rows: np.ndarray, name: str) -> dict[str, object]:
        word = speaker.samples.word[rows]
        starts = np.flatnonzero(np.diff(word, prepend=-1))
        starts = starts[:: 1 + len(starts) // 25]
        ticks = [f"{plain(said.text, 14)} {said.start:.2f}" for said in (speaker.words[i] for i in word[starts])]
        return {"title": f"{plain(name)}: each word and its start (s)", "tickvals": starts, "ticktext": ticks}

    x, y = (axis(*parts) for parts in zip(speakers, warped.rows, names, strict=True))
    return figure.update_layout(height=560, xaxis=x, yaxis=y, showlegend=False)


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
