"""A recording's contours, words and video as files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from tongue.io.export import FORMATS
from tongue.io.movie import write_overlay
from tongue.io.textgrid import write_words
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import load_reading, open_source
from tongue.ui.shared.parts import download

FORMAT_NAMES = {"csv": "Contours (CSV)", "deeplabcut": "DeepLabCut CSV", "getcontours": "GetContours TSV"}


def written(store: Store, write: Callable[[Path], None]) -> bytes:
    """The bytes that a writer puts in a file."""
    with store.staging() as scratch:
        write(scratch / "file")
        return (scratch / "file").read_bytes()


def exports(store: Store, lesson: Lesson) -> None:
    """For teachers alone: the video shows the whole screen, which can hold a name."""
    stored = lesson.learner
    stem = f"{stored.speaker.label()} {stored.recorded_on}"

    def contours(form: str) -> str:
        return FORMATS[form][1](load_reading(store, stored).contours)

    def textgrid(path: Path) -> None:
        write_words(path, lesson.words, stored.duration, [lesson.verdict(i) for i in range(len(lesson.words))])

    def video(path: Path) -> None:
        write_overlay(path, open_source(store, stored, stored.used_options()), load_reading(store, stored).contours)

    def offer(label: str, ending: str, make: Callable[[], bytes | str]) -> None:
        download(label, stem + ending, make, key=f"export-{stored.id}-{label}")

    with st.container(horizontal=True):
        for form, label in FORMAT_NAMES.items() if stored.has_contours else ():
            offer(label, f" {form}{FORMATS[form][0]}", partial(contours, form))
        offer("TextGrid", ".TextGrid", partial(written, store, textgrid))
        if stored.source and stored.has_contours and stored.takes == 1:
            offer("Video with the contour", ".mp4", partial(written, store, video))
