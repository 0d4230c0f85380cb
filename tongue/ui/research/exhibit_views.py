"""Choosing one of a comparison's exhibits, and showing it with its caption and its files."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from tongue.core.notes import public
from tongue.trajectories import tables
from tongue.ui.research.exhibits import Exhibit, Exhibits
from tongue.ui.research.filters import sound_label, sounds_in_order
from tongue.ui.research.saving import figure_button, table_buttons
from tongue.ui.shared.parts import chart, notice, text


def show_exhibits(exhibits: Exhibits) -> None:
    if not exhibits.lesson.learner.has_contours:
        notice("info", "This lesson is audio alone, so it has no curves. Its words are in the table above.")
        return
    if exhibits.lesson.outdated:
        notice("info", "A recording has changed since this comparison was made, so its exhibits may not agree.")
    views = {
        "Curves and frames": _curves,
        "Streams": _streams,
        "Trajectories": _trajectories,
        "DTW path": _path,
        "Tongue shapes": _shapes,
    }
    first = next(iter(views))
    views[st.segmented_control("Exhibit", views, default=first, required=True, label_visibility="collapsed")](exhibits)


def _show(exhibits: Exhibits, exhibit: Exhibit) -> None:
    chart(exhibit.figure, key=exhibit.name)
    text(exhibit.caption, style="quiet")
    subject = _subject(exhibits, exhibit.code)
    with st.container(horizontal=True):
        table_buttons(exhibit.name, partial(_with_source, exhibits, exhibit.table), subject)
        figure_button(exhibit.name, exhibit.figure, f"{exhibit.caption} {exhibits.provenance}", subject)


def _subject(exhibits: Exhibits, code: str) -> str:
    subject = f"{code}-comparison-{exhibits.lesson.id}"
    return f"{subject}-simulated" if exhibits.source["simulated"] else subject


def _with_source(exhibits: Exhibits, make: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """A column that the table has of its own, as Streams has `stream`, stays."""
    table = make()
    return table.assign(**{name: value for name, value in exhibits.source.items() if name not in table})


def _natives(exhibits: Exhibits, least: int = 1) -> range:
    """The references among the speakers. If there are too few, this says so and gives none."""
    if len(exhibits.speakers) > least:
        return range(1, len(exhibits.speakers))
    needed = "a reference" if least == 1 else "two references"
    deleted = " Some of its references have been deleted." if None in exhibits.lesson.references else ""
    notice("info", f"This exhibit needs a comparison with the tongue of {needed}.{deleted}")
    return range(0)


def _curves(exhibits: Exhibits) -> None:
    result = exhibits.lesson.comparison
    for note in result.remarks if exhibits.named else public(result.remarks):
        notice("info", str(note))
    if not len(result.curves.times):
        notice("info", "There are no curves, since there was no tongue to compare this lesson with.")
        return
    _show(exhibits, exhibits.curves())
    if result.peaks:
        words = ["" if peak.word is None else f": {result.words[peak.word].word.text}" for peak in result.peaks]
        rank = st.selectbox("Peak", range(len(words)), format_func=lambda i: f"Peak {i + 1}{words[i]}", width=300)
        _show(exhibits, exhibits.frames(rank))


def _streams(exhibits: Exhibits) -> None:
    if natives := _natives(exhibits, least=2):
        left, right = st.columns(2)
        name = exhibits.names.__getitem__
        first = left.selectbox("Native B", natives, format_func=name)
        second = right.selectbox("Native C", [native for native in natives if native != first], format_func=name)
        _show(exhibits, exhibits.streams(first, second))


def _trajectories(exhibits: Exhibits) -> None:
    if not _natives(exhibits):
        return
    first, second, third = st.columns(3)
    part = first.selectbox("Part of the text", exhibits.parts_of_text)
    speaker = second.selectbox("Words of", range(len(exhibits.speakers)), format_func=exhibits.names.__getitem__)
    axes = third.selectbox("Axes", [(1, 2), (1, 3), (2, 3)], format_func=lambda pair: f"{pair[0]} and {pair[1]}")
    for column, whose in zip(st.columns(2), (None, speaker), strict=True):
        with column:
            _show(exhibits, exhibits.paths(part, axes, whose))
    _show(exhibits, exhibits.contribution())


def _path(exhibits: Exhibits) -> None:
    if not (natives := _natives(exhibits)):
        return
    left, right = st.columns(2)
    native = left.selectbox("Native", natives, format_func=exhibits.names.__getitem__)
    if labels := [label for label, _ in exhibits.sentences_with(native)]:
        sentence = right.selectbox("Part of the text", range(len(labels)), format_func=labels.__getitem__)
        _show(exhibits, exhibits.path(native, sentence))
    else:
        notice("info", "These two recordings have no words in common.")


def _shapes(exhibits: Exhibits) -> None:
    sounds = sounds_in_order({sound for reading in exhibits.readings for sound, _, _ in tables.sounds_of(reading)})
    if not sounds:
        notice("info", "This lesson has no word times, so its sounds are not known.")
        return
    sound = st.selectbox("Sound", sounds, sounds.index("r") if "r" in sounds else 0, sound_label, width=200)
    left, right = st.columns(2)
    with left:
        _show(exhibits, exhibit := exhibits.contours(sound))
    with right:
        measures = partial(tables.shape_table, exhibits.readings, exhibits.names)
        st.dataframe(measures(sound), hide_index=True)
        text("The modified curvature index, NINFL and dorsum excursion of each token.", style="quiet")
        with st.container(horizontal=True):
            table_buttons("Shapes", partial(_with_source, exhibits, measures), _subject(exhibits, exhibit.code))
