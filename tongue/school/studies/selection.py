"""Which lessons a study is about, and the tables that name them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import pandas as pd

from tongue.io.folders import name_key
from tongue.store import research
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.store.speakers import speakers


@dataclass(frozen=True)
class Selection:
    """An empty field lets every lesson through."""

    speakers: tuple[int, ...] = ()
    groups: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    role: str | None = None
    simulated: bool | None = None
    recordings: tuple[int, ...] = ()

    def lessons(self, store: Store) -> list[Stored]:
        """The newest first."""
        groups, languages = set(map(name_key, self.groups)), set(map(name_key, self.languages))
        return [
            lesson
            for lesson in recordings(store).values()
            if (not self.speakers or lesson.speaker.id in self.speakers)
            and (not groups or name_key(lesson.speaker.cohort) in groups)
            and (not languages or name_key(lesson.speaker.first_language) in languages)
            and (not self.texts or lesson.title in self.texts)
            and (self.since or date.min) <= lesson.recorded_on <= (self.until or date.max)
            and self.role in (None, lesson.speaker.role)
            and self.simulated in (None, lesson.speaker.simulated)
            and (not self.recordings or lesson.id in self.recordings)
        ]


EVERYONE = Selection()


def ids(lessons: Iterable[Stored]) -> research.Ids:
    return tuple(lesson.id for lesson in lessons)


def spellings(values: Iterable[str]) -> dict[str, str]:
    """One spelling for all the values that differ only in letter case or spacing: a capitalised one if there is one."""
    tidy = {value: " ".join(value.split()) for value in set(values)}
    usual: dict[str, str] = {}
    for spelling in sorted(tidy.values(), key=lambda spelling: (not spelling.istitle(), spelling)):
        usual.setdefault(name_key(spelling), spelling)
    return {value: usual[name_key(value)] for value in tidy}


def about(store: Store, lessons: Sequence[Stored], *, named: bool = False) -> pd.DataFrame:
    """A row for each lesson. Unless `named`, a speaker is only a code."""
    everyone, people = speakers(store).values(), [lesson.speaker for lesson in lessons]
    language, group = spellings(s.first_language for s in everyone), spellings(s.cohort for s in everyone)
    columns = {
        "name": pd.array([s.name for s in people], "str"),
        "speaker": pd.array([s.code for s in people], "str"),
        "role": pd.array([s.role for s in people], "str"),
        "group": pd.array([group.get(s.cohort, s.cohort) for s in people], "str"),
        "first_language": pd.array([language.get(s.first_language, s.first_language) for s in people], "str"),
        "simulated": pd.array([s.simulated for s in people], "bool"),
        "recorded_on": pd.array([lesson.recorded_on for lesson in lessons], "date32[pyarrow]"),
        "text": pd.array([lesson.title for lesson in lessons], "str"),
        "recording_id": pd.array(ids(lessons), "int32"),
    }
    return pd.DataFrame(columns).drop(columns=[] if named else ["name"])


def results(
    store: Store,
    kind: research.Kind,
    lessons: Sequence[Stored],
    filters: research.Filters = research.CURRENT,
    *,
    named: bool = False,
    limit: int | None = None,
) -> pd.DataFrame:
    """`store.research.results`, with each row's speaker and lesson in front."""
    found = research.results(store, kind, ids(lessons), filters, limit)
    return about(store, lessons, named=named).merge(found, on="recording_id", how="right")
