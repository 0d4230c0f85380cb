"""What is seldom done with a lesson: its offset, its files, exporting, analysing again and deleting."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from tongue.core.options import Options
from tongue.core.signals import Word
from tongue.school.jobs import Job, queue
from tongue.school.lessons import current_lesson
from tongue.school.reanalysis import remove_take
from tongue.store import recordings
from tongue.store.database import Store
from tongue.store.recordings import Stored, load_reading
from tongue.store.removal import delete_recordings
from tongue.store.takes import Take, offset_of, takes
from tongue.ui.review.exporting import exports
from tongue.ui.shared.choices import analysis_options
from tongue.ui.shared.parts import confirmed, done, reporting, text
from tongue.ui.shared.shell import link
from tongue.ui.upload import scanner
from tongue.ui.upload.retake import retake_form

_WORDS_QUOTED = 8
_IN_STEP = 0.02
"""Seconds of offset that nobody would notice."""


def housekeeping(store: Store, stored: Stored) -> None:
    """Closed sections do no work."""
    sections: list[tuple[str, str, Callable[[Store, Stored], None]]] = [
        ("files", f"Files ({stored.takes}), and adding a retake", _files),
        ("exports", "Export", lambda *_: exports(store, current_lesson(store, stored))),
        ("changes", "Analyse again, change the date, or delete", _changes),
    ]
    if stored.has_contours and stored.timing in ("sound", "textgrid"):
        sections.insert(0, ("offset", _offset_in_words(store, stored), _offset))
    for name, label, show in sections:
        key = f"{name}-{stored.id}"
        was_open = st.session_state.get(key, False)  # or it would close whenever its label changes
        section = st.expander(label, was_open, on_change="rerun", key=key)
        if section.open:
            with section, reporting():
                show(store, stored)


def _offset_in_words(store: Store, stored: Stored) -> str:
    each = [_offset_of_take(take, offset_of(store, take)) for take in takes(store, stored.id)]
    if len(set(each)) > 1:
        each = [f"in file {number}, {words}" for number, words in enumerate(each, 1)]
    return f"Offset: {'; '.join(dict.fromkeys(each))}"


def _offset_of_take(take: Take, offset: float | None) -> str:
    if offset is None:
        return "none was found at which the tongue moves with the words"
    source = "" if take.used_options().offset is None else ", as you set it"
    if abs(offset) < _IN_STEP:
        return f"audio and picture are taken to be in step{source}"
    side = "later" if offset > 0 else "earlier"
    return f"the audio came {abs(offset):.2f} s {side} than the picture{source or ', as Tongue found'}"


def _offset(store: Store, stored: Stored) -> None:
    options, now = stored.used_options(), load_reading(store, stored).offset or 0.0
    st.caption(
        "The player and the verdicts allow for the offset. Set it if the tongue moves out of step with the voice."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label, key = "Seconds by which the audio comes later", f"{stored.id}-{stored.revision}"
        offset = st.number_input(label, -60.0, 60.0, float(now), 0.02, key=f"offset-seconds-{key}", width=280)
        tip = "For every file of the lesson." if stored.takes > 1 else None
        if st.button("Use this offset", help=tip, key=f"use-offset-{stored.id}"):
            _analyse_again(store, stored, replace(options, offset=offset))
        if options.offset is not None and st.button("Let Tongue find it", key=f"find-offset-{stored.id}"):
            _analyse_again(store, stored, replace(options, offset=None))


def _files(store: Store, stored: Stored) -> None:
    words = current_lesson(store, stored).words
    for number, take in enumerate(takes(store, stored.id), 1):
        with st.container(horizontal=True, vertical_alignment="center"):
            text(f"File {number}: {_take_in_words(stored, take, words)}")
            question = f"Remove file {number} from the lesson of {stored.label()}, for good?"
            if stored.released:
                question += " If the student can hear it, the lesson is taken back until you release it again."
            if stored.takes > 1 and confirmed("Remove this file", question, key=f"take-{take.id}"):
                remove_take(store, stored.id, take.id)
                done(f"File {number} has been removed from the lesson of {stored.speaker.label()}.")
    st.caption("A retake replaces the words that it repeats, and adds those that were missing.")
    if stored.has_text and stored.used_options().text and not (stored.released or stored.speaker.simulated):
        link("pages/record.py", "Record a sentence again", recording=stored.id)
    retake_form(store, stored)


def _take_in_words(stored: Stored, take: Take, words: list[Word]) -> str:
    """Files' names are not kept, since they may name a person, so a take is known by what is heard of it."""
    pieces = [piece for piece in stored.pieces if piece.take == take.id]
    heard = [w.text for w in words if w.said and any(p.start <= (w.start + w.end) / 2 < p.end for p in pieces)]
    if not heard:
        return "the text was not heard in it" if take.wrong_text else "no word of the lesson comes from it"
    quoted = " ".join(heard if len(heard) <= _WORDS_QUOTED else [*heard[: _WORDS_QUOTED - 2], "…", *heard[-2:]])
    return f"“{quoted}”, {len(heard)} of the lesson’s {len(words)} words"


def _changes(store: Store, stored: Stored) -> None:
    key = f"day-{stored.id}-{stored.recorded_on}"
    day = st.date_input("Recorded on", stored.recorded_on, "1970-01-01", key=key, width=200)
    if day != stored.recorded_on:
        recordings.update(store, stored.id, recorded_on=day)
        st.rerun()
    if stored.source:
        with reporting():
            _analysis_form(store, stored)
    question = f"Delete {stored.label()} and its results for good?"
    if confirmed("Delete this lesson", question, key=f"recording-{stored.id}"):
        delete_recordings(store, [stored.id])
        done(f"The lesson of {stored.label()} has been deleted.")


def _analysis_form(store: Store, stored: Stored) -> None:
    options, preview = analysis_options(store, stored.used_options(), stored.media), None
    if stored.has_contours:
        if st.session_state.get("previewed", (None,))[0] != stored.source:
            source = recordings.open_source(store, stored, stored.used_options())
            st.session_state["previewed"] = stored.source, scanner.Preview(source) if source.pictures else None
        preview = st.session_state["previewed"][1]
    if preview:
        options = scanner.correct_setup(store, preview, options, stored.media)
    tip = "Your decisions, comments and corrections are kept."
    if st.button("Analyse again", help=tip, key=f"analyse-{stored.id}"):
        _analyse_again(store, stored, options)


def _analyse_again(store: Store, stored: Stored, options: Options) -> None:
    queue(store).submit(Job("Analysing again", reanalyses=[(stored.id, options)]))
    st.rerun()
