"""A lesson as HTML in the current language, for the student's page and the printed report alike."""

from collections.abc import Iterable, Sequence
from datetime import date
from html import escape
from itertools import groupby

from babel.dates import format_date, format_skeleton

from tongue.feedback.cues import Cue
from tongue.feedback.diagnosis import ADDED
from tongue.feedback.results import Verdict
from tongue.feedback.translation import N_, _, current_language, ngettext
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.preferences import shows_ipa
from tongue.store.speakers import Speaker
from tongue.store.tally import Tally
from tongue.ui.shared.explaining import Shown
from tongue.ui.shared.lesson_cues import worst_phone
from tongue.ui.shared.mouth import mouth
from tongue.ui.shared.sound_names import sound_name
from tongue.ui.student.focus import Attempt, Focus, to_work_on

SIMULATED = N_("This is simulated data from the demo class, not a recording of a real person.")
VERDICTS: dict[Verdict, str] = {
    "ok": N_("fine"),
    "different": N_("to work on"),
    "unclear": N_("not judged"),
    "missing": N_("not heard"),
}


def paragraphs(texts: Iterable[str], style: str = "") -> str:
    return "".join(f'<p class="tongue {style}">{escape(text)}</p>' for text in texts if text)


def heading(words: str, level: int = 2) -> str:
    return f'<h{level} class="tongue">{escape(words)}</h{level}>'


def name(speaker: Speaker, called: str = "") -> str:
    """Their name, or what they are `called` here, marked if they are simulated."""
    return _("{name} (simulated)", name=called or speaker.name) if speaker.simulated else called or speaker.name


def long_date(day: date) -> str:
    return format_date(day, "long", locale=current_language())


def short_date(day: date) -> str:
    return format_skeleton("MMMd", day, locale=current_language())


def summary(lesson: Lesson) -> str:
    counts = lesson.counts
    if not lesson.words:
        return paragraphs([_("No words were checked in this recording.")])
    if not counts["ok"] and not counts["different"]:
        return paragraphs([_("This recording was not clear enough to judge.")])
    sentences = [] if counts["different"] else [_("No mistakes were found in the words that could be judged.")]
    totals = "".join(
        f'<span class="total {verdict}" data-verdict="{verdict}"><b>{counts[verdict]}</b> {escape(_(meaning))}</span>'
        for verdict, meaning in VERDICTS.items()
        if counts[verdict]
    )
    return f'<div class="totals">{escape(_("Your words:"))} {totals}</div>{paragraphs(sentences)}'


def teachers_words(lesson: Lesson) -> str:
    """The teacher's comments, and their own cues for words that are flagged; empty if there are none."""
    notes = [lesson.learner.comment]
    for position, review in sorted(lesson.reviews.items()):
        word, written = lesson.words[position].text, (review.comment, lesson.own_cue(position))
        notes += [_("“{word}”: {comment}", word=word, comment=note) for note in written if note]
    return heading(_("From your teacher")) + paragraphs(notes, "comment") if any(notes) else ""


def count(lesson: Lesson, sound: str, name: str = "") -> str:
    """How many of the words with a sound are flagged in it."""
    tally = _added_vowels(lesson) if sound == ADDED else lesson.tally.get(sound)
    if tally is None:
        return paragraphs([_("This text has no word with this sound.")], "quiet")
    sentences = [f"{name}:"] if name else []
    if tally.judged:
        message = ngettext(
            "{flagged} of {count} word to work on.",
            "{flagged} of {count} words to work on.",
            tally.judged,
            flagged=tally.flagged,
        )
        sentences.append(message)
    if tally.unjudged:
        sentences.append(ngettext("{count} word was not judged.", "{count} words were not judged.", tally.unjudged))
    figures = f'data-sound="{escape(sound)}" data-flagged="{tally.flagged}" data-judged="{tally.judged}"'
    return f'<p class="tongue quiet" {figures}>{escape(" ".join(sentences))}</p>'


def _added_vowels(lesson: Lesson) -> Tally:
    sayings = lesson.sayings(ADDED)
    flagged = {saying.position for saying in sayings if saying.flagged}
    return Tally(len(flagged), len({saying.position for saying in sayings} - flagged))


