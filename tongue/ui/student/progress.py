"""A student's progress: each sound in each lesson, as HTML in the current language."""

from collections.abc import Mapping, Sequence
from html import escape

from tongue.feedback.cues import topic_name
from tongue.feedback.drills import CONTRASTS
from tongue.feedback.results import Verdict
from tongue.feedback.translation import _
from tongue.store.attempts import PracticeDay, practice_days
from tongue.store.database import Store
from tongue.store.recordings import recordings
from tongue.store.reports import student_tallies
from tongue.store.tally import Tally, by_importance
from tongue.ui.student.markup import VERDICTS, heading, paragraphs, short_date

Column = tuple[str, Mapping[str, Tally]]
"""A caption, and the tally by sound."""

_PRACTICE_DAYS = 10
"""How many of the latest are shown for each sound."""


def progress(store: Store, student: int) -> str:
    """The sounds that were ever flagged, set as targets or practised; then, folded, the usual contrasts' others."""
    known, tallies = recordings(store), student_tallies(store, student)
    columns = [(short_date(known[number].recorded_on), tally) for number, tally in tallies.items()]
    latest_first = [(known[number].targets, by_importance(tallies[number])) for number in reversed(tallies)]
    worked_on = dict.fromkeys(
        sound for targets, tally in latest_first for sound in (*targets, *(s for s in tally if tally[s].flagged))
    )
    practice = practice_days(store, student)
    worked_on |= dict.fromkeys(day.sound for day in practice)
    contrasted = dict.fromkeys(sound for sounds in CONTRASTS.values() for sound in sounds)
    others = [s for s in contrasted if s not in worked_on and any(s in tally for tally in tallies.values())]
    if not worked_on and not others:
        return ""
    key = "".join(
        f'<span><i class="{verdict}"></i>{escape(_(VERDICTS[verdict]))}</span>'
        for verdict in ("ok", "different", "unclear")
    )
    html = heading(_("Your progress"))
    html += paragraphs(
        [_("Each bar is one lesson. 7/9 means that 7 of the 9 words that were judged were fine.")], "quiet"
    )
    html += f'<div class="key">{key}</div>' + "".join(_row(sound, columns, practice) for sound in worked_on)
    if others:
        rows = "".join(_row(sound, columns, practice) for sound in others)
        opened = "" if worked_on else " open"
        html += f"<details{opened}><summary>{escape(_('Your other sounds'))}</summary>{rows}</details>"
    return f'<section class="progress">{html}</section>'


def _row(sound: str, columns: Sequence[Column], practice: Sequence[PracticeDay]) -> str:
    bars = "".join(_bar(caption, tally.get(sound, Tally())) for caption, tally in columns)
    html = f'<div class="row" data-progress="{escape(sound)}"><b>{escape(topic_name(sound))}</b><ol>{bars}</ol></div>'
    days = [day for day in practice if day.sound == sound][-_PRACTICE_DAYS:]
    if days:
        bars = "".join(_bar(short_date(day.day), Tally(day.different, day.ok, day.unclear)) for day in days)
        title = escape(_("Practice tries, by day"))
        html += f'<div class="row practice" data-practice="{escape(sound)}"><b>{title}</b><ol>{bars}</ol></div>'
    return html


def _bar(caption: str, tally: Tally) -> str:
    shares: dict[Verdict, int] = {"unclear": tally.unjudged, "different": tally.flagged, "ok": tally.fine}
    pieces = "".join(f'<i class="{verdict}" style="flex:{words}"></i>' for verdict, words in shares.items() if words)
    meaning = ", ".join(f"{_(VERDICTS[verdict])}: {words}" for verdict, words in reversed(shares.items()) if words)
    figure = f"{tally.fine}/{tally.judged}" if tally.judged else "?" if tally.unjudged else "–"
    title = escape(meaning or _("This text has no word with this sound."))
    bar = f'<span class="bar" role="img" title="{title}" aria-label="{title}">{pieces}</span>'
    return f"<li><b>{figure}</b>{bar}<small>{escape(caption)}</small></li>"
