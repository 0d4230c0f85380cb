"""A row for each student, for Moodle's grade import. Students read their grades, so only released lessons count."""

from collections.abc import Sequence

import pandas as pd

from tongue.feedback.diagnosis import overall
from tongue.store.attempts import practice_totals
from tongue.store.database import Store
from tongue.store.diagnoses import diagnosed, progress_of
from tongue.store.recordings import Stored
from tongue.store.reports import released_evidence, released_lessons
from tongue.store.speakers import Speaker
from tongue.store.tally import Evidence

_CHANGES = {"better": "better", "worse": "worse", "unknown": "no clear change"}
_LEADING = ["ID number", "Email address", "Name", "Lesson date", "Mark", "Mark low", "Mark high"]

Columns = dict[str, object]


def grade_table(store: Store, students: Sequence[Speaker]) -> pd.DataFrame:
    """A cell is empty where there is too little to tell, which Moodle takes as no grade."""
    lessons = {student.id: released_lessons(store, student.id) for student in students}
    evidence = released_evidence(store, [stored for own in lessons.values() for stored in own])
    practice, rows = practice_totals(store), []
    for student in students:
        tries, good, days = practice.get(student.id, (0, 0, 0))
        row: Columns = dict.fromkeys(_LEADING) | {"Practice tries": tries, "Good tries": good, "Practice days": days}
        row |= {"ID number": student.student_id, "Email address": student.email, "Name": student.label()}
        if judged := [stored for stored in lessons[student.id] if evidence[stored.id].tokens]:
            row |= _mark(judged[-1], evidence[judged[-1].id]) | _targets(judged, evidence)
        rows.append(row)
    return pd.DataFrame(rows).convert_dtypes()


def _mark(stored: Stored, evidence: Evidence) -> Columns:
    """It is fitted to the audio's scores by today's method."""
    mark = overall(evidence.tokens) if evidence.can_be_marked else None
    figures: Columns = dict(zip(("Mark", "Mark low", "Mark high"), mark, strict=True)) if mark else {}
    return {"Lesson date": str(stored.recorded_on), **figures}


def _targets(lessons: Sequence[Stored], evidence: dict[int, Evidence]) -> Columns:
    """Each target that the student has had, with the estimated percentage of its tokens that were right."""

    def right(stored: Stored, sound: str) -> int | None:
        diagnosis = diagnosed(evidence[stored.id]).get(sound)
        return None if diagnosis is None else round(100 * (1 - diagnosis.rate))

    columns: Columns = {}
    for number, sound in enumerate(dict.fromkeys(sound for stored in lessons for sound in stored.targets), 1):
        progress, target = progress_of(sound, lessons, evidence), f"Target {number}"
        columns[target] = f"/{sound}/"
        columns[f"{target} before"] = right(progress.then, sound) if progress else None
        columns[f"{target} after"] = right(lessons[-1], sound)
        columns[f"{target} change"] = _CHANGES[progress.change] if progress else None
    return columns
