"""The controls for how a recording is analysed."""

from dataclasses import asdict, replace

import streamlit as st

from tongue.core.options import PRESETS, TRACKERS, Options, Training
from tongue.speech.passage import WOLF_TITLE
from tongue.store.database import Store
from tongue.store.preferences import texts

_TRACKERS = {
    "keypoints": "Keypoints (recommended)",
    "autoencoder": "Autoencoder (learns this speaker first)",
    "edges": "Edges",
}


def analysis_options(store: Store, start: Options, key: str) -> Options:
    known: dict[str, str | None] = {f"A TextGrid’s words if there is one, else {WOLF_TITLE}": None, **texts(store)}
    if start.text not in known.values():
        known["The text it was analysed with"] = start.text
    left, right = st.columns(2)
    tip = "Add your own on the page References and texts."
    title = left.selectbox(
        "What was read", list(known), list(known.values()).index(start.text), key=f"text-{key}", help=tip
    )
    tracker = right.selectbox(
        "Tracker", TRACKERS, TRACKERS.index(start.tracker), _TRACKERS.__getitem__, f"tracker-{key}"
    )
    training = start.training
    if tracker == "autoencoder":
        first, *columns = st.columns(5)
        preset = first.selectbox("Preset", list(PRESETS), int(training == PRESETS["paper"]), key=f"preset-{key}")
        sizes = asdict(PRESETS[preset])
        training = Training(
            *(
                column.number_input(name.capitalize(), 1, None, sizes[name], key=f"{name}-{preset}-{key}")
                for name, column in zip(sizes, columns, strict=True)
            )
        )
    return replace(start, text=known[title], tracker=tracker, training=training)
