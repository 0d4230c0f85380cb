"""The controls for how a recording is analysed."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Literal

import streamlit as st

from tongue.core.errors import TongueError
from tongue.core.options import ACCENTS, NO_TEXT, PRESETS, TRACKERS, Accent, Language, Options, Training
from tongue.speech.passage import MAX_LETTERS, WOLF_TITLE, parse, unjudged
from tongue.store.database import Store
from tongue.store.preferences import add_text, texts
from tongue.ui.shared.parts import notice, reporting

NO_TEXT_LABEL = "None: just track it"

_MOST_NAMED = 20
_USUAL_TEXT = f"A TextGrid’s words if there is one, else {WOLF_TITLE}"
_TYPED_TEXT = "Type or paste a text…"
_TRACKERS = {
    "keypoints": "Keypoints (recommended)",
    "autoencoder": "Autoencoder (learns this speaker first)",
    "edges": "Edges",
}
_LANGUAGES: dict[Language | Literal["unstated"], str] = {
    "unstated": "Tell by the spelling",
    "english": "English",
    "other": "Another language",
}
ACCENT_LABELS = {"any": "American or British", "american": "American only", "british": "British only"}


def analysis_options(store: Store, start: Options, key: str) -> Options:
    return method_choices(replace(start, text=text_choice(store, start.text, key)), key)


def text_choice(store: Store, start: str | None, key: str) -> str | None:
    """What was read, as `Options.text`: a stored text, one that is typed here, or none."""
    known: dict[str, str | None] = {_USUAL_TEXT: None, _TYPED_TEXT: "", NO_TEXT_LABEL: NO_TEXT, **texts(store)}
    first = next((label for label, words in known.items() if words == start), _TYPED_TEXT)
    label = st.selectbox("What was read", list(known), list(known).index(first), key=f"text-{key}")
    if label != _TYPED_TEXT:
        return known[label]
    before = start if first == _TYPED_TEXT else ""
    typed = (st.text_area("The text", before, max_chars=MAX_LETTERS, key=f"typed-{key}") or "").strip()
    point_out_unjudged(typed)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = st.text_input("A title, if you want to use it again", key=f"title-{key}")
        keeping = st.button("Keep the text", key=f"keep-{key}")
    if keeping:
        with reporting():
            add_text(store, title, typed)
            notice("success", "The text is now among those on offer.")
    return typed


def point_out_unjudged(words: str) -> None:
    """A text that cannot be used at all is refused where it is used."""
    with suppress(TongueError):
        if tokens := unjudged(parse(words)):
            named = ", ".join(f"“{token}”" for token in tokens[:_MOST_NAMED]) + ("…" if tokens[_MOST_NAMED:] else "")
            notice("info", f"Tongue does not know how these are said, so the audio will not judge them: {named}")


def method_choices(start: Options, key: str) -> Options:
    """The language, the accent, the tracker and its training."""
    left, middle, right = st.columns(3)
    languages = list(_LANGUAGES)
    language = left.selectbox(
        "Language of the text",
        languages,
        languages.index(start.language or "unstated"),
        _LANGUAGES.__getitem__,
        f"language-{key}",
        help="Another language needs a TextGrid with its words, and native recordings of the same text.",
    )
    with middle:
        accent = accent_choice(start.accent, key)
    tracker = right.selectbox(
        "Tracker", TRACKERS, TRACKERS.index(start.tracker), _TRACKERS.__getitem__, f"tracker-{key}"
    )
    training = _training(start.training, key) if tracker == "autoencoder" else start.training
    stated = None if language == "unstated" else language
    return replace(start, language=stated, accent=accent, tracker=tracker, training=training)


def accent_choice(start: Accent, key: str, *, disabled: bool = False) -> Accent:
    label = "Pronunciations that count as right"
    return st.selectbox(
        label, ACCENTS, ACCENTS.index(start), ACCENT_LABELS.__getitem__, f"accent-{key}", disabled=disabled
    )


def _training(start: Training, key: str) -> Training:
    first, *columns = st.columns(5)
    preset = first.selectbox("Preset", list(PRESETS), int(start == PRESETS["paper"]), key=f"preset-{key}")
    sizes = asdict(PRESETS[preset])
    return Training(
        *(
            column.number_input(name.capitalize(), 1, None, sizes[name], key=f"{name}-{preset}-{key}")
            for name, column in zip(sizes, columns, strict=True)
        )
    )
