"""The Record page: who reads what, the recorder, and the takes that could not be stored."""

import re
import unicodedata

import streamlit as st

from tongue.core.options import NO_TEXT, Options
from tongue.live.journal import Journal, unstored
from tongue.live.keeping import keep
from tongue.speech.passage import parse
from tongue.store.database import Store
from tongue.store.preferences import texts
from tongue.store.recordings import Stored, recordings
from tongue.store.speakers import speakers
from tongue.ui.live.devices import devices_data
from tongue.ui.live.recording import verdicts_of
from tongue.ui.shared.choices import accent_choice
from tongue.ui.shared.parts import component, confirmed, done, notice, packed, reporting
from tongue.ui.shared.shell import distinct, link

_NEW = 0


def sentences_of(text: str) -> list[list[tuple[str, str]]]:
    """Each sentence's words, each with the punctuation and space that follow it."""
    words, rest = parse(text), unicodedata.normalize("NFKC", text)
    sentences: list[list[tuple[str, str]]] = [[] for _ in range(words[-1].sentence + 1)]
    for word, following in zip(words, [*words[1:], None], strict=True):
        rest = rest.partition(word.text)[2]
        goes_on = following is not None and following.sentence == word.sentence
        after = re.match(r"[\W_]*" if goes_on else r"[^\w\s]*", rest)
        sentences[word.sentence].append((word.text, after[0] if after else ""))
    return sentences


def recorder(store: Store) -> None:
    name, options, lesson = _choices(store)
    data = devices_data(teacher=True) | {
        "reading": {"name": name, "text": options.text, "accent": options.accent},
        "lesson": lesson and lesson.id,
        "sentences": sentences_of(options.text or ""),
        "verdicts": verdicts_of(store, lesson) if lesson else [],
    }
    sent = component("live/record", packed(data), key="recorder", events=("stored", "unstored"))
    if sent.stored:
        _open(sent.stored)
        st.rerun()
    if lesson and lesson.speaker.role == "learner":
        link("pages/review.py", "Review this lesson", recording=lesson.id)


def _open(lesson: int) -> None:
    st.query_params["recording"] = str(lesson)


def _choices(store: Store) -> tuple[str | None, Options, Stored | None]:
    """A lesson that the address names is opened, unless it is the one that this page put there."""
    open_to_takes = {
        stored.id: stored
        for stored in recordings(store).values()
        if stored.used_options().text not in (None, NO_TEXT) and not (stored.released or stored.speaker.simulated)
    }
    asked = next((one for one in open_to_takes.values() if str(one.id) == st.query_params.get("recording")), None)
    if asked and (st.session_state.get("record-shown") != asked.id or "record-name" not in st.session_state):
        st.session_state.update({"record-name": asked.speaker.name, f"record-lesson-{asked.speaker.name}": asked.id})

    who, which, what, how = st.columns(4)
    names = [speaker.name for speaker in speakers(store).values() if not speaker.simulated]
    name = who.selectbox(
        "Who is reading", names, None, key="record-name", placeholder="Choose or type a name", accept_new_options=True
    )
    own = {n: f"{one.recorded_on}, {one.title}" for n, one in open_to_takes.items() if one.speaker.name == name}
    labels = distinct({_NEW: "A new lesson"} | own)
    lesson = open_to_takes.get(which.selectbox("Lesson", labels, 0, labels.__getitem__, f"record-lesson-{name}"))
    st.session_state["record-shown"] = lesson and lesson.id
    if lesson:
        _open(lesson.id)
    else:
        st.query_params.pop("recording", None)
    known = texts(store)
    title = what.selectbox("Text of a new lesson", known, key="record-text", disabled=bool(lesson))
    with how:
        accent = accent_choice(Options().accent, "record", disabled=bool(lesson))
    return name, lesson.used_options() if lesson else Options(known[title], accent=accent), lesson


def unstored_takes(store: Store) -> None:
    for journal in unstored(store):
        label = journal.label
        with st.container(border=True):
            notice(
                "error",
                f"{label.person.name}’s take of {label.recorded_on}, {journal.duration:.0f} s long, is not in a lesson "
                f"yet. {journal.problem}",
            )
            with st.container(horizontal=True), reporting():
                _offer_ways_out(store, journal)


def _offer_ways_out(store: Store, journal: Journal) -> None:
    key = journal.folder.name
    again = st.button("Try again", key=f"again-{key}")
    audio_alone = journal.has_frames and st.button("Keep the audio alone", key=f"audio-{key}")
    if confirmed("Delete the take", "Its pictures and audio will be gone for good.", key=f"delete-{key}"):
        journal.delete()
        done("The take has been deleted.")
    if again or audio_alone:
        with st.spinner("Analysing the take"):
            _open(keep(store, journal, audio_alone=audio_alone).id)
        done("The take has been stored.")