def focus(lesson: Lesson, number: int, chosen: Focus, shown: Shown | None = None) -> str:
    """One thing to work on: its name, how often it went wrong, its cue, and what the scan shows of it."""
    return focus_title(lesson, number, chosen) + focus_advice(lesson, chosen, shown)


def focus_title(lesson: Lesson, number: int, chosen: Focus) -> str:
    title = f'<h3 class="tongue focus"><span>{number}</span>{escape(chosen.name)}</h3>'
    return title + (count(lesson, chosen.sound) if chosen.sound else "")


def focus_advice(lesson: Lesson, chosen: Focus, shown: Shown | None) -> str:
    pooled = shown is not None and shown.corrects  # then that stands in for the correction of one word
    scan = paragraphs([shown.sentence], "measured") + shown.html if shown else ""
    return cue(chosen.cue, lesson, None if pooled else chosen.worst) + scan


def later(store: Store, lesson: Lesson, chosen: Sequence[Focus]) -> str:
    """The counts of the habits that have no card; empty if there are none."""
    shown, with_ipa = {focus.sound for focus in chosen}, shows_ipa(store)
    sounds = (sound for sound in to_work_on(store, lesson) if sound not in shown)
    return "".join(count(lesson, sound, sound_name(sound, with_ipa=with_ipa)) for sound in sounds)


def cue(advice: Cue, lesson: Lesson, attempt: Attempt | None) -> str:
    """The cue beside its sketch. What was measured in the attempt is added if it is confident and agrees."""
    measured = lesson.comparison.words[attempt.position].advice if attempt and attempt.flagged else None
    departure = measured.departure if measured and attempt and measured.sound == attempt.sound else None
    correction = advice.measured(departure)
    words = [
        paragraphs([advice.heard], "heard"),
        paragraphs([advice.how], "comment" if advice.edited else "how"),
        paragraphs([advice.tip]),
        paragraphs([_("From your scan: {correction}", correction=correction)], "measured") if correction else "",
        paragraphs([advice.practice], "pair"),
    ]
    sketch = mouth(advice.topic, (departure.part, departure.direction) if departure and correction else None)
    return f'<div class="cue"><div>{"".join(words)}</div>{sketch}</div>'


def passage(lesson: Lesson, tag: str = "span") -> str:
    """The text, marked by verdict, and the key to the marks."""

    def word(position: int) -> str:
        verdict, said = lesson.verdict(position), escape(lesson.words[position].text)
        title = escape(_(VERDICTS[verdict]))
        return f'<{tag} class="word {verdict}" data-position="{position}" title="{title}">{said}</{tag}>'

    by_sentence = groupby(range(len(lesson.words)), lambda position: lesson.words[position].sentence)
    sentences = " / ".join(" ".join(map(word, positions)) for _sentence, positions in by_sentence)
    key = "".join(f'<span class="word {verdict}">{escape(_(meaning))}</span>' for verdict, meaning in VERDICTS.items())
    return f'<div class="passage" translate="no">{sentences}</div><div class="key">{key}</div>'


def attempt_title(lesson: Lesson, attempt: Attempt, *, best: bool) -> str:
    """The word, with the letters that spell its sound marked."""
    kind = _("Your best") if best else _("To work on")
    word, judged = lesson.words[attempt.position].text, worst_phone(lesson, attempt.position, attempt.sound)
    start, end = judged.phone.letters if judged else (0, 0)
    spelled = f"{escape(word[:start])}<u>{escape(word[start:end])}</u>{escape(word[end:])}"
    return f'<p class="tongue attempt">{escape(kind)} <b translate="no">{spelled}</b></p>'


def moment(lesson: Lesson, attempt: Attempt) -> float:
    """The time at which the attempt's sound shows best."""
    judgement, judged = lesson.comparison.words[attempt.position], worst_phone(lesson, attempt.position, attempt.sound)
    span = judged.phone if judged and judged.phone.end > judged.phone.start else judgement.word
    if judgement.advice and span.start <= judgement.advice.time <= span.end:
        return judgement.advice.time
    return (span.start + span.end) / 2
