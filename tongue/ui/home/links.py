"""HTML whose links open lessons on Review."""

from html import escape
from urllib.parse import urlencode

import streamlit as st

from tongue.ui.shared.parts import component, packed


def review_link(recording: int, inner: str, sound: str | None = None, attributes: str = "") -> str:
    """`inner` and `attributes` are HTML."""
    query = {"recording": recording} | ({"sound": sound} if sound else {})
    return f'<a href="review?{escape(urlencode(query))}" {attributes}>{inner}</a>'


def show_links(html: str, *, key: str) -> None:
    if followed := component("links", packed(html), key=key, events=("followed",)).get("followed"):
        st.switch_page("pages/review.py", query_params=followed)
