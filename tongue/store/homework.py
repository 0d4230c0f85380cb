"""Homework: what each student was set, what they handed in, and how much they have practised."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from tongue.core.errors import TongueError
from tongue.store.database import Store
from tongue.store.speakers import speaker_with


@dataclass(frozen=True)
class Homework:
    """One student's share of an assignment."""

    assignment: int
    speaker_id: int
    set_at: datetime
    due: date
    title: str
    text: str
    """To read aloud; empty if there is only practice."""
    sounds: tuple[str, ...]
    """To practise. With neither these nor a text, any sound will do."""
    sendings: int
    sent_at: datetime | None
    fingerprint: str | None
    """Of the reading that was last sent, as its take will have it."""


@dataclass(frozen=True)
class Activity:
    tries: int = 0
    good: int = 0
    answers: int = 0
    """In listening drills."""
    right_answers: int = 0
    minutes: int = 0
    """Those in which a try or an answer was stored."""
    sounds: tuple[str, ...] = ()
    """Those that were said or listened for."""
    last: datetime | None = None


def all_homework(store: Store) -> list[Homework]:
    """The latest assignment first."""
    rows = store.rows("FROM homework ORDER BY assignment DESC, speaker_id")
    return [replace(Homework(**vars(row)), sounds=tuple(row.sounds)) for row in rows]


def homework_of(store: Store, speaker: int) -> list[Homework]:
    return [homework for homework in all_homework(store) if homework.speaker_id == speaker]


def add_assignment(store: Store, title: str, text: str, sounds: Mapping[int, Sequence[str]], due: date) -> int:
    """`sounds` has an entry for each student. What they have been set already is not set twice."""
    wanted = {(speaker, title, text, tuple(own), due) for speaker, own in sounds.items()}
    with store.transaction():
        if any(speaker_with(store, speaker).role != "learner" for speaker in sounds):
            raise TongueError("Only a learner can be set homework.")
        if wanted <= {(one.speaker_id, one.title, one.text, one.sounds, one.due) for one in all_homework(store)}:
            raise TongueError("That homework has been set already.")
        number = store.new_id()
        shared = {"assignment": number, "set_at": datetime.now(), "due": due, "title": title, "text": text}
        store.insert("homework", [shared | {"speaker_id": one, "sounds": list(own)} for one, own in sounds.items()])
    return number


def delete_assignment(store: Store, assignment: int) -> None:
    """The lessons and tries that came of it stay."""
    store.execute("DELETE FROM homework WHERE assignment = ?", assignment)


def note_sending(store: Store, homework: Homework, fingerprint: str) -> None:
    store.execute(
        "UPDATE homework SET sendings = sendings + 1, sent_at = ?, fingerprint = ? "
        "WHERE assignment = ? AND speaker_id = ?",
        *(datetime.now(), fingerprint, homework.assignment, homework.speaker_id),
    )


def activity_since(store: Store, since: datetime) -> dict[int, Activity]:
    """By speaker."""
    rows = store.rows(
        """WITH acts AS (
            SELECT speaker_id, made_at, sound, true AS spoken, verdict = 'ok' AS good FROM attempts
            UNION ALL SELECT speaker_id, made_at, sound, false, chosen = word FROM listening_answers
        )
        SELECT speaker_id, count(*) FILTER (spoken) AS tries, count(*) FILTER (spoken AND good) AS good,
            count(*) FILTER (NOT spoken) AS answers, count(*) FILTER (NOT spoken AND good) AS right_answers,
            count(DISTINCT date_trunc('minute', made_at)) AS minutes, list(DISTINCT sound) AS sounds,
            max(made_at) AS last
        FROM acts WHERE made_at >= ? GROUP BY speaker_id""",
        since,
    )
    return {
        row.speaker_id: Activity(
            row.tries, row.good, row.answers, row.right_answers, row.minutes, tuple(row.sounds), row.last
        )
        for row in rows
    }
