"""A lesson in words and HTML, for the review page, the student's page and the report."""

from html import escape
from itertools import groupby

from tongue.feedback.results import Judgement
from tongue.store.lesson import Lesson
from tongue.ui.shared.shell import distinct

VERDICTS = {"ok": "fine", "different": "flagged", "unclear": "unclear", "missing": "not said"}
LIMITS = (
    "Lips and voicing do not show in this picture, so an unmarked word means only that no tongue difference was seen."
)
SIMULATED = "This is simulated data from the demo class, not a recording of a real person."


def passage(lesson: Lesson, tag: str = "span") -> str:
    """The text, marked by verdict, and the key to the marks."""

    def word(position: int) -> str:
        verdict, said = lesson.verdict(position), escape(lesson.comparison.words[position].word.text)
        return f'<{tag} class="word {verdict}" data-position="{position}" title="{VERDICTS[verdict]}">{said}</{tag}>'

    words = lesson.comparison.words
    sentences = [
        " ".join(map(word, group)) for _, group in groupby(range(len(words)), lambda i: words[i].word.sentence)
    ]
    key = "".join(f'<span class="word {verdict}">{meaning}</span>' for verdict, meaning in VERDICTS.items())
    return f'<div class="passage">{" / ".join(sentences)}</div><div class="key">{key}</div>'


def by_sound(lesson: Lesson) -> str:
    """Such as “r: 7 of 9”: of the words with that sound that could be judged, how many are flagged for it."""
    return " · ".join(f"{sound}: {n.flagged} of {n.judged}" for sound, n in lesson.tally.items() if n.flagged)


def summary(lesson: Lesson) -> str:
    words, sounds = f"{lesson.counts['different']} of {len(lesson.words)} words are flagged.", by_sound(lesson)
    return f"{words} By sound: {sounds}" if sounds else words


def model_name(name: str) -> str:
    return f"{name} (built-in model)" if "model" not in name.lower() else f"{name} (built in)"


def reference_names(lesson: Lesson, *, named: bool = True) -> list[str]:
    """One for each row of the curves."""
    if lesson.comparison.models:
        return [model_name(name) for name in lesson.comparison.models]
    labels = {i: r.speaker.label(named=named) if r else "a removed reference" for i, r in enumerate(lesson.references)}
    return list(distinct(labels).values())


def durations(judgement: Judgement) -> str:
    natives = f"; natives take {judgement.native_duration:.2f} s" if judgement.native_duration else ""
    return f"It lasts {judgement.word.duration:.2f} s{natives}." if judgement.word.said else ""


def advice(judgement: Judgement) -> str:
    return (
        judgement.advice.sentence
        if judgement.advice
        else f"Listen to the native speaker’s “{judgement.word.text}”, and copy it."
    )


def moment(judgement: Judgement) -> float:
    """The time at which a word is best shown."""
    return judgement.advice.time if judgement.advice else (judgement.word.start + judgement.word.end) / 2
