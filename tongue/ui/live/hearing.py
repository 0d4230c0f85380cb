"""The Practise page's listening: the model of a word, and the drill "Which did you hear?"."""

import random
import uuid
from collections.abc import Sequence

import streamlit as st

from tongue.feedback.translation import _
from tongue.live import voices
from tongue.live.examples import listening_round, model_of
from tongue.store.database import Store
from tongue.store.listening import add_answers
from tongue.ui.shared.parts import component, notice, packed, text
from tongue.ui.student.listening import speaker_of


def model_data(store: Store, word: str) -> dict[str, object] | None:
    model = model_of(store, word)
    return {"label": _("Listen: {speaker}", speaker=speaker_of(model)), "audio": model.audio} if model else None


def explain_missing_voices(*, teacher: bool) -> None:
    if not voices.available():
        text(_("The computer voices have not been downloaded yet. Try again in a few minutes."), style="quiet")
    if teacher and voices.downloader.problem:
        text(voices.downloader.problem, style="quiet")


def listening_drill(store: Store, student: int, sound: str, pairs: Sequence[Sequence[str]]) -> None:
    """The browser runs a round, and sends its answers at the end. They are stored once."""
    state, drill = st.session_state, (student, sound)
    if state.get("round-of") != drill or not state["round-questions"]:
        with st.spinner(_("Getting the words ready")):
            questions = listening_round(store, pairs, random.Random())
        state.update({"round-of": drill, "round-questions": questions, "round": uuid.uuid4().hex, "round-score": None})
    if not (questions := state["round-questions"]):
        notice("info", _("There are no words to listen to for this sound. Choose another."))
        return
    phrases = {
        "ask": _("Which did you hear?"),
        "play": _("Play"),
        "next": _("Next"),
        "finish": _("Finish"),
        "right": _("Right."),
        "wrong": _("It was “{word}”."),
    }
    asked = [{"word": one.word, "choices": one.choices, "audio": one.example.audio} for one in questions]
    data = {"round": state["round"], "questions": asked, "phrases": phrases}
    if state["round-score"] is None:
        sent = component("live/hearing", packed(data), key="hearing", events=("answered",)).get("answered")
        if sent and sent["round"] == state["round"]:
            given = zip(questions, sent["chosen"], strict=False)
            answers = [(one.word, chosen) for one, chosen in given if chosen in one.choices]
            add_answers(store, student, sound, answers)
            state["round-score"] = sum(word == chosen for word, chosen in answers)
            st.rerun()
    else:
        notice("success", _("You heard {right} of {all} right.", right=state["round-score"], all=len(questions)))
        if st.button(_("Another round"), type="primary"):
            del state["round-of"]
            st.rerun()
