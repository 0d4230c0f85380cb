"""The editable table of who is who. The browser sends all the teacher's corrections each time, and the draft keeps
them for when the page is opened again."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from typing import Any

import msgspec
import streamlit as st

from tongue.core.options import NO_TEXT, Options
from tongue.school.importing import wording
from tongue.school.importing.entries import Survey
from tongue.school.importing.owners import owners_of
from tongue.school.importing.plan import make_plan
from tongue.school.importing.rows import Correction, Plan, Row
from tongue.store.database import Store
from tongue.store.preferences import texts
from tongue.store.recordings import Stored, recordings
from tongue.store.speakers import speakers
from tongue.ui.shared.choices import NO_TEXT_LABEL
from tongue.ui.shared.parts import component, packed, stylesheet
from tongue.ui.upload.draft import Draft


def who_is_who(store: Store, draft: Draft, survey: Survey, options: Options) -> Plan:
    key, known_texts = f"who-{draft.key}", {NO_TEXT_LABEL: NO_TEXT} | texts(store)
    draft.corrections = dict((st.session_state.get(key) or {}).get("corrections") or draft.corrections)
    corrections = {name: _correction(said, known_texts) for name, said in draft.corrections.items()}
    people = list(speakers(store).values())
    plan = make_plan(survey, people, options, corrections, owners_of(store, survey.entries))

    lessons = defaultdict[tuple[str, date], list[Stored]](list)
    for stored in recordings(store).values():
        if not stored.speaker.simulated:
            lessons[stored.speaker.name, stored.recorded_on].append(stored)
    same_occasion = defaultdict[object, list[int]](list)
    for row in plan.rows:
        if row.use and row.speaker:
            same_occasion[row.speaker, row.recorded_on, row.text].append(row.lesson)
    names = [row.speaker for row in plan.rows] + [person.name for person in plan.unrecorded]
    data = {
        "lists": [
            {"name": name, "note": wording.list_contents(one), "broken": bool(one.problem)}
            for name, one in {one.name: one for one in (*survey.lists, *plan.lists)}.items()
        ],
        "rows": [
            _shown(row, same_occasion[row.speaker, row.recorded_on, row.text], lessons[row.speaker, row.recorded_on])
            for row in plan.rows
        ],
        "names": sorted({*names, *(person.name for person in people if not person.simulated)} - {""}),
        "texts": list(known_texts),
        "corrections": list(draft.corrections.items()),
    }
    stylesheet("who.css")
    component("who", packed(data), key=key, events=("corrections",))
    return plan


def _correction(said: Mapping[str, Any], known_texts: Mapping[str, str]) -> Correction:
    """The browser names a text by its title."""
    return msgspec.convert({**said, "text": known_texts.get(said.get("text", ""))}, Correction)


def _shown(row: Row, numbers: list[int], stored: list[Stored]) -> dict[str, object]:
    """`numbers` are the lessons of the rows with this speaker, date and text; `stored` is what the store has of
    that day."""
    choices: list[tuple[dict[str, int], str]] = []
    if len(numbers) > 1 or stored:
        offered = sorted({*numbers, row.lesson})
        choices += [({"lesson": number}, f"Lesson {number}") for number in offered]
        if numbers.count(row.lesson) > 1:
            choices.append(({"lesson": offered[-1] + 1}, "A lesson of its own"))
        choices += [({"joins": one.id}, f"Add to the stored “{one.title}”") for one in stored]
    return {
        "name": row.entry.name,
        "contents": wording.contents(row.entry),
        "problem": row.entry.problem,
        "harmless": row.entry.harmless,
        "needs_rate": row.entry.needs_rate,
        "is_new": row.is_new,
        "values": {
            "speaker": row.speaker,
            "role": row.person.role if row.person else "",
            "first_language": row.person.first_language if row.person else "",
            "accent": row.person.accent if row.person else "",
            "recorded_on": row.recorded_on,
        },
        "lesson": {"joins": row.joins} if row.joins else {"lesson": row.lesson},
        "lessons": choices,
        "questions": row.questions,
        "remarks": row.remarks if row.use else [],
    }
