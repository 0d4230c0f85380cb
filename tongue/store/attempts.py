"""Practice: a row for every try at a word, and the audio and pictures of some."""

from dataclasses import dataclass, replace
from datetime import date, datetime

import numpy as np

from tongue.core.errors import TongueError
from tongue.core.signals import Contours, Word
from tongue.feedback.results import Verdict
from tongue.speech.phones import sound_of
from tongue.store import media
from tongue.store.database import Store
from tongue.tracking.frame_cache import without_lettering
from tongue.tracking.window import Window

KEPT = 200
"""Tries of one student that keep their media: the first of each word, then the latest."""

_FILE = "try.msgpack"


@dataclass(frozen=True, eq=False)
class Filmed:
    """The tongue in a try. Points are in pixels of the screen."""

    contours: Contours
    pictures: tuple[bytes, ...]
    """A JPEG of each frame, through `window`."""
    window: Window
    row: int
    """The frame that shows the practised phone best."""
    usual: np.ndarray
    """(k, 2): the mean contour of the seconds before, which tells where the probe was."""


@dataclass(frozen=True, eq=False)
class Try:
    """One word, said once. Times count from its first sample."""

    word: Word
    phone: int
    """The index of the phone that is practised."""
    verdict: Verdict
    score: float | None
    instead: str | None
    added: str | None
    audio: bytes
    """A WAV file."""
    duration: float
    filmed: Filmed | None = None

    def shows(self, sound: str) -> bool:
        """Whether it has pictures of this sound. The other word of a minimal pair has another."""
        return self.filmed is not None and sound_of(self.word.phones[self.phone]) == sound


@dataclass(frozen=True)
class Attempt:
    id: int
    made_at: datetime
    word: str
    verdict: Verdict
    media: str


@dataclass(frozen=True)
class PracticeDay:
    day: date
    sound: str
    ok: int
    different: int
    unclear: int

    @property
    def tries(self) -> int:
        return self.ok + self.different + self.unclear


def add_try(store: Store, speaker: int, sound: str, made: Try) -> int:
    """Store a try under the sound that was judged in it, and give its id."""
    with store.staging() as scratch:
        media.save(scratch / "try" / _FILE, made)
        with store.transaction():
            if not store.rows("FROM speakers WHERE id = ?", speaker):
                raise TongueError("That student has been deleted.")
            number, folder = store.new_id(), store.keep(scratch / "try")
            store.execute(
                """INSERT INTO attempts (id, speaker_id, made_at, sound, word, verdict, score, instead, duration, media)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                *(number, speaker, datetime.now(), sound, made.word.text),
                *(made.verdict, made.score, made.instead, made.duration, folder),
            )
            store.execute(
                """UPDATE attempts SET media = NULL WHERE id IN (
                    SELECT id FROM attempts WHERE speaker_id = ? AND media IS NOT NULL
                    ORDER BY id = ? DESC, id = min(id) OVER (PARTITION BY sound, word) DESC, id DESC OFFSET ?)""",
                *(speaker, number, KEPT),
            )
    return number


def delete_try(store: Store, speaker: int, number: int) -> None:
    store.execute("DELETE FROM attempts WHERE speaker_id = ? AND id = ?", speaker, number)


def kept_attempts(store: Store, speaker: int, sound: str | None = None) -> list[Attempt]:
    """Those that still have their media, at one sound or at any, the earliest first."""
    rows = store.rows(
        """SELECT id, made_at, word, verdict, media FROM attempts
        WHERE speaker_id = ? AND sound = coalesce(?, sound) AND media IS NOT NULL ORDER BY id""",
        *(speaker, sound),
    )
    return [Attempt(**vars(row)) for row in rows]


def load_try(store: Store, attempt: Attempt) -> Try:
    """Any lettering that an older Tongue left in its pictures is blacked out."""
    made = media.load(store.media / attempt.media / _FILE, Try)
    if made.filmed is None:
        return made
    return replace(made, filmed=replace(made.filmed, pictures=tuple(without_lettering(made.filmed.pictures))))


def practice_days(store: Store, speaker: int) -> list[PracticeDay]:
    """A student's tries by day and sound, the earliest first."""
    rows = store.rows(
        """SELECT made_at::DATE AS day, sound, count_if(verdict = 'ok')::INTEGER AS ok,
            count_if(verdict = 'different')::INTEGER AS different, count_if(verdict = 'unclear')::INTEGER AS unclear
        FROM attempts WHERE speaker_id = ? GROUP BY ALL ORDER BY day, sound""",
        speaker,
    )
    return [PracticeDay(**vars(row)) for row in rows]


def practice_totals(store: Store) -> dict[int, tuple[int, int, int]]:
    """By speaker: their tries, their good tries, and the days on which they practised."""
    rows = store.rows(
        """SELECT speaker_id, count(*) AS tries, count_if(verdict = 'ok')::INTEGER AS good,
            count(DISTINCT made_at::DATE) AS days FROM attempts GROUP BY ALL"""
    )
    return {row.speaker_id: (row.tries, row.good, row.days) for row in rows}
