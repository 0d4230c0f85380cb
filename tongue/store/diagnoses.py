"""A student's habits and progress, from the tokens of their lessons. No media is opened for a class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from tongue.feedback.diagnosis import LEAST_TOKENS, Change, Diagnosis, Token, change, diagnose
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.recordings import Stored, recordings
from tongue.store.reports import evidence_of, latest_lessons, released_evidence
from tongue.store.tally import Evidence

Diagnoses = dict[str, Diagnosis]
"""By sound: the habits first, and the most important first among them."""


@dataclass(frozen=True)
class Progress:
    """Of one sound, between two lessons."""

    change: Change
    then: Stored


def poolable(store: Store, stored: Stored) -> list[Stored]:
    """The student's other released lessons. No unreleased one is pooled, so the teacher sees what the student will."""
    own = (other for other in recordings(store).values() if other.speaker.id == stored.speaker.id)
    return [other for other in own if other.released and other.comparison_id and other.id != stored.id]


def pooled_with(store: Store, stored: Stored) -> list[Stored]:
    return [other for other in poolable(store, stored) if other.id in stored.pooled] if stored.pooled else []


def lesson_diagnoses(store: Store, lesson: Lesson) -> Diagnoses:
    others = released_evidence(store, pooled_with(store, lesson.learner))
    return diagnosed(lesson.evidence, *others.values())


def class_diagnoses(store: Store) -> dict[int, Diagnoses]:
    """For each learner's latest lesson that has words, under its recording's id."""
    return store.remembered(_class_diagnoses)


def _class_diagnoses(store: Store) -> dict[int, Diagnoses]:
    pools = [[stored, *pooled_with(store, stored)] for stored in latest_lessons(store)]
    evidence = evidence_of(store, [stored for pool in pools for stored in pool])
    return {pool[0].id: diagnosed(*(evidence[stored.id] for stored in pool)) for pool in pools}


@lru_cache(maxsize=300)  # a decision on one lesson leaves the rest of the class as it was
def diagnosed(own: Evidence, *pooled: Evidence) -> Diagnoses:
    """A habit or a substitute is named only for a sound that is flagged in the lesson itself. So there is always a
    word to listen to, and dismissing every flag removes it."""
    flagged = {token.sound for token in own.tokens if token.margin > 0}
    found = diagnose(token for evidence in (own, *pooled) for token in evidence.tokens)
    found = [one if one.sound in flagged else replace(one, habit=False, heard=None) for one in found]
    return {one.sound: one for one in sorted(found, key=lambda one: (not one.habit, -one.importance))}


def habits(diagnoses: Diagnoses) -> list[str]:
    return [sound for sound, diagnosis in diagnoses.items() if diagnosis.habit]


def progress_of(sound: str, lessons: Sequence[Stored], evidence: Mapping[int, Evidence]) -> Progress | None:
    """To the last of `lessons`, which are the oldest first, from the first that was judged in the same way and has
    enough of the sound; one of the same text is preferred. None if there is no such lesson."""

    def tokens(stored: Stored) -> list[Token]:
        return evidence[stored.id].of_sound(sound)

    *earlier, now = lessons
    alike = [one for one in earlier if evidence[one.id].scale == evidence[now.id].scale and tokens(one)]
    if not alike or not tokens(now):
        return None
    then = min(alike, key=lambda one: (len(tokens(one)) < LEAST_TOKENS, one.title != now.title))
    return Progress(change(tokens(then), tokens(now)), then)
