"""Buttons that save tables and figures. A file's name says what it is of, and when it was made."""

import textwrap
import uuid
from collections.abc import Callable
from datetime import datetime

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from tongue.io.tables import as_csv, as_parquet
from tongue.ui.research.figures import plain
from tongue.ui.shared.parts import component, download

_WIDTH, _CAPTION_LETTERS, _CAPTION_LINE = 800, 125, 16


def file_stem(*parts: object) -> str:
    """The parts must hold nothing that a user typed."""
    return "-".join([*filter(None, map(str, parts)), f"{datetime.now():%Y%m%d-%H%M%S}"]).replace(" ", "-")


def table_buttons(name: str, make: Callable[[], pd.DataFrame], subject: str = "") -> None:
    stem = file_stem(subject, name.lower())
    download(f"{name} as CSV", f"{stem}.csv", lambda: as_csv(make()))
    download(f"{name} as Parquet", f"{stem}.parquet", lambda: as_parquet(make()))


def figure_button(name: str, figure: go.Figure, caption: str, subject: str = "") -> None:
    """The browser draws the file, with the Plotly that drew the page's chart."""
    if st.button(f"{name} as SVG", icon=":material/download:"):
        content = f"{file_stem(subject, name.lower())}.svg\n{for_paper(figure, caption).to_json()}"
        component("research/svg", content.encode(), key=uuid.uuid4().hex)


def for_paper(figure: go.Figure, caption: str) -> go.Figure:
    """A copy in black on white, whatever the page's theme, under a caption that says where it comes from."""
    lines = textwrap.wrap(caption, _CAPTION_LETTERS)
    room = _CAPTION_LINE * len(lines) + 15
    height = (figure.layout.height or 450) + room + 60
    return go.Figure(figure).update_layout(
        template="simple_white",
        width=_WIDTH,
        height=height,
        font={"family": "Arial, Helvetica, sans-serif"},
        margin={"l": 70, "r": 30, "t": room + 70, "b": max(60, figure.layout.margin.b or 0)},
        title={
            "text": "<br>".join(map(plain, lines)),
            "font": {"size": 12},
            "x": 0.02,
            "y": 1 - 22 / height,
            "yanchor": "top",
        },
    )
