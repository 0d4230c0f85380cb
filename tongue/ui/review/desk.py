"""The desk: the part of Review that runs in the browser (web/review/desk.js), and the server's side of their talk.

The browser keeps sending its actions until it is told that they are done, and says which scenes it lacks. Streamlit
repeats its last message with every later click, even to a server that has been restarted. So a message names the
session that it is for, and no other session acts on it.
"""

import threading
import uuid
from dataclasses import dataclass, field

import msgspec
import streamlit as st

from tongue.core.errors import explain
from tongue.school.lessons import current_lesson, keep_lesson, rehearse
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import recording
from tongue.ui.review.actions import CUE_BEING_EDITED, AnyAction, EditCue
from tongue.ui.review.cards import student_cards
from tongue.ui.review.overview import Overview
from tongue.ui.review.scenes import Scene, clips_for
from tongue.ui.shared import access
from tongue.ui.shared.cue_editor import edit_cue
from tongue.ui.shared.parts import component, notice, packed, text

_KEY, _REHEARSED = "desk", "rehearsed recording"
_SHOWN_ELSEWHERE = {"model_references", "audio_late", "audio_early"}
_SMALL_PRINT = {
    "peaks_from_distance",
    "shipped_variation",
    "tier_used",
    "probe_moved",
    "mixed_accents",
    "assumed_english",
}


@dataclass(frozen=True)
class Showing:
    recording: int
    version: str
    scene: Scene


@dataclass(frozen=True)
class Asked:
    session: str = ""
    actions: list[AnyAction] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)
    showing: Showing | None = None
    resting: bool = False
    """Whether the desk has all the scenes that it wants, so that there is time to work ahead."""


@dataclass
class Answers:
    session: str = field(default_factory=lambda: uuid.uuid4().hex)
    done: int = 0
    """The id of the last action that was tried."""
    problems: dict[int, str] = field(default_factory=dict)


@access.fragment("teacher")
def desk(store: Store, number: int) -> None:
    asked = msgspec.convert((st.session_state.get(_KEY) or {}).get("asked") or {}, Asked)
    answers = st.session_state.setdefault("desk's answers", Answers())
    draft = _carry_out(store, asked.actions if asked.session == answers.session else [], answers)
    try:
        lesson = draft if draft and draft.learner.id == number else current_lesson(store, recording(store, number))
        _show(store, lesson, asked, answers)
        if asked.resting:
            _work_ahead(store, lesson)
    finally:
        if draft:  # storing it takes longer than making it, so the teacher sees it first
            keep_lesson(store, draft)


def _work_ahead(store: Store, lesson: Lesson) -> None:
    if st.session_state.get(_REHEARSED) != lesson.learner.id:
        st.session_state[_REHEARSED] = lesson.learner.id
        threading.Thread(target=rehearse, args=[store, lesson], daemon=True).start()


def _carry_out(store: Store, actions: list[AnyAction], answers: Answers) -> Lesson | None:
    """Gives the new comparison that the last action asked for, if it did."""
    draft = None
    for action in actions:
        if action.id <= answers.done:
            continue
        try:
            if draft:
                keep_lesson(store, draft)
            draft = action.carry_out(store)
        except Exception as error:  # the desk shows it, and keeps what the teacher typed
            draft, answers.problems[action.id] = None, explain(error)
        answers.done = action.id
    return draft


def _show(store: Store, lesson: Lesson, asked: Asked, answers: Answers) -> None:
    notes = [note for note in lesson.comparison.remarks if note.code not in _SHOWN_ELSEWHERE]
    with st.container():
        if warnings := [str(note) for note in notes if note.code not in _SMALL_PRINT]:
            notice("info", " ".join(warnings))
    overview = Overview(store, lesson, st.query_params.get("sound"))
    if asked.showing is None or asked.showing.recording != lesson.learner.id:
        scenes = [overview.opening["scene"]]
    else:
        scenes = asked.scenes if asked.showing.version == overview.version else [asked.showing.scene]
    data = overview.data() | {"scenes": clips_for(store, lesson, scenes)} | vars(answers)
    component("review/desk", packed(data), key=_KEY, events=("asked",))
    with st.container():
        if small_print := [str(note) for note in notes if note.code in _SMALL_PRINT]:
            text(" ".join(small_print), style="quiet")
    student_cards(store, lesson)
    editing = st.session_state.get(CUE_BEING_EDITED)
    if editing and editing.recording == lesson.learner.id:
        _cue_dialog(store, editing)


def _stop_editing() -> None:
    st.session_state.pop(CUE_BEING_EDITED, None)


@st.dialog("The cue", width="medium", on_dismiss=_stop_editing)
@access.fragment("teacher")
def _cue_dialog(store: Store, editing: EditCue) -> None:
    edit_cue(store, current_lesson(store, recording(store, editing.recording)), editing.sound, editing.position)
    if st.button("Done", type="primary"):
        _stop_editing()
        st.rerun()
