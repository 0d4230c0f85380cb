"""A student's homework: a text to record and send, and sounds to practise."""

import base64
from datetime import date

import streamlit as st

from tongue.core.errors import explain
from tongue.feedback.translation import _
from tongue.school.homework import MOST_MINUTES, MOST_SENDINGS, State, hand_in, state_of
from tongue.store.database import Store
from tongue.store.homework import Homework, activity_since, homework_of
from tongue.store.preferences import shows_ipa
from tongue.ui.live.devices import device_wording
from tongue.ui.shared.parts import component, notice, packed, stylesheet, text
from tongue.ui.shared.shell import link
from tongue.ui.shared.sound_names import sound_name
from tongue.ui.student import markup


def show_homework(store: Store, student: int) -> None:
    """What is not yet past its date, and any reading that is still owed."""
    states = {homework: state_of(store, homework) for homework in homework_of(store, student)}
    owed = {homework for homework, state in states.items() if homework.text and state != "handed in"}
    current = [homework for homework in states if homework.due >= date.today() or homework in owed]
    if current:
        stylesheet("live/live.css")
        text(_("Homework"), "h2")
    for homework in sorted(current, key=lambda homework: homework.due):
        with st.container(border=True, key=f"homework-{homework.assignment}"):
            text(_("Due on {date}", date=markup.long_date(homework.due)), style="advice")
            _sounds(store, homework)
            if homework.text:
                _reading(store, homework, states[homework])
    if not current:
        link("pages/practise.py", _("Practise any sound"), student=student)


def _sounds(store: Store, homework: Homework) -> None:
    student = homework.speaker_id
    activity = activity_since(store, homework.set_at).get(student)
    for sound in homework.sounds:
        mark = "✓ " if activity and sound in activity.sounds else ""
        name = sound_name(sound, with_ipa=shows_ipa(store))
        link("pages/practise.py", mark + _("Practise {sound}", sound=name), student=student, sound=sound)
    if not homework.sounds:
        link("pages/practise.py", _("Practise any sound"), student=student)


def _reading(store: Store, homework: Homework, state: State) -> None:
    if state in ("analysing", "handed in"):
        text(homework.title)
        notice("success", _("Your reading has been sent to your teacher."))
        return
    if homework.sendings >= MOST_SENDINGS:
        notice("error", _("This reading cannot be sent again. Ask your teacher."))
        return
    if state == "unusable":
        notice("error", _("The reading that you sent could not be used. Record it again, in a quiet room."))
    hint = _(
        "Read this aloud in a quiet room, in up to {minutes} minutes. Listen, and then send it.", minutes=MOST_MINUTES
    )
    text(hint, style="quiet")
    recorder = st.container()
    st.html(f'<div lang="en" translate="no">{markup.paragraphs([homework.text], "drill")}</div>')
    with recorder:
        _recorder(store, homework)


def _recorder(store: Store, homework: Homework) -> None:
    key = f"hand-in-{homework.assignment}-{homework.speaker_id}"
    refusals: list[str] = st.session_state.setdefault(f"refusals-{key}", [])
    phrases = {
        "record": _("Record"),
        "stop": _("Stop"),
        "again": _("Record again"),
        "hear": _("Your recording"),
        "send": _("Send to my teacher"),
        "sending": _("Sending"),
    }
    data = {"mostSeconds": 60 * MOST_MINUTES, "refusals": len(refusals), "phrases": phrases}
    events = component("live/handing_in", packed(data | {"wording": device_wording()}), key=key, events=("sent",))
    if refusals:
        notice("error", refusals[-1])
    if (sent := events.get("sent")) is not None:
        try:
            hand_in(store, homework.speaker_id, homework.assignment, base64.b64decode(sent))
            refusals.clear()
        except Exception as error:  # the page still has the recording, and is told that it may send it again
            refusals.append(explain(error))
        st.rerun()
