"""The Class page's homework: set it, see who did it, and play their tries."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from html import escape

import streamlit as st

from tongue.core.errors import TongueError
from tongue.feedback.cues import cue_book
from tongue.live.drills import own_targets
from tongue.school.homework import lesson_of, state_of
from tongue.store import attempts
from tongue.store.database import Store
from tongue.store.homework import Activity, Homework, activity_since, add_assignment, all_homework, delete_assignment
from tongue.store.preferences import texts
from tongue.store.speakers import Speaker
from tongue.ui.home.links import review_link, show_links
from tongue.ui.shared.parts import audio_figure, confirmed, done, reporting, stylesheet, text
from tongue.ui.shared.shell import chosen, distinct
from tongue.ui.shared.sound_names import sound_name

_ALL_PRACTICE = 0
_TRIES_A_PAGE = 20
_VERDICTS = {"ok": "✓", "different": "▲", "unclear": "?"}
_COLUMNS = "Student", "Reading", "Sounds practised", "Tries", "Listening", "Minutes", "Last active"


def class_homework(store: Store, students: Sequence[Speaker]) -> None:
    stylesheet("home/homework.css")
    people = {student.id: student for student in students}
    given = [homework for homework in all_homework(store) if homework.speaker_id in people]
    with st.expander("Set homework", expanded=not given):
        _set(store, people)
    st.subheader("Who did it", anchor=False)
    labels = {homework.assignment: _label(homework) for homework in given} | {_ALL_PRACTICE: "All practice so far"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=520):
            number = chosen("Assignment", labels, "assignment")
        question = "Withdraw it from every student who has it? Their readings and tries stay."
        if number and confirmed("Withdraw this homework", question, key=f"assignment-{number}"):
            delete_assignment(store, number)
            done("The homework has been withdrawn.")
    shares = {homework.speaker_id: homework for homework in given if homework.assignment == number}
    show_links(roster(store, [one for one in students if one.id in shares or not shares], shares), key="roster")
    text("Practice counts from when the homework was set. Minutes are those with a try or an answer.", style="quiet")
    _tries(store, people)


def _label(homework: Homework) -> str:
    return f"{homework.title}, due {homework.due}"


def _set(store: Store, people: dict[int, Speaker]) -> None:
    names, titles = distinct({number: one.label() for number, one in people.items()}), texts(store)
    sounds = {sound: sound_name(sound, with_ipa=True) for sound in cue_book().sounds}
    with st.form("set-homework", border=False), reporting():
        left, right = st.columns(2)
        everyone = f"Everyone ({len(people)})"
        students = left.multiselect("For", list(names), format_func=names.__getitem__, placeholder=everyone)
        due = right.date_input("Due", date.today() + timedelta(weeks=1), format="YYYY-MM-DD")
        title = left.selectbox("Text to read", list(titles), None, placeholder="None")
        common = right.multiselect(
            "Sounds to practise", list(sounds), format_func=sounds.__getitem__, placeholder="None"
        )
        with st.container(horizontal=True):
            as_chosen = st.form_submit_button("Set this homework", type="primary")
            with_targets = st.form_submit_button("Set each student’s own targets")
        if not (as_chosen or with_targets):
            return
        if not (title or common or with_targets):
            raise TongueError("Choose a text or some sounds, or set each student’s own targets.")
        if due is None or due < date.today():
            raise TongueError("Choose today or a later day for the homework to be due.")
        each = {
            student: list(dict.fromkeys([*common, *(own_targets(store, student) if with_targets else ())]))
            for student in students or people
        }
        called = title or ("Own targets" if with_targets else "Practice: " + ", ".join(common))
        st.session_state["assignment"] = add_assignment(store, called, titles[title] if title else "", each, due)
        done(f"The homework is set for {len(each)} of {len(people)} students.")


def roster(store: Store, students: Sequence[Speaker], shares: dict[int, Homework]) -> str:
    """An HTML table. With no `shares` of an assignment, it counts all practice."""
    activities = activity_since(store, min((homework.set_at for homework in shares.values()), default=datetime.min))

    def row(student: Speaker) -> str:
        homework, did = shares.get(student.id), activities.get(student.id, Activity())
        last = max(filter(None, (did.last, homework.sent_at if homework else None)), default=None)
        cells = (
            _reading(store, homework) if homework and homework.text else "–",
            _sounds(homework, did),
            f"{did.tries} ({did.good} good)" if did.tries else "0",
            f"{did.right_answers} of {did.answers} right" if did.answers else "0",
            did.minutes,
            f"{last:%Y-%m-%d %H:%M}" if last else "–",
        )
        return f"<tr><th>{escape(student.label())}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"

    head = "".join(f"<th>{column}</th>" for column in _COLUMNS)
    body = "".join(map(row, students))
    return f'<div class="roster"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _reading(store: Store, homework: Homework) -> str:
    state, lesson = state_of(store, homework), lesson_of(store, homework)
    if state == "missing":
        return _missing("Missing")
    if state == "analysing":
        return "Being analysed"
    if state == "unusable" or lesson is None:
        words = _missing("Sent, but not usable")
    else:
        is_late = homework.sent_at and homework.sent_at.date() > homework.due
        words = "Handed in late" if is_late else "Handed in"
    if lesson and lesson.released:
        words += ", released"
    return review_link(lesson.id, words) if lesson else words


def _sounds(homework: Homework | None, did: Activity) -> str:
    practised = escape(", ".join(sorted(did.sounds)))
    if homework and (left := [sound for sound in homework.sounds if sound not in did.sounds]):
        return f"{practised} {_missing('Missing: ' + ', '.join(left))}"
    return practised or (_missing("Missing") if homework and not homework.text else "–")


def _missing(words: str) -> str:
    return f'<span class="missing">{escape(words)}</span>'


def _tries(store: Store, people: dict[int, Speaker]) -> None:
    totals = attempts.practice_totals(store)
    labels = distinct({number: one.label() for number, one in people.items() if number in totals})
    if not labels:
        return
    st.subheader("Tries", anchor=False)
    student = st.selectbox("Play the tries of", list(labels), None, labels.__getitem__, width=420)
    if student is None:
        return
    kept = attempts.kept_attempts(store, student)[::-1]
    starts = range(0, len(kept), _TRIES_A_PAGE)
    first = 0
    if len(starts) > 1:
        pages = {start: f"{start + 1}–{min(start + _TRIES_A_PAGE, len(kept))}" for start in starts}
        first = (
            st.pills("The latest first", starts, default=0, format_func=pages.__getitem__, key=f"tries-{student}") or 0
        )
    figures = (
        audio_figure(
            attempts.load_try(store, one).audio, f"{_VERDICTS[one.verdict]} {one.word}, {one.made_at:%Y-%m-%d %H:%M}"
        )
        for one in kept[first : first + _TRIES_A_PAGE]
    )
    st.html(f'<div class="clips">{"".join(figures)}</div>')
