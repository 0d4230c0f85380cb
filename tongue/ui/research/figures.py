"""What the charts share. Plotly reads tags in text, so users' text is escaped."""

import html

import plotly.graph_objects as go

COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#0072B2", "#D55E00")
GREY = "#888888"
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def plain(text: str, longest: int = 200) -> str:
    return html.escape(text if len(text) <= longest else text[: longest - 1] + "…", quote=False)


def style(index: int) -> dict[str, object]:
    """Lines differ in dash as well as in colour."""
    return {"color": COLOURS[index % len(COLOURS)], "dash": DASHES[index % len(DASHES)]}


def shade(figure: go.Figure, x: object, y: object, colour: object) -> None:
    """Fill an outline faintly."""
    figure.add_scatter(
        x=x, y=y, fill="toself", fillcolor=colour, opacity=0.22, mode="none", showlegend=False, hoverinfo="skip"
    )
