"""Which few things a student is to work on, and which of their words show each best."""

from dataclasses import dataclass

from tongue.feedback.cues import Cue, cue_for
from tongue.store.database import Store
from tongue.store.diagnoses import habits, lesson_diagnoses
from tongue.store.lesson import Lesson, Saying
from tongue.store.preferences import shows_ipa
from tongue.ui.shared.lesson_cues import sound_cue, sound_score, taught_sound
from tongue.ui.shared.sound_names import sound_name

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
    sound: str
    """Of the diagnosis; empty for words that were flagged as a whole."""
    name: str
    cue: Cue
    is_target: bool
    worst: Attempt | None
    """None for a target that has no flag in this lesson."""
    best: Attempt | None
    """From a word that is fine as a whole, if there is one."""


def to_work_on(store: Store, lesson: Lesson) -> list[str]:
    """The teacher's targets, and then the habits."""
    return list(dict.fromkeys([*_targets(lesson), *habits(lesson_diagnoses(store, lesson))]))


def foci(store: Store, lesson: Lesson) -> list[Focus]:
    most = max(MOST, len(_targets(lesson)))
    found = [_focus(store, lesson, sound) for sound in to_work_on(store, lesson)[:most]]
    unnamed = [i for i in lesson.to_practise if not lesson.flagged_sounds(i) and lesson.words[i].said]
    if unnamed and len(found) < most:
        found.append(Focus("", sound_name(""), cue_for(""), False, Attempt(unnamed[0], "", flagged=True), None))
    return found


def _targets(lesson: Lesson) -> list[str]:
    return list(dict.fromkeys(taught_sound(lesson, target) for target in lesson.learner.targets))


def _focus(store: Store, lesson: Lesson, sound: str) -> Focus:
    diagnosis, sayings = lesson_diagnoses(store, lesson).get(sound), lesson.sayings(sound)

    def score(saying: Saying) -> float:
        return sound_score(lesson, saying.position, saying.phone_sound)

    def shows_the_cue(saying: Saying) -> bool:
        return diagnosis is not None and saying.token.heard == diagnosis.heard

    def attempt(saying: Saying | None) -> Attempt | None:
        return Attempt(saying.position, saying.phone_sound, saying.flagged) if saying else None

    wrong = (saying for saying in sayings if saying.flagged)
    worst = max(wrong, key=lambda saying: (shows_the_cue(saying), score(saying)), default=None)
    best = min((saying for saying in sayings if lesson.verdict(saying.position) == "ok"), key=score, default=None)
    name, cue = sound_name(sound, with_ipa=shows_ipa(store)), sound_cue(store, lesson, sound)
    return Focus(sound, name, cue, sound in _targets(lesson), attempt(worst), attempt(best))
