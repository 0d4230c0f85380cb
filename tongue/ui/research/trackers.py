"""The trackers side by side on any recording, whether or not it has been compared."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

from tongue.core.options import TRACKERS
from tongue.core.signals import Contours
from tongue.io.export import FORMATS
from tongue.io.textgrid import write_words
from tongue.school.jobs import Job, queue
from tongue.school.lessons import tracings_of
from tongue.school.studies.tokens import STATED, scale_of
from tongue.store.comparisons import load_lesson
from tongue.store.database import Store
from tongue.store.outlines import load_outlines
from tongue.store.recordings import Stored, load_playback, load_reading
from tongue.store.research import up_to_date
from tongue.tracking.msd import agreement, spline
from tongue.tracking.scan import shortfall
from tongue.ui.research import charts
from tongue.ui.research.filters import lesson_labels
from tongue.ui.research.saving import figure_button, file_stem, table_buttons
from tongue.ui.review.exporting import FORMAT_NAMES, written
from tongue.ui.shared.access import Viewer
from tongue.ui.shared.clips import picture_at
from tongue.ui.shared.parts import chart, download, notice, text
from tongue.ui.shared.shell import chosen
from tongue.ui.shared.work import show_jobs


def show(store: Store, viewer: Viewer, lessons: Sequence[Stored]) -> None:
    number = chosen("Recording", lesson_labels(lessons, viewer), "traced")
    stored = next(lesson for lesson in lessons if lesson.id == number)
    subject = f"{stored.speaker.code}-recording-{stored.id}" + ("-simulated" if stored.speaker.simulated else "")
    tracings = tracings_of(store, stored)
    if tracings:
        if stored.source and not set(TRACKERS) <= set(tracings):
            _offer_other_trackers(store, viewer, stored)
        for name in (name for name in TRACKERS if name != "keypoints" and {name, "keypoints"} <= set(tracings)):
            for note in shortfall(name, tracings[name], tracings["keypoints"].points):
                notice("info", str(note))
        _side_by_side(store, viewer, stored, tracings, subject)
    else:
        notice("info", "This recording is audio alone, so there is nothing to track.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if tracings:
            _offer_contours(store, stored, tracings)
        if stored.has_text:
            download("TextGrid", f"{file_stem(subject)}.TextGrid", partial(textgrid, store, stored))


def _offer_other_trackers(store: Store, viewer: Viewer, stored: Stored) -> None:
    if viewer.role != "teacher":
        notice("info", "A teacher can run the other trackers on this recording, from this page.")
    elif not show_jobs(store, results=False) and st.button("Run the other trackers on this recording", type="primary"):
        queue(store).submit(Job("Running the other trackers", tracings=[stored.id]))
        st.rerun()


def _side_by_side(store: Store, viewer: Viewer, stored: Stored, tracings: Mapping[str, Contours], subject: str) -> None:
    outlines, window = load_outlines(store, stored), load_playback(store, stored).window
    unit, step = ("mm", outlines.mm_per_unit) if outlines.mm_per_unit else ("px", 1.0)
    assumed = unit == "mm" and scale_of(stored, outlines) != STATED
    left, right = st.columns(2)
    with left:
        contours = outlines.contours
        row = st.slider("Frame", 0, max(1, len(contours.times) - 1), len(contours.times) // 2) % len(contours.times)
        time = contours.times[row]
        lines = {name: window.from_picture(spline(tracing.at(time))) for name, tracing in tracings.items()}
        label = "assumed mm" if assumed else unit
        chart(figure := charts.overlay(picture_at(store, stored, time), lines, step * abs(window.step[1]), label))
    with right:
        columns = ["one", "other", "frames", f"msd_{unit}", f"city_block_msd_{unit}"]
        table = pd.DataFrame(agreement(tracings, (step * outlines.aspect, step)), columns=columns)
        about = "The mean sum of distances between the tracings (the contour paper’s Table 5), on up to 100 frames."
        text(f"{about} The scan’s depth is assumed, and so are the millimetres." if assumed else about, style="quiet")
        if table.empty:
            text("It needs a second tracing of the same frames.", style="quiet")
        else:
            st.dataframe(table, hide_index=True)
        source = {"speaker": stored.speaker.code, "simulated": stored.speaker.simulated, "recording_id": stored.id}
        with st.container(horizontal=True):
            if not table.empty:
                table_buttons("Trackers", lambda: table.assign(**source, assumed_scale=assumed), subject)
            caption = f"{stored.label(named=viewer.sees_names)}. Recording {stored.id}, frame {contours.frames[row]}."
            figure_button("Frame", figure, caption, subject)


def _offer_contours(store: Store, stored: Stored, tracings: Mapping[str, Contours]) -> None:
    choices = dict(tracings)
    if "corrected" in tracings:  # which alone has only the frames that were corrected
        choices = {"lesson": load_reading(store, stored).contours} | choices
    names = {"lesson": "the lesson’s, with its corrections", "corrected": "the corrected frames alone"}
    name = st.selectbox("Contours of", list(choices), format_func=lambda name: names.get(name, name), width=280)
    for form, (suffix, write) in FORMATS.items():
        stem = file_stem(stored.speaker.code, stored.id, "simulated" if stored.speaker.simulated else "", name, form)
        download(FORMAT_NAMES[form], stem + suffix, partial(write, choices[name]))


def textgrid(store: Store, stored: Stored) -> bytes:
    """A recording's words and phones, with the verdicts after the teacher's say if it has been compared."""
    words, verdicts = load_reading(store, stored).words, list[str]()
    if stored.comparison_id and stored.id in up_to_date(store):
        lesson = load_lesson(store, stored.comparison_id)
        words, verdicts = tuple(lesson.words), [lesson.verdict(i) for i in range(len(lesson.words))]

    def write(path: Path) -> None:
        write_words(path, words, stored.duration, verdicts)

    return written(store, write)
