"""Questions that span many lessons. The counts are `Lesson.tally` and `Lesson.counts`, without opening any media."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from tongue.feedback.results import Verdict
from tongue.store.comparisons import released_lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.store.tally import ReviewedWord, Tally, tally_of
from tongue.store.word_reviews import Review

_ALIKE_WORDS = """
    SELECT list(w.recording_id), verdict, sounds, flagged_sounds, unjudged_sounds,
        decision, coalesce(confirmed_sounds, []), coalesce(dismissed_sounds, [])
    FROM (SELECT r.id AS recording_id, words.* FROM recordings r JOIN words USING (comparison_id)) w
    LEFT JOIN word_reviews USING (recording_id, position, word)
    WHERE w.recording_id IN (SELECT unnest(?::INTEGER[])) GROUP BY ALL
"""
"""A class reads the same text, so most words are worked out once for many lessons."""


def _words(store: Store, numbers: tuple[int, ...]) -> dict[int, list[ReviewedWord]]:
    with store.connection() as connection:
        rows = connection.execute(_ALIKE_WORDS, [numbers]).fetchall()
    words = defaultdict[int, list[ReviewedWord]](list)
    for lessons, verdict, judged, flagged, unjudged, decision, confirmed, dismissed in rows:
        decisions = Review(decision, confirmed_sounds=confirmed, dismissed_sounds=dismissed).decisions
        word = ReviewedWord(verdict, tuple(dict.fromkeys(judged + unjudged)), flagged, unjudged, decisions)
        for number in lessons:
            words[number].append(word)
    return dict(words)


def _tallies(store: Store, numbers: tuple[int, ...]) -> dict[int, dict[str, Tally]]:
    words = store.remembered(_words, numbers)
    return {number: tally_of(words.get(number, ())) for number in numbers}


def tallies(store: Store, lessons: Iterable[Stored]) -> dict[int, dict[str, Tally]]:
    """Each lesson's tally by sound, under its recording's id, in the order given."""
    return store.remembered(_tallies, tuple(r.id for r in lessons))


def class_tallies(store: Store) -> dict[int, dict[str, Tally]]:
    """The tally of each learner's latest lesson that has words."""
    oldest_first = reversed(recordings(store).values())
    latest = {r.speaker.id: r for r in oldest_first if r.speaker.role == "learner" and r.comparison_id and r.has_text}
    return tallies(store, list(latest.values()))


def student_tallies(store: Store, speaker: int) -> dict[int, dict[str, Tally]]:
    """The tally of each of a student's released lessons as they see it, the oldest first."""
    own = [r for r in reversed(recordings(store).values()) if r.speaker.id == speaker and r.released]
    return tallies(store, own) | {r.id: released_lesson(store, r).tally for r in own if r.changed_since_release}


def word_counts(store: Store, lessons: Iterable[Stored]) -> dict[int, Counter[Verdict]]:
    """For each lesson that has words, how many have each verdict after the teacher's say."""
    words = store.remembered(_words, tuple(r.id for r in lessons))
    return {number: Counter(word.verdict for word in own) for number, own in words.items()}


def awaiting_review(store: Store) -> list[Stored]:
    """The learners' lessons that are not released as they are now: the oldest day first, and each day by name."""
    learners = (r for r in recordings(store).values() if r.speaker.role == "learner")
    return sorted((r for r in learners if r.changed_since_release or not r.released), key=_turn)


def next_to_review(store: Store, done: Stored) -> Stored | None:
    """The waiting lesson of the same class that follows; from the last, the first. None if no other waits."""
    others = [r for r in awaiting_review(store) if r.id != done.id and r.speaker.cohort == done.speaker.cohort]
    later = [r for r in others if _turn(r) > _turn(done)]
    return next(iter(later or others), None)


def _turn(stored: Stored) -> tuple[object, ...]:
    return stored.recorded_on, stored.speaker.name.casefold(), stored.id
