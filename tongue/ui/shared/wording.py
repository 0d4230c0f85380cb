"""A lesson in words and HTML, for the review page, the student's page and the report."""

from collections import Counter
from html import escape
from itertools import groupby

from tongue.feedback.results import Judgement
from tongue.store.comparisons import Lesson

VERDICTS = {"ok": "no tongue difference seen", "different": "different", "unclear": "unclear", "missing": "not said"}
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
    """Such as “r: 7 of 9”: of the words with that sound that could be judged, how many differ in it."""
    judged, flagged = Counter[str](), Counter[str]()
    for position, judgement in enumerate(lesson.comparison.words):
        differs = lesson.verdict(position) == "different"
        if differs or judgement.verdict in ("ok", "different"):
            judged.update({phone.sound for phone in judgement.phones if phone.verdict != "unclear"})
            flagged.update({phone.sound for phone in judgement.phones if phone.flagged and differs})
    return " · ".join(f"{sound}: {count} of {judged[sound]}" for sound, count in flagged.most_common())


def summary(lesson: Lesson) -> str:
    sounds = by_sound(lesson)
    return f"{len(lesson.to_practise)} of {len(lesson.comparison.words)} words differ." + f" By sound: {sounds}" * bool(
        sounds
    )


def durations(judgement: Judgement) -> str:
    natives = f", and {judgement.native_duration:.2f} s in the natives’ readings" if judgement.native_duration else ""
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
