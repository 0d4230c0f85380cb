"""How often the teachers agreed with Tongue's flags."""

from collections.abc import Sequence

import pandas as pd

from tongue.school.studies.selection import about, ids
from tongue.store import research
from tongue.store.database import Store
from tongue.store.recordings import Stored
from tongue.trajectories.bands import share_interval

COUNTS = ("flagged", "confirmed", "dismissed", "undecided", "added")
ALL_SOUNDS, WHOLE_WORD = "all sounds", "whole word"


def by_lesson(store: Store, lessons: Sequence[Stored]) -> pd.DataFrame:
    """`COUNTS` for each sound of each learner's lesson. A word counts once for each sound that is flagged in it."""
    counts = research.decisions(store, ids(lesson for lesson in lessons if lesson.speaker.role == "learner"))
    return counts.assign(sound=counts.sound.replace("", WHOLE_WORD))


def with_lessons(store: Store, lessons: Sequence[Stored]) -> pd.DataFrame:
    """`by_lesson`, with each row's speaker, method and references."""
    described = about(store, lessons).merge(research.methods(store, ids(lessons)), on="recording_id")
    return described.merge(by_lesson(store, lessons), on="recording_id").sort_values(["recording_id", "sound"])


def by_sound(store: Store, lessons: Sequence[Stored]) -> pd.DataFrame:
    """`COUNTS` for all sounds and then for each, with the share of the decided flags that were confirmed, and its 95%
    interval. Empty if nothing is flagged."""
    counts = by_lesson(store, lessons)
    counts = counts.assign(speaker=counts.recording_id.map({lesson.id: lesson.speaker.id for lesson in lessons}))
    counts = pd.concat([counts.assign(sound=ALL_SOUNDS), counts])
    each = counts.groupby(["sound", "speaker"], as_index=False)[list(COUNTS)].sum()
    table = each.groupby("sound")[list(COUNTS)].sum()
    confirmed, decided = each.confirmed.to_numpy(), (each.confirmed + each.dismissed).to_numpy()
    speakers = each.groupby("sound").indices
    intervals = [share_interval(confirmed[speakers[sound]], decided[speakers[sound]]) for sound in table.index]
    table = table.assign(
        share_confirmed=table.confirmed / (table.confirmed + table.dismissed),
        low=[low for low, _ in intervals],
        high=[high for _, high in intervals],
        speakers=[len(speakers[sound]) for sound in table.index],
    )
    return table.sort_values(["flagged", "added"], ascending=False, kind="stable").reset_index()
