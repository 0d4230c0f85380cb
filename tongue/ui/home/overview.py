"""The class: what to teach, what awaits review, which sounds trouble whom, and each speaker's lessons."""

from collections.abc import Sequence
from datetime import date
from html import escape

import streamlit as st

from tongue.io.tables import as_csv
from tongue.school.grades import grade_table
from tongue.store import reports
from tongue.store.attempts import practice_totals
from tongue.store.database import Store
from tongue.store.diagnoses import class_diagnoses, diagnosed, habits
from tongue.store.recordings import Stored, recordings
from tongue.store.speakers import Speaker
from tongue.ui.home.heat_map import heat_map
from tongue.ui.home.links import review_link, show_links
from tongue.ui.home.teaching import Students, class_report, teaching_list
from tongue.ui.shared.parts import download, text
from tongue.ui.shared.refreshing import OLDER_METHOD
from tongue.ui.shared.shell import chosen, link
from tongue.ui.shared.sound_names import topic_for

_FIRST_IN_LINE = 6
_SOUNDS_NAMED = 3


def class_overview(store: Store, people: dict[int, Speaker]) -> None:
    latest, diagnoses = reports.latest_lessons(store), class_diagnoses(store)
    students = [(one, diagnoses[one.id]) for one in latest if one.speaker.id in people and one.id in diagnoses]
    students.sort(key=lambda student: student[0].speaker.name.casefold())
    if students:
        _what_to_teach(store, students, [person for person in people.values() if person.role == "learner"])
    _awaiting(store, [one for one in reports.awaiting_review(store) if one.speaker.id in people])
    _sounds(store, students)
    _lessons(store, people)


def chosen_cohort(people: list[Speaker]) -> dict[int, Speaker]:
    """The students of the class that the teacher chooses, and the native speakers."""
    cohorts = sorted({person.cohort for person in people if person.role == "learner"} - {""})
    cohort = None
    if cohorts:
        options = {"placeholder": "All classes", "label_visibility": "collapsed", "width": 280}
        cohort = st.selectbox("Class", cohorts, None, key="cohort", **options)  # type: ignore[call-overload]
    return {person.id: person for person in people if cohort in (None, person.cohort) or person.role == "native"}


def _what_to_teach(store: Store, students: Students, learners: list[Speaker]) -> None:
    """The demo's students are left out of the counts and the files once there are real ones."""
    students = [student for student in students if not student[0].speaker.simulated] or students
    learners = [person for person in learners if not person.simulated] or learners
    title = st.session_state.get("cohort") or "All classes"

    def report() -> str:
        return class_report(title, students, {speaker: own[0] for speaker, own in practice_totals(store).items()})

    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("What to teach first", anchor=False, width="content")
        download("Class report", f"{title} {date.today()}.html", report)
        download("Grades for Moodle", f"{title} grades.csv", lambda: as_csv(grade_table(store, learners)))
    show_links(teaching_list(students), key="to-teach")


def _awaiting(store: Store, waiting: list[Stored]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(
            f"To review: {len(waiting)}" if waiting else "Nothing awaits review", anchor=False, width="content"
        )
        if not waiting:
            link("pages/upload.py", "Upload recordings")
        elif st.button("Start reviewing", type="primary"):
            st.switch_page("pages/review.py", query_params={"recording": str(waiting[0].id)})
        everyone = len(waiting) > _FIRST_IN_LINE and st.toggle("Show all", key="all-waiting")
    if waiting:
        show_links(_cards(store, waiting if everyone else waiting[:_FIRST_IN_LINE]), key="waiting")


def _sounds(store: Store, students: Students) -> None:
    tallies = reports.class_tallies(store)
    rows = [(stored, diagnoses, tallies.get(stored.id, {})) for stored, diagnoses in students]
    if not rows:
        return
    st.subheader("Sounds", anchor=False)
    if table := heat_map(rows):
        text(
            "Flagged words in each student’s latest lesson. A habit is in bold, and ★ is a target. "
            "Click a cell to hear them.",
            style="quiet",
        )
        show_links(table, key="heat-map")
    else:
        text("No sound is flagged in any student’s latest lesson.", style="quiet")


def _lessons(store: Store, people: dict[int, Speaker]) -> None:
    st.subheader("All recordings", anchor=False)
    labels = {
        n: one.label() if one.role == "learner" else f"{one.label()} · native speaker" for n, one in people.items()
    }
    with st.container(width=420):
        speaker = chosen("Recordings of", labels, "speaker")
    if own := [one for one in recordings(store).values() if one.speaker.id == speaker]:
        show_links(_cards(store, own), key="own-lessons")
    else:
        link("pages/upload.py", "No recordings yet: upload one")


def _cards(store: Store, lessons: Sequence[Stored]) -> str:
    counts, evidence = reports.word_counts(store, lessons), reports.evidence_of(store, lessons)

    def card(stored: Stored) -> str:
        words = counts.get(stored.id)
        judged = words and words["different"] + words["ok"]
        result = f"{words['different']} flagged" if words and judged else "no verdicts"
        sounds = [topic_for(sound) for sound in habits(diagnosed(evidence[stored.id]))[:_SOUNDS_NAMED]]
        released = "changed since it was released" if stored.changed_since_release else "released"
        marks = [mark for mark, on in ((released, stored.released), (OLDER_METHOD, stored.older_method)) if on]
        lines = {
            "b": stored.speaker.label(),
            "small": f"{stored.recorded_on} · {stored.title}",
            "span": " · ".join([f"{result}: {', '.join(sounds)}" if sounds else result, *marks]),
        }
        return review_link(stored.id, "".join(f"<{tag}>{escape(line)}</{tag}>" for tag, line in lines.items()))

    return f'<div class="lesson-cards">{"".join(map(card, lessons))}</div>'
