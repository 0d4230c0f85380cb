"""Choosing two things, and showing their mean contours."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import streamlit as st

from tongue.school.studies.contrast import (
    Contrast,
    NoTokens,
    Side,
    When,
    Which,
    contrast,
    contrast_table,
    with_their_natives,
)
from tongue.school.studies.selection import EVERYONE, Selection, ids
from tongue.school.studies.tokens import sound_counts
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.ui.research import contrast_charts
from tongue.ui.research.filters import merged, sound_label, sounds_in_order, speaker_labels
from tongue.ui.research.saving import figure_button, table_buttons
from tongue.ui.shared.access import Viewer
from tongue.ui.shared.parts import chart, notice, text

_LEARNERS, _NATIVES = Selection(role="learner"), Selection(role="native")
_QUESTIONS = {
    "Two sounds": (Side(("r",), _LEARNERS), Side(("l",), _LEARNERS)),
    "Before and after": (Side(("r",), _LEARNERS, "first"), Side(("r",), _LEARNERS, "latest")),
    "Learners and natives": (Side(("r",), _LEARNERS), Side(("r",), _NATIVES)),
}
_WHEN: dict[When, str] = {"all": "all lessons", "first": "first day", "latest": "latest day"}
_WHICH: dict[Which, str] = {"all": "all tokens", "flagged": "flagged tokens", "fine": "fine tokens"}
_DRAWN_UNASKED = 40
"""With more lessons than this, the page does not make each click wait for them."""


def show(store: Store, viewer: Viewer, lessons: Sequence[Stored]) -> None:
    lessons = [lesson for lesson in lessons if lesson.has_contours]
    sounds = sounds_in_order(sound_counts(store, lessons))
    if not sounds:
        notice("info", "Mean contours need lessons that have both words and a tongue.")
        return
    question = st.segmented_control("Start from", _QUESTIONS, default=next(iter(_QUESTIONS)), required=True)
    if question == "Learners and natives":
        lessons = with_their_natives(store, lessons)
        if absent := {"learner", "native"} - {lesson.speaker.role for lesson in lessons}:
            notice("info", f"No {absent.pop()} is among these lessons or their references.")
            return
    people = _people(lessons, viewer)
    days = sorted({lesson.recorded_on for lesson in lessons})
    (first, first_label), (second, second_label) = (
        _choose_side(name, f"{question}-{name}", start, sounds, people, days)
        for name, start in zip("AB", _QUESTIONS[question], strict=True)
    )
    if not first.sounds or not second.sounds:
        notice("info", "Choose a sound for each side.")
        return
    asked = ids(lessons), first, second
    if len(lessons) > _DRAWN_UNASKED and st.session_state.get("contrast") != asked:
        if not st.button("Draw the mean contours", type="primary"):
            return
        st.session_state["contrast"] = asked
    with st.spinner("Reading the lessons"):
        found = store.remembered(_contrast, *asked)
    if isinstance(found, str):
        notice("info", found)
    else:
        if found.left_out:
            names = "; ".join(speaker.label(named=viewer.sees_names) for speaker in found.left_out)
            notice("info", f"Both sides are of the same people. Left out, for want of tokens on both: {names}.")
        _show(store, found, (first_label, second_label))


def _contrast(store: Store, numbers: tuple[int, ...], first: Side, second: Side) -> Contrast | str:
    """The contrast, or why there is none."""
    known = recordings(store)
    try:
        return contrast(store, [known[number] for number in numbers if number in known], first, second)
    except NoTokens as reason:
        return str(reason)


def _people(lessons: Sequence[Stored], viewer: Viewer) -> dict[Selection, tuple[str, str]]:
    """Who a side can be, with its label on the page and its label in the figure, which has no name."""
    speakers = {lesson.speaker.id: lesson.speaker for lesson in lessons}
    roles = {speaker.role for speaker in speakers.values()}
    several = {Selection(role=role): f"{role}s" for role in ("learner", "native") if role in roles}
    several[EVERYONE] = "everyone"
    several |= {Selection(groups=(group,)): f"group {group}" for group in merged(s.cohort for s in speakers.values())}
    languages = merged(speaker.first_language for speaker in speakers.values())
    several |= {Selection(languages=(language,)): f"speakers of {language}" for language in languages}
    each = {Selection(speakers=(n,)): (label, speakers[n].code) for n, label in speaker_labels(lessons, viewer).items()}
    return {who: (label, label) for who, label in several.items()} | each


def _choose_side(
    name: str, key: str, start: Side, sounds: list[str], people: dict[Selection, tuple[str, str]], days: list[date]
) -> tuple[Side, str]:
    """A side, and what it is in words."""
    columns = st.columns(4)
    usual = [sound for sound in start.sounds if sound in sounds] or sounds[:1]
    wanted = columns[0].multiselect(f"{name}: sounds", sounds, usual, sound_label, key=f"{key}-sounds")
    first = list(people).index(start.selection) if start.selection in people else 0
    who = columns[1].selectbox(f"{name}: speakers", list(people), first, lambda who: people[who][0], key=f"{key}-who")
    times: dict[When | date, str] = dict([*_WHEN.items(), *((day, str(day)) for day in days)])
    when = columns[2].selectbox(
        f"{name}: lessons", list(times), list(times).index(start.when), times.__getitem__, key=f"{key}-when"
    )
    which = columns[3].selectbox(f"{name}: tokens", list(_WHICH), format_func=_WHICH.__getitem__, key=f"{key}-which")
    narrowed = [label for choice, label in ((when, times[when]), (which, _WHICH[which])) if choice != "all"]
    label = ", ".join([f"{name}: {' + '.join(map(sound_label, wanted))}", people[who][1], *narrowed])
    if isinstance(when, date):
        return Side(tuple(wanted), replace(who, since=when, until=when), "all", which), label
    return Side(tuple(wanted), who, when, which), label


def _show(store: Store, found: Contrast, labels: tuple[str, str]) -> None:
    left, right = st.columns([3, 2])
    with left:
        chart(contours := contrast_charts.mean_contours(found, labels))
    with right:
        chart(difference := contrast_charts.difference(found))
    caption = contrast_charts.caption(found, labels)
    text(caption, style="quiet")
    subject = "simulated" if found.simulated else ""
    with st.container(horizontal=True):
        table_buttons("Mean contours", lambda: contrast_table(store, found, labels), subject)
        figure_button("Mean contours", contours, caption, subject)
        figure_button("Difference", difference, caption, subject)
