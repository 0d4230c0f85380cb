"""The cues of a stored lesson, with the teacher's edits, in the current language."""

from dataclasses import replace

from tongue.feedback.cues import Cue, cue_for
from tongue.feedback.diagnosis import ADDED
from tongue.feedback.results import PhoneJudgement
from tongue.feedback.translation import current_language
from tongue.store.cues import class_cues
from tongue.store.database import Store
from tongue.store.diagnoses import lesson_diagnoses
from tongue.store.lesson import Lesson
from tongue.ui.shared.sound_names import topic_for


def word_cue(store: Store, lesson: Lesson, position: int, sound: str | None = None) -> Cue:
    """For one sound of a word; by default its worst. The word's own cue replaces the advice on how to make it."""
    if sound is None:
        flagged = lesson.flagged_sounds(position)
        sound = max(flagged, key=lambda one: sound_score(lesson, position, one), default="")
    phone, seen = worst_phone(lesson, position, sound), lesson.comparison.words[position].basis == "seen"
    instead, added = (phone.instead, phone.added) if phone else (None, None)
    cue = cue_for(sound, instead, added, seen=seen, edits=class_cues(store, current_language()))
    own = lesson.own_cue(position)
    return replace(cue, how=own, tip="", moves=(), edited=True) if own else cue


def sound_cue(store: Store, lesson: Lesson, sound: str) -> Cue:
    """It names a substitute only if most of the sound's wrong tokens share it."""
    sound = taught_sound(lesson, sound)
    diagnosis = lesson_diagnoses(store, lesson).get(sound)
    instead = diagnosis.heard if diagnosis and sound != ADDED else None
    edits = class_cues(store, current_language())
    return cue_for(topic_for(sound), instead, seen=not lesson.evidence.heard, edits=edits)


def taught_sound(lesson: Lesson, sound: str) -> str:
    """`ADDED` for a sound whose only fault is a vowel after it; else the sound itself."""
    errors = {token.sound for word in lesson.tokens for token in word.get(sound, ()) if token.margin > 0}
    return ADDED if errors == {ADDED} else sound


def worst_phone(lesson: Lesson, position: int, sound: str) -> PhoneJudgement | None:
    """Of a word's phones that are this sound."""
    phones = (phone for phone in lesson.comparison.words[position].phones if phone.sound == sound)
    return max(phones, key=lambda phone: (phone.flagged, phone.score or 0), default=None)


def sound_score(lesson: Lesson, position: int, sound: str) -> float:
    """Higher is worse."""
    phone = worst_phone(lesson, position, sound)
    return (phone.score if phone and phone.score is not None else lesson.comparison.words[position].score) or 0
