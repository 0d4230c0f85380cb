"""Questions that span many lessons. The counts are `Lesson.tally` and `Lesson.counts`, without opening any media."""

from collections import Counter

from tongue.feedback.results import Verdict
from tongue.store.database import Store
from tongue.store.lesson import Tally, by_importance
from tongue.store.recordings import Stored, recordings

_TALLIES = """
    WITH instances AS (
        SELECT *, unnest(list_distinct(sounds || unjudged_sounds || wrong_sounds)) AS sound
        FROM reviewed_words WHERE comparison_id IN (SELECT unnest(?::INTEGER[]))
    ), judged AS (
        SELECT recording_id, sound, list_contains(wrong_sounds, sound) AS is_wrong,
            NOT is_wrong AND (
                decision IS NOT DISTINCT FROM 'dismissed' AND len(dismissed_sounds) = 0
                OR list_contains(dismissed_sounds, sound)
                OR verdict IN ('ok', 'different') AND NOT list_contains(unjudged_sounds, sound)
                    AND NOT (flagged AND len(wrong_sounds) = 0)
            ) AS is_fine,
            is_wrong AND NOT list_contains(confirmed_sounds, sound)
                AND NOT (decision IS NOT NULL AND len(confirmed_sounds) = 0) AS is_undecided
        FROM instances
    )
    SELECT recording_id, sound, count_if(is_wrong)::INTEGER, count_if(is_fine)::INTEGER,
        count_if(NOT (is_wrong OR is_fine))::INTEGER, count_if(is_undecided)::INTEGER
    FROM judged GROUP BY ALL
"""


def _tallies(store: Store, comparisons: tuple[int, ...]) -> dict[int, dict[str, Tally]]:
    found: dict[int, dict[str, Tally]] = {}
    with store.connection() as connection:
        for number, sound, *counts in connection.execute(_TALLIES, [comparisons]).fetchall():
            found.setdefault(number, {})[sound] = Tally(*counts)
    return {number: by_importance(tally) for number, tally in found.items()}


def tallies(store: Store, lessons: list[Stored]) -> dict[int, dict[str, Tally]]:
    """Each lesson's tally by sound, under its recording's id, in the order given."""
    found = store.remembered(_tallies, tuple(r.comparison_id for r in lessons if r.comparison_id))
    return {r.id: found.get(r.id, {}) for r in lessons}


def class_tallies(store: Store) -> dict[int, dict[str, Tally]]:
    """The tally of each learner's latest lesson that has words."""
    oldest_first = reversed(recordings(store).values())
    latest = {r.speaker.id: r for r in oldest_first if r.speaker.role == "learner" and r.comparison_id and r.has_text}
    return tallies(store, list(latest.values()))


def student_tallies(store: Store, speaker: int) -> dict[int, dict[str, Tally]]:
    """The tally of each of a student's released lessons, the oldest first."""
    return tallies(store, [r for r in reversed(recordings(store).values()) if r.speaker.id == speaker and r.released])


def word_counts(store: Store) -> dict[int, Counter[Verdict]]:
    """By recording, how many of its lesson's words have each verdict after the teacher's say."""
    rows = store.rows(
        """SELECT w.recording_id, count(*) AS words,
            CASE WHEN flagged THEN 'different' WHEN decision = 'dismissed' THEN 'ok' ELSE verdict END AS outcome
        FROM reviewed_words w WHERE comparison_id IN (SELECT comparison_id FROM recordings) GROUP BY ALL"""
    )
    counts: dict[int, Counter[Verdict]] = {}
    for row in rows:
        counts.setdefault(row.recording_id, Counter())[row.outcome] = row.words
    return counts


def awaiting_review(store: Store) -> list[Stored]:
    """The learners' lessons that have not been released: the oldest day first, and each day by name."""
    waiting = (r for r in recordings(store).values() if r.speaker.role == "learner" and not r.released)
    return sorted(waiting, key=_turn)


def next_to_review(store: Store, after: int) -> Stored | None:
    """The waiting lesson that follows the recording `after`; from the last, the first. None if no other waits."""
    others, done = [r for r in awaiting_review(store) if r.id != after], recordings(store).get(after)
    later = [r for r in others if done and _turn(r) > _turn(done)]
    return next(iter(later or others), None)


def _turn(stored: Stored) -> tuple[object, ...]:
    return stored.recorded_on, stored.speaker.name.casefold(), stored.id
