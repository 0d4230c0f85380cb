"""What can be practised: a word with a sound in it, or a minimal pair said in turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from tongue.core.signals import Word
from tongue.feedback.cues import cue_book
from tongue.speech.dictionary import listed
from tongue.speech.phones import counterparts, place, sound_of
from tongue.store.database import Store
from tongue.store.diagnoses import diagnosed
from tongue.store.recordings import Stored, recordings
from tongue.store.reports import evidence_of, released_evidence, student_tallies, tallies

_MOST_LETTERS, _MOST_TARGETS = 30, 3


@dataclass(frozen=True)
class Prompt:
    """A word to say."""

    word: Word
    """With the dictionary's phones, at made-up times."""
    phone: int
    """The index of the one that is judged."""

    @property
    def sound(self) -> str:
        return sound_of(self.word.phones[self.phone])


@dataclass(frozen=True)
class Drill:
    sound: str
    """That of the first word. Each try is counted under its own word's sound."""
    prompts: tuple[Prompt, ...]


def drill_of(sound: str, texts: Sequence[str]) -> Drill | None:
    """A word that has the sound, and perhaps a second that differs from it there. None if they are no such words."""
    if not 1 <= len(texts) <= 2 or not all(len(text) <= _MOST_LETTERS and listed(text) for text in texts):
        return None
    first, *others = (place(Word(text, 0.0, 0.5)) for text in texts)
    sounds = [sound_of(phone) for phone in first.phones]
    if sound not in sounds:
        return None
    prompts = [Prompt(first, sounds.index(sound))]
    for other in others:
        own = [sound_of(phone) for phone in other.phones]
        index = counterparts(sounds, own).get(sounds.index(sound))
        if index is None or own[index] == sound:
            return None
        prompts.append(Prompt(other, index))
    return Drill(sound, tuple(prompts))


def lessons_of(store: Store, speaker: int, *, released_only: bool) -> list[Stored]:
    """A student's lessons that have verdicts, the newest first."""
    own = (stored for stored in recordings(store).values() if stored.speaker.id == speaker and stored.comparison_id)
    return [stored for stored in own if stored.released or not released_only]


def sounds_to_practise(store: Store, speaker: int, *, released_only: bool) -> dict[str, Stored]:
    """The targets and flagged sounds of a student's lessons, each with the newest lesson that has it. Within a lesson
    the targets come first, and then the habits."""
    lessons, found = lessons_of(store, speaker, released_only=released_only), dict[str, Stored]()
    tally = student_tallies(store, speaker) if released_only else tallies(store, lessons)
    evidence = released_evidence(store, lessons) if released_only else evidence_of(store, lessons)
    for stored in lessons:
        flagged = {sound for sound, counts in tally.get(stored.id, {}).items() if counts.flagged}
        for sound in (*stored.targets, *(sound for sound in diagnosed(evidence[stored.id]) if sound in flagged)):
            found.setdefault(sound, stored)
    return found


def own_targets(store: Store, speaker: int) -> list[str]:
    """The first few sounds of a student's released lessons; none if nothing was flagged in them."""
    sounds = sounds_to_practise(store, speaker, released_only=True)
    return [sound for sound in sounds if sound in cue_book().sounds][:_MOST_TARGETS]
