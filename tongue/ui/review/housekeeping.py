"""What can be done with a whole recording: release it, export it, analyse it again, delete it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from tongue.io.export import FORMATS
from tongue.io.movie import write_overlay
from tongue.io.textgrid import write_words
from tongue.school.jobs import Job, queue
from tongue.store import recordings
from tongue.store.comparisons import Lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored, load_reading
from tongue.store.removal import delete_recordings
from tongue.ui.shared.choices import analysis_options
from tongue.ui.shared.parts import confirmed, done, download, reporting
from tongue.ui.student.report import lesson_report
from tongue.ui.upload import scanner

_FORMAT_NAMES = {"csv": "Contours (CSV)", "deeplabcut": "DeepLabCut CSV", "getcontours": "GetContours TSV"}


def written(store: Store, write: Callable[[Path], None]) -> bytes:
    """The bytes that a writer puts in a file."""
    with store.staging() as scratch:
        write(scratch / "file")
        return (scratch / "file").read_bytes()


def release(store: Store, lesson: Lesson) -> None:
    stored = lesson.learner
    if stored.speaker.role == "learner":
        label = "Take back from the student" if stored.released else "Release to the student"
        if st.button(label, type="secondary" if stored.released else "primary"):
            recordings.update(store, stored.id, released=not stored.released)
            done(
                "The student no longer sees this lesson." if stored.released else "The student can now see this lesson."
            )
    download("Report", f"{stored.speaker.label()} {stored.recorded_on}.html", lambda: lesson_report(store, lesson))


def exports(store: Store, stored: Stored, lesson: Lesson | None, *, named: bool = True) -> None:
    """The whole screen can hold a name, so only those who see names get the video."""
    stem = f"{stored.speaker.label(named=named)} {stored.recorded_on}"

    def contours(form: str) -> str:
        return FORMATS[form][1](load_reading(store, stored).contours)

    def textgrid(path: Path) -> None:
        words = [j.word for j in lesson.comparison.words] if lesson else list(load_reading(store, stored).words)
        write_words(path, words, stored.duration, [lesson.verdict(i) for i in range(len(words))] if lesson else ())

    def video(path: Path) -> None:
        source = recordings.open_source(store, stored, stored.used_options())
        write_overlay(path, source, load_reading(store, stored).contours)

    with st.container(horizontal=True):
        for form, label in _FORMAT_NAMES.items():
            download(label, f"{stem} {form}{FORMATS[form][0]}", partial(contours, form))
        download("TextGrid", f"{stem}.TextGrid", lambda: written(store, textgrid))
        if named and stored.source:
            download("Video with the contour", f"{stem}.mp4", lambda: written(store, video))


def more(store: Store, stored: Stored, lesson: Lesson | None) -> None:
    """Closed sections do no work."""
    if (section := st.expander("Export", on_change="rerun", key="exporting")).open:
        with section:
            exports(store, stored, lesson)
    if (section := st.expander("Analyse again, change the date, or delete", on_change="rerun", key="changing")).open:
        with section, reporting():
            day = st.date_input("Recorded on", stored.recorded_on, "1970-01-01", key=f"day-{stored.id}", width=200)
            if day != stored.recorded_on:
                recordings.update(store, stored.id, recorded_on=day)
                st.rerun()
            if stored.source:
                with reporting():
                    _reanalyse(store, stored)
            if confirmed(
                "Delete this recording",
                f"Delete {stored.label()} and its results for good?",
                key=f"recording-{stored.id}",
            ):
                delete_recordings(store, [stored.id])
                done("The recording has been deleted.")


def _reanalyse(store: Store, stored: Stored) -> None:
    start = stored.used_options()
    if st.session_state.get("previewed", (None,))[0] != stored.source:
        source = recordings.open_source(store, stored, start)
        st.session_state["previewed"] = stored.source, scanner.Preview(source)
    preview = st.session_state["previewed"][1]
    options = scanner.correct_setup(store, preview, analysis_options(store, start, stored.media), stored.media)
    if st.button("Analyse again", help="Your decisions, comments and corrections are kept."):
        scanner.remember(store, [(preview, options.setup)])
        queue(store).submit(Job("Analysing again", reanalyses=[(stored.id, options)]))
        st.rerun()
