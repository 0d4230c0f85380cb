"""Which few things a student is to work on, and which of their words show each best."""

from dataclasses import dataclass

from tongue.feedback.cues import Cue, cue_for
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.ui.shared.lesson_cues import commonest_mistake, mistake, sound_cue, sound_score

MOST = 3
"""Things to work on, unless the teacher has set more targets than this."""


@dataclass(frozen=True)
class Attempt:
    position: int
    sound: str
    """Empty for a word that was flagged as a whole."""
    flagged: bool


@dataclass(frozen=True)
class Focus:
    cue: Cue
    sounds: tuple[str, ...]
    """One; or those after which a vowel was added; or none, for words that were flagged as a whole."""
    worst: Attempt | None
    """None for a target that has no flag in this lesson."""
    best: Attempt | None
    """A fine one if there is any, else the least bad of the others. Never one that was not judged."""


def foci(store: Store, lesson: Lesson) -> list[Focus]:
    cues = {sound: sound_cue(store, lesson, sound) for sound in lesson.sounds_to_work_on}
    topics = list(dict.fromkeys(cue.topic for cue in cues.values()))
    most = max(MOST, len({cues[target].topic for target in lesson.learner.targets}))
    found = [_focus(lesson, {s: cue for s, cue in cues.items() if cue.topic == topic}) for topic in topics[:most]]
    unnamed = [i for i in lesson.to_practise if not lesson.flagged_sounds(i) and lesson.words[i].said]
    if unnamed and len(found) < most:
        found.append(Focus(cue_for(""), (), Attempt(unnamed[0], "", flagged=True), None))
    return found


def _focus(lesson: Lesson, cues: dict[str, Cue]) -> Focus:
    commonest = {sound: commonest_mistake(lesson, sound, lesson.instances(sound, "different")) for sound in cues}

    def attempts(flagged: bool) -> list[Attempt]:
        instances = [(i, sound) for sound in cues for i in lesson.instances(sound, "different" if flagged else "ok")]
        return [Attempt(i, sound, flagged) for i, sound in instances if lesson.words[i].said]

    def score(attempt: Attempt) -> float:
        return sound_score(lesson, attempt.position, attempt.sound)

    def shows_the_cue(attempt: Attempt) -> bool:
        made = mistake(lesson, attempt.position, attempt.sound)
        return made == commonest[attempt.sound]

    wrong, fine = attempts(flagged=True), attempts(flagged=False)
    worst = max(wrong, key=lambda attempt: (shows_the_cue(attempt), score(attempt)), default=None)
    others = [attempt for attempt in fine or wrong if worst is None or attempt.position != worst.position]
    best = min(others, key=lambda attempt: (lesson.verdict(attempt.position) != "ok", score(attempt)), default=None)
    return Focus(next(iter(cues.values())), tuple(cues), worst, best)
