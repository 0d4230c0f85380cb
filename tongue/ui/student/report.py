"""Pages for printing: a lesson's report and the students' sign-in cards. Each is one HTML file that needs no other."""

from collections.abc import Iterable, Sequence
from html import escape

from tongue.store.comparisons import Lesson
from tongue.store.database import Store
from tongue.store.speakers import Speaker
from tongue.ui.shared import wording
from tongue.ui.shared.clips import still
from tongue.ui.shared.matching import parts_of
from tongue.ui.shared.mouth import mouth
from tongue.ui.shared.parts import web_file


def lesson_report(store: Store, lesson: Lesson) -> str:
    result = lesson.comparison
    commented = [i for i, review in sorted(lesson.reviews.items()) if review.comment and i not in lesson.to_practise]
    method = (
        f"{len(lesson.references)} native recordings; {result.method.features} features, {result.method.stream} stream"
    )
    body = [
        _paragraphs([wording.SIMULATED] * lesson.learner.speaker.simulated, "notice"),
        _paragraphs([wording.summary(lesson)], "advice"),
        wording.passage(lesson),
        *(_word(store, lesson, position) for position in (*lesson.to_practise, *commented)),
        _paragraphs(
            [wording.LIMITS, *result.notes, f"Compared with {method}; tracker: {lesson.learner.tracker}."], "quiet"
        ),
    ]
    return _document(lesson.learner.label(), body)


def sign_in_cards(students: Sequence[Speaker], address: str) -> str:
    cards = (
        f'<div class="card"><h2>{escape(student.label())}</h2>'
        + _paragraphs(
            [
                f"Your link: {address.rstrip('/')}/student?code={student.access_code}",
                f"Or sign in with your code: {student.access_code}",
            ]
        )
        + "</div>"
        for student in students
    )
    return _document("Personal links to Tongue", cards)


def frames(
    store: Store, lesson: Lesson, time: float, labels: dict[int, str], natives: int = 1, beside: str = ""
) -> str:
    """The learner's frame at a time, and the natives' matching frames."""
    parts = parts_of(lesson, time - 0.03, time + 0.03, natives)
    figures = []
    for part in (part for part in parts if part.reading.has_contours):
        source = still(store, part, part.time_of(time, parts[0]))
        label = escape(labels.get(part.stored.id, "Native speaker") if part.stored else part.reading.name)
        figures.append(
            f'<figure><img alt="The tongue of {label}" src="{source}"><figcaption>{label}</figcaption></figure>'
        )
    return f'<div class="screens">{"".join(figures)}{f"<figure>{beside}</figure>" * bool(beside)}</div>'


def _word(store: Store, lesson: Lesson, position: int) -> str:
    judgement, flagged = lesson.comparison.words[position], lesson.verdict(position) == "different"
    html = f"<h2>{escape(judgement.word.text)}</h2>" + _paragraphs([lesson.review(position).comment], "comment")
    if flagged and judgement.word.said:
        html += _paragraphs([wording.advice(judgement)], "advice") + _paragraphs(
            [wording.durations(judgement)], "quiet"
        )
        drawing = mouth(judgement.advice.sound) if judgement.advice else ""
        html += frames(store, lesson, wording.moment(judgement), {lesson.learner.id: "Learner"}, beside=drawing)
    return f"<section>{html}</section>"


def _paragraphs(texts: Iterable[str], style: str = "") -> str:
    return "".join(f'<p class="tongue {style}">{escape(text)}</p>' for text in texts if text)


def _document(title: str, body: Iterable[str]) -> str:
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{web_file("style.css")}</style>'
    content = f"<h1>{escape(title)}</h1>{''.join(body)}"
    return f'<!doctype html><html lang="en"><head>{head}</head><body class="report">{content}</body></html>'
