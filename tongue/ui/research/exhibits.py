"""The researcher's charts."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.spatial.distance import cdist

from tongue.trajectories.warping import Warped
from tongue.ui.shared.clips import picture_url
from tongue.ui.shared.figures import COLOURS, DASHES, plain


def _style(index: int) -> dict[str, object]:
    return {"color": COLOURS[index % len(COLOURS)], "dash": DASHES[index % len(DASHES)]}


def paths(table: pd.DataFrame, by: str, axes: tuple[str, str]) -> go.Figure:
    """A line for each speaker or for each word, broken between words."""
    figure = go.Figure(
        layout={"height": 460, "xaxis_title": axes[0].replace("_", " "), "yaxis_title": axes[1].replace("_", " ")}
    )
    for index, (name, rows) in enumerate(table.groupby(by, sort=False)):
        breaks = np.flatnonzero(np.diff(rows.position))
        x, y, words = (np.insert(rows[column].to_numpy(object), breaks + 1, np.nan) for column in (*axes, "word"))
        labels = [plain(str(word)) for word in words]
        style = _style(index) | {"dash": DASHES[index // len(COLOURS) % len(DASHES)]} if by == "word" else _style(index)
        figure.add_scatter(x=x, y=y, hovertext=labels, name=plain(str(name)), mode="lines", line=style | {"width": 1.5})
    return figure


def contribution(table: pd.DataFrame) -> go.Figure:
    figure = go.Figure(go.Scatter(x=table["axes"], y=table.cumulative_contribution, line=_style(0)))
    return figure.update_layout(height=320, xaxis_title="axes", yaxis={"range": [0, 1.02], "tickformat": ".0%"})


def cost_matrix(warped: Warped, learner: str, native: str) -> go.Figure:
    step = 1 + max(map(len, warped.values)) // 300
    costs = cdist(warped.values[1][::step], warped.values[0][::step]).astype(np.float32)
    figure = go.Figure(
        go.Heatmap(z=costs, dx=step, dy=step, x0=0, y0=0, colorscale="Cividis", colorbar={"title": "cost"})
    )
    figure.add_scatter(x=warped.path[:, 0], y=warped.path[:, 1], name="DTW path", mode="lines", line={"color": "#fff"})
    return figure.update_layout(
        height=520, xaxis_title=f"{plain(learner)}: samples", yaxis_title=f"{plain(native)}: samples"
    )


def mean_contours(table: pd.DataFrame) -> go.Figure:
    figure = go.Figure(layout={"height": 400, "xaxis_title": "root to tip, in chords", "yaxis": {"scaleanchor": "x"}})
    for index, (name, rows) in enumerate(table.groupby("speaker", sort=False)):
        x, y = (np.concatenate([rows[f"{axis}_in"], rows[f"{axis}_out"][::-1]]) for axis in "xy")
        shading = {"fill": "toself", "fillcolor": _style(index)["color"], "opacity": 0.18, "mode": "none"}
        figure.add_scatter(x=x, y=y, showlegend=False, hoverinfo="skip", **shading)
        figure.add_scatter(
            x=rows.x, y=rows.y, name=f"{plain(str(name))}, n = {rows.tokens.iloc[0]}", mode="lines", line=_style(index)
        )
    return figure


def overlay(picture: np.ndarray, lines: Mapping[str, np.ndarray]) -> go.Figure:
    figure = go.Figure(go.Image(source=picture_url(np.dstack([picture] * 3)), hoverinfo="skip"))
    for index, (name, points) in enumerate(lines.items()):
        figure.add_scatter(x=points[:, 0], y=points[:, 1], name=name, mode="lines", line=_style(index))
    figure.update_xaxes(visible=False, range=[0, len(picture)]).update_yaxes(visible=False, range=[len(picture), 0])
    return figure.update_layout(height=480, showlegend=True)
