"""The cues of a stored lesson, with the teacher's edits, in the current language."""

from collections import Counter
from dataclasses import replace

from tongue.feedback.cues import Cue, cue_for
from tongue.feedback.results import PhoneJudgement
from tongue.feedback.translation import current_language
from tongue.store.cues import class_cues
from tongue.store.database import Store
from tongue.store.lesson import Lesson

Mistake = tuple[str | None, str | None]
"""What was said instead, and the vowel that was added."""


def word_cue(store: Store, lesson: Lesson, position: int, sound: str | None = None) -> Cue:
    """For one sound of a word; by default its worst. The word's own cue replaces the advice on how to make it."""
    if sound is None:
        flagged = lesson.flagged_sounds(position)
        sound = max(flagged, key=lambda one: sound_score(lesson, position, one), default="")
    cue = _cue(store, lesson, sound, [position])
    own = lesson.own_cue(position)
    return replace(cue, how=own, tip="", moves=(), edited=True) if own else cue


def sound_cue(store: Store, lesson: Lesson, sound: str) -> Cue:
    """For the commonest mistake among the words in which the sound is flagged."""
    return _cue(store, lesson, sound, lesson.instances(sound, "different"))


def worst_phone(lesson: Lesson, position: int, sound: str) -> PhoneJudgement | None:
    """Of a word's phones that are this sound."""
    phones = (phone for phone in lesson.comparison.words[position].phones if phone.sound == sound)
    return max(phones, key=lambda phone: (phone.flagged, phone.score or 0), default=None)


def sound_score(lesson: Lesson, position: int, sound: str) -> float:
    """Higher is worse."""
    phone = worst_phone(lesson, position, sound)
    return (phone.score if phone and phone.score is not None else lesson.comparison.words[position].score) or 0


def mistake(lesson: Lesson, position: int, sound: str) -> Mistake:
    phone = worst_phone(lesson, position, sound)
    if phone is None:
        return None, None
    return (phone.instead, None) if phone.instead else (None, phone.added)


def commonest_mistake(lesson: Lesson, sound: str, positions: list[int]) -> Mistake:
    named = Counter(made for position in positions if any(made := mistake(lesson, position, sound)))
    return max(named, key=named.__getitem__, default=(None, None))


def _cue(store: Store, lesson: Lesson, sound: str, positions: list[int]) -> Cue:
    commonest = commonest_mistake(lesson, sound, positions)
    showing = [position for position in positions if mistake(lesson, position, sound) == commonest]
    seen = all(lesson.comparison.words[position].basis == "seen" for position in showing)
    return cue_for(sound, *commonest, seen=seen, edits=class_cues(store, current_language()))
