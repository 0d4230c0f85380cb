"""Answers in listening drills, and the native speakers' recordings that have a word to listen to."""

from collections.abc import Sequence
from datetime import datetime

from tongue.store.attempts import PracticeDay
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.store.speakers import speaker_with


def add_answers(store: Store, speaker: int, sound: str, answers: Sequence[tuple[str, str]]) -> None:
    """Each answer is the word that was played, and the word that was chosen."""
    with store.transaction():
        shared = {"speaker_id": speaker_with(store, speaker).id, "made_at": datetime.now(), "sound": sound}
        store.insert("listening_answers", [shared | {"word": word, "chosen": chosen} for word, chosen in answers])


def listening_days(store: Store, speaker: int) -> list[PracticeDay]:
    """A student's right and wrong answers by day and sound, the earliest first."""
    rows = store.rows(
        """SELECT made_at::DATE AS day, sound, count_if(chosen = word)::INTEGER AS ok,
            count_if(chosen != word)::INTEGER AS different, 0 AS unclear
        FROM listening_answers WHERE speaker_id = ? GROUP BY day, sound ORDER BY day, sound""",
        speaker,
    )
    return [PracticeDay(**vars(row)) for row in rows]


def natives_who_say(store: Store, word: str) -> list[Stored]:
    """The recordings in reference sets in which a real person says the word, the newest first."""
    rows = store.rows(
        """SELECT id FROM recordings WHERE id IN (SELECT recording_id FROM set_members)
        AND list_contains(list_transform(words, lambda said: lower(said)), ?)""",
        word.lower(),
    )
    found = (stored for stored in recordings(store).values() if stored.id in {row.id for row in rows})
    return [stored for stored in found if stored.speaker.role == "native" and not stored.speaker.simulated]
