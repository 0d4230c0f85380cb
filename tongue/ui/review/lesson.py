"""The review of one lesson: the passage, the player and the chart, all about one chosen moment."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from tongue.school.jobs import queue
from tongue.store import corrections
from tongue.store.comparisons import Lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored, load_playback, load_reading
from tongue.ui.review.curves import error_chart
from tongue.ui.review.word_panel import word_panel
from tongue.ui.shared import wording
from tongue.ui.shared.clips import Part, parts_of
from tongue.ui.shared.parts import chart, component, notice, text
from tongue.ui.shared.player import player
from tongue.ui.shared.shell import distinct

_AROUND_A_PEAK = 0.4
_NATIVES_SHOWN = 2


@dataclass(frozen=True)
class Focus:
    position: int | None
    """The word."""
    peak: int | None = None


def reference_names(lesson: Lesson, *, named: bool = True) -> list[str]:
    labels = {i: r.speaker.label(named=named) if r else "a removed reference" for i, r in enumerate(lesson.references)}
    return list(distinct(labels).values())


def show_lesson(store: Store, lesson: Lesson) -> None:
    result, name = lesson.comparison, f"focus-{lesson.learner.id}"
    for note in result.notes:
        notice("info", note)
    if clicked := (st.session_state.get("passage") or {}).get("word"):
        st.session_state[name] = Focus(int(clicked["position"]))
    focus = _valid(lesson, st.session_state.get(name))
    st.session_state[name] = focus
    with st.container():
        if result.words:
            text(wording.summary(lesson), style="advice")
            marked = {"html": wording.passage(lesson, "button"), "selected": focus.position}
            component("passage", marked, key="passage", events=("word",))
    left, right = st.columns([2, 1], gap="medium")
    with left:
        _play(store, lesson, focus)
    with right:
        if focus.position is not None:
            word_panel(store, lesson, focus.position)
    _chart(lesson, name)
    st.caption(wording.LIMITS + " A dashed contour is one that the tracker is unsure of.")


def _valid(lesson: Lesson, focus: Focus | None) -> Focus:
    words, peaks = lesson.comparison.words, lesson.comparison.peaks
    if focus and focus.peak is not None and focus.peak < len(peaks) and peaks[focus.peak].word == focus.position:
        return focus
    if focus and focus.position is not None and focus.position < len(words):
        return Focus(focus.position)
    if lesson.to_practise:
        return Focus(lesson.to_practise[0])
    return Focus(peaks[0].word, 0) if peaks else Focus(0 if words else None)


def _chart(lesson: Lesson, focus: str) -> None:
    peaks, words = lesson.comparison.peaks, [j.word for j in lesson.comparison.words if j.word.said]
    sentences, span = sorted({word.sentence for word in words}), None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Where the tongue differs.** Click a numbered peak to see its frames. Even a native speaker has peaks."
        )
        if len(sentences) > 1:
            only = st.selectbox(
                "Sentence",
                sentences,
                None,
                lambda n: f"Sentence {n + 1}",
                placeholder="All sentences",
                label_visibility="collapsed",
                width=200,
            )
            inside = [word for word in words if word.sentence == only]
            span = (inside[0].start, inside[-1].end) if inside else None
    key = f"chart-{lesson.learner.id}"

    def clicked() -> None:
        """A second click on a peak takes Plotly's selection away, and means that peak all the same."""
        points = st.session_state["peak"] = st.session_state[key].selection.points or st.session_state.get("peak", [])
        for point in points:
            if isinstance(rank := point.get("customdata"), int) and rank < len(peaks):
                st.session_state[focus] = Focus(peaks[rank].word, rank)

    chart(error_chart(lesson, reference_names(lesson), span), key=key, on_select=clicked, selection_mode="points")


def _play(store: Store, lesson: Lesson, focus: Focus) -> None:
    result = lesson.comparison
    judgement = None if focus.position is None else result.words[focus.position]
    if judgement and judgement.word.said:
        at, start, end = wording.moment(judgement), judgement.word.start, judgement.word.end
        at = at if focus.peak is None else result.peaks[focus.peak].moment
    elif focus.peak is not None:
        at = result.peaks[focus.peak].moment
        start, end = at - _AROUND_A_PEAK, at + _AROUND_A_PEAK
    else:
        notice("info", "There is nothing to play here. Click another word or a peak.")
        return
    show_player(store, parts_of(lesson, start, end, _NATIVES_SHOWN), at)


def show_player(store: Store, parts: list[Part], at: float) -> None:
    """The player, with the teacher's corrections of the first speaker's contour."""
    stored = parts[0].stored
    contours = load_reading(store, stored).contours
    moved = player(store, parts, [part.stored.speaker.label() for part in parts], at, key="player")
    first, last = contours.frames[contours.nearest(parts[0].moments[[0, -1]])]
    corrected = [frame for frame in corrections.corrected_frames(store, stored.id) if first <= frame <= last]
    if moved:
        place = load_playback(store, stored).window.to_picture(np.array(moved["place"]))
        corrections.move_point(store, stored.id, contours, moved["frame"], moved["point"], place.tolist())
    elif corrected and st.button(f"Undo the contour corrections in these frames ({len(corrected)})", type="tertiary"):
        corrections.undo_points(store, stored.id, corrected)
    else:
        return
    queue(store).wake()
    st.rerun()


def show_alone(store: Store, stored: Stored) -> None:
    """A recording that has no comparison, ten seconds at a time."""
    reading = load_reading(store, stored)
    for note in reading.notes:
        notice("info", str(note))
    first, last = reading.contours.times[[0, -1]].tolist()
    start = st.slider("From, in seconds", first, last, first, 1.0) if last - first > 10 else first
    show_player(store, [Part(stored, np.array([start, min(last, start + 10) + 0.01]))], start)
