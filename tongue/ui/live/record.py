"""The Record page: the recorder, and the takes that could not be stored.

Who reads what is chosen inside the recorder, in the browser. A choice that went by way of the server could arrive after
the click on Record that it was meant for.
"""

import re
import time
import unicodedata
from datetime import date
from functools import lru_cache

import streamlit as st

from tongue.core.options import NO_TEXT
from tongue.live.journal import Journal, speakers_with_takes_under_way, unstored
from tongue.live.keeping import keep, reader_of
from tongue.speech.passage import parse
from tongue.store.database import Store
from tongue.store.preferences import texts
from tongue.store.recordings import Stored, recordings
from tongue.store.speakers import speakers
from tongue.ui.live.devices import devices_data
from tongue.ui.live.recording import verdicts_of
from tongue.ui.shared.choices import ACCENT_LABELS
from tongue.ui.shared.parts import component, confirmed, done, notice, packed, reporting
from tongue.ui.shared.shell import link


@lru_cache(maxsize=256)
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
    """The page's address names the lesson that the recorder shows."""
    under_way = speakers_with_takes_under_way(store)  # first, so that each take is either here or in its lesson
    lessons = {stored.id: stored for stored in recordings(store).values() if _is_open_to_takes(stored)}
    asked = st.query_params.get("recording", "")
    opened = next((stored for stored in lessons.values() if str(stored.id) == asked), None)
    data = devices_data(teacher=True) | {
        "made": time.time(),
        "speakers": [{"id": one.id, "name": one.name} for one in speakers(store).values() if not one.simulated],
        "lessons": [{"id": one.id, "student": one.speaker.id, "label": _label(one)} for one in lessons.values()],
        "texts": [
            {"title": title, "text": text, "sentences": sentences_of(text)} for title, text in texts(store).items()
        ],
        "accents": list(ACCENT_LABELS.items()),
        "asked": asked,
        "opened": opened and _contents(store, opened),
        "unfinished": _unfinished(store, list(lessons.values())),
        "underWay": sorted(under_way),
    }
    sent = component("live/record", packed(data), key="recorder", events=("shown",))
    if sent.shown and str(sent.shown["lesson"] or "") != asked:
        st.query_params.from_dict({"recording": sent.shown["lesson"]} if sent.shown["lesson"] else {})
        st.rerun()
    if opened and opened.speaker.role == "learner":
        link("pages/review.py", "Review this lesson", recording=opened.id)


def _is_open_to_takes(stored: Stored) -> bool:
    return stored.used_options().text not in (None, NO_TEXT) and not (stored.released or stored.speaker.simulated)


def _label(lesson: Stored) -> str:
    return f"{lesson.recorded_on}, {lesson.title}"


def _contents(store: Store, lesson: Stored) -> dict[str, object]:
    sentences = sentences_of(lesson.used_options().text or "")
    return {"lesson": lesson.id, "sentences": sentences, "verdicts": verdicts_of(store, lesson)}


def _unfinished(store: Store, lessons: list[Stored]) -> int | None:
    """The latest lesson, if it is today's and the end of its text has not been read."""
    latest = max(lessons, key=lambda stored: stored.id, default=None)
    if latest is None or latest.recorded_on != date.today():
        return None
    return latest.id if verdicts_of(store, latest)[-1] == "missing" else None


def unstored_takes(store: Store) -> None:
    for journal in unstored(store):
        with st.container(border=True):
            notice(
                "error",
                f"{reader_of(store, journal).name}’s take of {journal.label.recorded_on}, {journal.duration:.0f} s "
                f"long, is not in a lesson yet. {journal.problem}",
            )
            with st.container(horizontal=True), reporting():
                _offer_ways_out(store, journal)


def _offer_ways_out(store: Store, journal: Journal) -> None:
    key, name = journal.folder.name, reader_of(store, journal).name
    again = st.button("Try again", key=f"again-{key}")
    audio_alone = journal.needs_frames and st.button("Keep the audio alone", key=f"audio-{key}")
    if confirmed("Delete the take", "Its pictures and audio will be gone for good.", key=f"delete-{key}"):
        journal.delete()
        done(f"{name}’s take has been deleted.")
    if again or audio_alone:
        with st.spinner("Analysing the take"):
            keep(store, journal, audio_alone=audio_alone)
        done(f"{name}’s take has been stored.")
