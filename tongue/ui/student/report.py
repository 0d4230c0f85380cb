"""Pages for printing: a lesson's report and the students' sign-in cards. Each is one HTML file that needs no other."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

import cv2
import numpy as np

from tongue.core.notes import public
from tongue.feedback.cues import CREDIT
from tongue.feedback.translation import _, current_language, in_language
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.speakers import Speaker
from tongue.ui.shared.clips import audio_of, still
from tongue.ui.shared.explaining import Explainer
from tongue.ui.shared.matching import Matcher, Part
from tongue.ui.shared.parts import audio_figure, data_url, web_file
from tongue.ui.student import listening, markup
from tongue.ui.student.focus import Focus, foci
from tongue.ui.student.markup import heading, paragraphs

_INSTANT = 0.03
"""Seconds on each side of a moment, within which the speakers are matched."""


def lesson_report(store: Store, lesson: Lesson, language: str = "") -> str:
    """In the student's own language, unless another is given."""
    learner, matcher = lesson.learner, Matcher(store, lesson)
    with in_language(language or learner.speaker.language):
        chosen, notes = foci(store, lesson), map(str, public(lesson.comparison.remarks))
        later = markup.later(store, lesson, chosen)
        body = [
            paragraphs([f"{markup.long_date(learner.recorded_on)} · {learner.title}"]),
            paragraphs([_(markup.SIMULATED)], "notice") if learner.speaker.simulated else "",
            markup.summary(lesson),
            markup.teachers_words(lesson),
            heading(_("What to work on")) if chosen else "",
            *(_focus(store, matcher, number, focus) for number, focus in enumerate(chosen, 1)),
            f"<section>{heading(_('For later'))}{later}</section>" if later else "",
            f"<section>{heading(_('Your whole reading'))}{markup.passage(lesson)}</section>" if lesson.words else "",
            paragraphs([_(CREDIT)], "quiet") if chosen else "",
            f'<footer lang="en">{paragraphs([_method(lesson), *notes], "quiet")}</footer>',
        ]
        return _document(markup.name(learner.speaker), body)


def sign_in_cards(students: Sequence[Speaker], address: str) -> str:
    """Each in its student's language."""

    def card(student: Speaker) -> str:
        with in_language(student.language):
            link = f"{address}/student?code={student.access_code}"
            code = _("Or sign in with your code: {code}", code=student.access_code)
            content = (
                qr_code(link) + heading(markup.name(student)) + paragraphs([_("Your link: {link}", link=link), code])
            )
            return f'<div class="card" lang="{current_language()}">{content}</div>'

    return _document("Personal links to Tongue", map(card, students))


def qr_code(link: str) -> str:
    """An HTML image, with the white border that scanners need."""
    modules = np.pad(cv2.QRCodeEncoder.create().encode(link), 2, constant_values=255)
    picture = cv2.imencode(".png", modules.repeat(4, axis=0).repeat(4, axis=1))[1].tobytes()
    return f'<img alt="QR code" src="{data_url(picture, "image/png")}">'


def _focus(store: Store, matcher: Matcher, number: int, focus: Focus) -> str:
    lesson = matcher.lesson
    html = markup.focus(lesson, number, focus, Explainer(store, lesson).of(focus.cue.topic))
    if focus.worst:
        pictures = _stills(store, matcher, markup.moment(lesson, focus.worst), listening.label, natives=1)
        html += f'{markup.attempt_title(lesson, focus.worst, best=False)}<div class="stills">{pictures}</div>'
        if matcher.reading.has_contours:
            html += paragraphs([_("A dashed line is the target. The tip of the tongue is on the right.")], "quiet")
        html += _clips(store, matcher, focus.worst.position, natives=1)
    if focus.best:
        html += markup.attempt_title(lesson, focus.best, best=True) + _clips(
            store, matcher, focus.best.position, natives=0
        )
    return f"<section>{html}</section>"


def _clips(store: Store, matcher: Matcher, position: int, natives: int) -> str:
    """A word as the student said it, and as the speakers beside them do. They are left out in print."""
    word = matcher.lesson.words[position]
    parts = listening.beside(matcher.parts(word.start, word.end, natives), [word])
    heard = [(listening.label(part), samples) for part in parts if (samples := audio_of(store, part)) is not None]
    figures = (audio_figure(wav_bytes(samples, AUDIO_RATE), f"{label}: {word.text}") for label, samples in heard)
    return f'<div class="clips">{"".join(figures)}</div>'


def _stills(store: Store, matcher: Matcher, time: float, label: Callable[[Part], str], natives: int) -> str:
    parts = matcher.parts(time - _INSTANT, time + _INSTANT, natives)
    figures = []
    for part in (
        part for part in parts if part.reading.has_contours and (parts[0].reading.has_contours or not part.is_model)
    ):
        caption, source = escape(label(part)), still(store, part, part.time_of(time, parts[0]))
        figures.append(f'<figure><img alt="{caption}" src="{source}"><figcaption>{caption}</figcaption></figure>')
    return "".join(figures)


def _method(lesson: Lesson) -> str:
    """For the teacher's records."""
    if not lesson.learner.has_contours:
        return "For the teacher: this recording is audio alone."
    result, tracked = lesson.comparison, f"For the teacher: tracked by {lesson.learner.tracker}"
    if not len(result.curves.times):
        return f"{tracked}."
    against = "the built-in model" if result.models else f"native recordings ({len(lesson.references)})"
    return f"{tracked}; compared with {against}, by {result.method.features} and the {result.method.stream} stream."


def _document(title: str, body: Iterable[str]) -> str:
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{web_file('style.css')}{web_file('student.css')}</style>"
    )
    content = f'<body class="report">{heading(title, 1)}{"".join(body)}</body>'
    return f'<!doctype html><html lang="{current_language()}"><head>{head}</head>{content}</html>'
