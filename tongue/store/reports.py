"""Questions that span many lessons. They give `Lesson.tally`, `counts` and `evidence` without opening any media."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from tongue.feedback.diagnosis import Token
from tongue.feedback.results import Verdict
from tongue.feedback.tokens import WordTokens
from tongue.store.comparisons import released_lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings
from tongue.store.tally import Evidence, ReviewedWord, Tally, tally_of
from tongue.store.word_reviews import Review

_SHOWN_WORDS = """
    (SELECT r.id AS recording_id, words.* FROM recordings r JOIN words USING (comparison_id)
    WHERE r.id IN (SELECT unnest(?::INTEGER[])))
"""
_REVIEWED = """verdict, sounds, flagged_sounds, unjudged_sounds,
    decision, coalesce(confirmed_sounds, []), coalesce(dismissed_sounds, [])"""
_ALIKE_WORDS = f"""
    SELECT list(recording_id), {_REVIEWED}
    FROM {_SHOWN_WORDS} LEFT JOIN word_reviews USING (recording_id, position, word) GROUP BY ALL
"""
"""A class reads the same text, so most words are worked out once for many lessons."""
_WORDS_WITH_REVIEWS = f"""
    SELECT recording_id, position, word, {_REVIEWED}
    FROM {_SHOWN_WORDS} JOIN word_reviews USING (recording_id, position, word)
"""
_TOKENS = """
    SELECT r.id, position, phone_sound, sound, word, margin, heard, phone_margin
    FROM recordings r JOIN tokens t USING (comparison_id)
    WHERE r.id IN (SELECT unnest(?::INTEGER[])) ORDER BY t.rowid
"""
_SCALES = f"""
    SELECT w.recording_id, any_value(version), bool_or(coalesce(basis, '') IN ('heard', 'both'))
    FROM {_SHOWN_WORDS} w JOIN comparisons c ON c.id = comparison_id GROUP BY ALL
"""


def _reviewed_word(*columns: Any) -> ReviewedWord:
    verdict, judged, flagged, unjudged, decision, confirmed, dismissed = columns
    decisions = Review(decision, confirmed_sounds=confirmed, dismissed_sounds=dismissed).decisions
    return ReviewedWord(verdict, tuple(dict.fromkeys(judged + unjudged)), flagged, unjudged, decisions)


def _words(store: Store, numbers: tuple[int, ...]) -> dict[int, list[ReviewedWord]]:
    with store.connection() as connection:
        rows = connection.execute(_ALIKE_WORDS, [numbers]).fetchall()
    words = defaultdict[int, list[ReviewedWord]](list)
    for lessons, *columns in rows:
        word = _reviewed_word(*columns)
        for number in lessons:
            words[number].append(word)
    return dict(words)


def evidence_of(store: Store, lessons: Iterable[Stored]) -> dict[int, Evidence]:
    """Each lesson's tokens as they are now, under its recording's id."""
    numbers = tuple(stored.id for stored in lessons)
    return store.remembered(_evidence, numbers) if numbers else {}


def _evidence(store: Store, numbers: tuple[int, ...]) -> dict[int, Evidence]:
    with store.connection() as connection:
        queries = _TOKENS, _WORDS_WITH_REVIEWS, _SCALES
        tokens, reviewed, scales = (connection.execute(query, [numbers]).fetchall() for query in queries)
    words = {number: defaultdict[int, WordTokens](dict) for number in numbers}
    for number, position, phone_sound, *token in tokens:
        words[number][position].setdefault(phone_sound, []).append(Token(*token))
    for number, position, text, *columns in reviewed:
        words[number][position] = _reviewed_word(*columns).decided_tokens(words[number][position], text)
    found = dict.fromkeys(numbers, Evidence())
    for number, version, heard in scales:
        own = tuple(token for word in words[number].values() for of_sound in word.values() for token in of_sound)
        found[number] = Evidence(own, version, heard)
    return found


def _tallies(store: Store, numbers: tuple[int, ...]) -> dict[int, dict[str, Tally]]:
    words = store.remembered(_words, numbers)
    return {number: tally_of(words.get(number, ())) for number in numbers}


def tallies(store: Store, lessons: Iterable[Stored]) -> dict[int, dict[str, Tally]]:
    """Each lesson's tally by sound, under its recording's id, in the order given."""
    return store.remembered(_tallies, tuple(r.id for r in lessons))


def latest_lessons(store: Store) -> list[Stored]:
    """Each learner's latest lesson that has words."""
    oldest_first = reversed(recordings(store).values())
    latest = {r.speaker.id: r for r in oldest_first if r.speaker.role == "learner" and r.comparison_id and r.has_text}
    return list(latest.values())


def class_tallies(store: Store) -> dict[int, dict[str, Tally]]:
    return tallies(store, latest_lessons(store))


def released_lessons(store: Store, speaker: int) -> list[Stored]:
    """The oldest first."""
    return [r for r in reversed(recordings(store).values()) if r.speaker.id == speaker and r.released]


def student_tallies(store: Store, speaker: int) -> dict[int, dict[str, Tally]]:
    """The tally of each of a student's released lessons as they see it, the oldest first."""
    own = released_lessons(store, speaker)
    return tallies(store, own) | {r.id: released_lesson(store, r).tally for r in own if r.changed_since_release}


def released_evidence(store: Store, lessons: Sequence[Stored]) -> dict[int, Evidence]:
    """The tokens of some released lessons, as their students see them."""
    kept = {r.id: released_lesson(store, r).evidence for r in lessons if r.changed_since_release}
    return evidence_of(store, lessons) | kept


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
