"""The choice of lessons, which every view of the Research page shares."""

from collections.abc import Iterable, Sequence

import streamlit as st

from tongue.school.studies.selection import Selection, spellings
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.ui.shared.access import Viewer
from tongue.ui.shared.shell import distinct


def choose_lessons(store: Store, viewer: Viewer) -> Selection:
    """Real and simulated speakers are never chosen together."""
    simulated = None
    if len({one.speaker.simulated for one in recordings(store).values()}) > 1:
        kinds = ("Real", "Simulated")
        kind = st.segmented_control("Recordings", kinds, default="Real", required=True, key="data", bind="query-params")
        simulated = kind == "Simulated"
    lessons = Selection(simulated=simulated).lessons(store)
    people = speaker_labels(lessons, viewer)
    first, second = st.columns(4), st.columns(4)
    speakers = first[0].multiselect("Speaker", list(people), format_func=people.__getitem__, placeholder="All")
    groups = first[1].multiselect("Group", merged(one.speaker.cohort for one in lessons), placeholder="All")
    languages = merged(one.speaker.first_language for one in lessons)
    languages = first[2].multiselect("First language", languages, placeholder="All")
    texts = first[3].multiselect("Text", sorted({one.title for one in lessons}), placeholder="All")
    since, until = (second[i].date_input(label, None, "1970-01-01") for i, label in enumerate(("From", "Until")))
    theirs = [one for one in lessons if not speakers or one.speaker.id in speakers]
    labels = lesson_labels(theirs, viewer)
    picked = second[2].multiselect("Lesson", list(labels), format_func=labels.__getitem__, placeholder="All")
    return Selection(
        tuple(speakers), tuple(groups), tuple(languages), tuple(texts), since, until, None, simulated, tuple(picked)
    )


def merged(values: Iterable[str]) -> list[str]:
    """The different values, whatever their letter case."""
    return sorted(set(spellings(values).values()) - {""})


def speaker_labels(lessons: Sequence[Stored], viewer: Viewer) -> dict[int, str]:
    """In the order of the labels, so that a list of codes says nothing of the names."""
    labels = {one.speaker.id: one.speaker.label(named=viewer.sees_names) for one in lessons}
    return distinct(dict(sorted(labels.items(), key=lambda item: item[1].casefold())))


def lesson_labels(lessons: Sequence[Stored], viewer: Viewer) -> dict[int, str]:
    return distinct({one.id: one.label(named=viewer.sees_names) for one in lessons})


def sounds_in_order(counts: Iterable[str]) -> list[str]:
    """An r or l after a vowel follows the one before a vowel."""
    return sorted(counts, key=lambda sound: (sound.removeprefix("-"), len(sound)))


def sound_label(sound: str) -> str:
    return f"{sound[1:]} after a vowel" if sound in ("-r", "-l") else sound
