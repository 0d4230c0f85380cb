"""Verdicts put into a stored lesson by hand, so that tests of the pages do not depend on the scorers."""

from dataclasses import replace

from tongue.feedback.results import Advice, PhoneJudgement
from tongue.school.lessons import current_lesson, keep_lesson
from tongue.store.decisions import set_targets
from tongue.store.recordings import recording

FINE, WRONG = 1e-6, 0.99
INSTEAD = {"r": "DX", "-r": "AA", "l": "R", "θ": "S", "ð": "Z", "v": "B"}


def plant(store, number, sounds, targets=(), **changes):
    """Flag every instance of these sounds, as heard, and pass all the rest. A target always gets a card."""
    lesson = current_lesson(store, recording(store, number))

    def judged(word):
        phones = [PhoneJudgement(phone, "ok", FINE) for phone in word.word.phones]
        phones = [
            replace(p, verdict="different", score=WRONG, instead=INSTEAD.get(p.sound)) if p.sound in sounds else p
            for p in phones
        ]
        wrong = next((p for p in phones if p.flagged), None)
        advice = wrong and Advice(
            word.word.text, wrong.sound, "", (wrong.phone.start + wrong.phone.end) / 2, wrong.instead
        )
        verdict, score = ("different", 0.95) if wrong else ("ok", 0.01)
        return replace(
            word,
            word=word.word.unscored(),
            verdict=verdict,
            score=score,
            reason=None,
            basis="heard",
            phones=tuple(phones),
            advice=advice,
        )

    comparison = replace(lesson.comparison, words=tuple(map(judged, lesson.comparison.words)), **changes)
    if targets:
        set_targets(store, number, targets)
    keep_lesson(store, replace(lesson, id=None, comparison=comparison))
    return current_lesson(store, recording(store, number))
