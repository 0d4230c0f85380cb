"""A student's progress: each sound in each lesson, as HTML in the current language."""

from html import escape

from tongue.feedback.diagnosis import ADDED, Change
from tongue.feedback.drills import CONTRASTS
from tongue.feedback.results import Verdict
from tongue.feedback.translation import N_, _
from tongue.store.attempts import practice_days
from tongue.store.database import Store
from tongue.store.diagnoses import Progress, diagnosed, habits, pooled_with, progress_of
from tongue.store.listening import listening_days
from tongue.store.preferences import shows_ipa
from tongue.store.reports import released_evidence, released_lessons, student_tallies
from tongue.store.tally import Tally
from tongue.ui.shared.sound_names import sound_name
from tongue.ui.student.focus import MOST
from tongue.ui.student.markup import VERDICTS, heading, paragraphs, short_date

_CHANGES: dict[Change, str] = {
    "better": N_("Better than on {date}."),
    "worse": N_("Worse than on {date}."),
    "unknown": N_("No clear change since {date}, or too few words to tell."),
}
_PRACTICE_DAYS = 10
"""How many of the latest are shown for each sound."""


class History:
    """A student's released lessons that have verdicts, the oldest first, and their practice."""

    def __init__(self, store: Store, student: int) -> None:
        released = released_lessons(store, student)
        self.evidence, self.tallies = released_evidence(store, released), student_tallies(store, student)
        self.lessons = [stored for stored in released if self.tallies[stored.id]]
        self.practice, self._with_ipa = practice_days(store, student), shows_ipa(store)
        self.listening = listening_days(store, student)
        self.foremost = self._foremost(store)

    def _foremost(self, store: Store) -> list[str]:
        """Every target, the habits on the latest lesson's cards, and the earlier habits that have changed."""
        targets = [sound for stored in reversed(self.lessons) for sound in stored.targets]
        pools = [(stored, *pooled_with(store, stored)) for stored in self.lessons]
        *earlier, latest = [habits(diagnosed(*(self.evidence[one.id] for one in pool))) for pool in pools] or [[]]
        former = dict.fromkeys(sound for own in earlier for sound in own[:MOST])
        changed = [sound for sound in former if (found := self.progress(sound)) and found.change != "unknown"]
        cards = list(dict.fromkeys([*(self.lessons[-1].targets if self.lessons else ()), *latest]))[:MOST]
        return list(dict.fromkeys([*cards, *targets, *changed]))

    def others(self) -> list[str]:
        """The other sounds that were practised or ever flagged, and those of the usual contrasts."""
        tallies = [self.tallies[stored.id] for stored in reversed(self.lessons)]
        flagged = (sound for tally in tallies for sound in tally if tally[sound].flagged)
        contrasted = (s for sounds in CONTRASTS.values() for s in sounds if any(s in tally for tally in tallies))
        sounds = dict.fromkeys([*(day.sound for day in (*self.practice, *self.listening)), *flagged, *contrasted])
        return [sound for sound in sounds if sound not in self.foremost]

    def name(self, sound: str) -> str:
        return sound_name(sound, with_ipa=self._with_ipa)

    def progress(self, sound: str) -> Progress | None:
        return progress_of(sound, self.lessons, self.evidence) if self.lessons else None

    def tally(self, lesson: int, sound: str) -> Tally:
        if sound != ADDED:
            return self.tallies[lesson].get(sound, Tally())
        flags = [token.margin > 0 for token in self.evidence[lesson].of_sound(ADDED)]
        return Tally(flags.count(True), flags.count(False))


def progress(history: History) -> str:
    """The sounds that are being worked on; then, folded, the others."""
    others = history.others()
    if not history.foremost and not others:
        return ""
    key = "".join(
        f'<span><i class="{verdict}"></i>{escape(_(VERDICTS[verdict]))}</span>'
        for verdict in ("ok", "different", "unclear")
    )
    html = heading(_("Your progress"))
    html += paragraphs(
        [_("Each bar is one lesson. 7/9 means that 7 of the 9 words that were judged were fine.")], "quiet"
    )
    html += f'<div class="key">{key}</div>' + "".join(_row(history, sound) for sound in history.foremost)
    if others:
        rows = "".join(_row(history, sound) for sound in others)
        folded = f"<details><summary>{escape(_('Your other sounds'))}</summary>{rows}</details>"
        html += folded if history.lessons else rows
    return f'<section class="progress">{html}</section>'


def _row(history: History, sound: str) -> str:
    bars = "".join(_bar(short_date(one.recorded_on), history.tally(one.id, sound)) for one in history.lessons)
    title = escape(history.name(sound))
    if found := history.progress(sound):
        sentence = escape(_(_CHANGES[found.change], date=short_date(found.then.recorded_on)))
        title += f'<span class="change" data-change="{found.change}">{sentence}</span>'
    html = f'<div class="row" data-progress="{escape(sound)}"><b>{title}</b><ol>{bars}</ol></div>'
    for kind, title, counts in (
        ("practice", _("Practice tries, by day"), history.practice),
        ("listening", _("Words heard right, by day"), history.listening),
    ):
        if days := [day for day in counts if day.sound == sound][-_PRACTICE_DAYS:]:
            bars = "".join(_bar(short_date(day.day), Tally(day.different, day.ok, day.unclear)) for day in days)
            html += (
                f'<div class="row practice" data-{kind}="{escape(sound)}"><b>{escape(title)}</b><ol>{bars}</ol></div>'
            )
    return html


def _bar(caption: str, tally: Tally) -> str:
    shares: dict[Verdict, int] = {"unclear": tally.unjudged, "different": tally.flagged, "ok": tally.fine}
    pieces = "".join(f'<i class="{verdict}" style="flex:{words}"></i>' for verdict, words in shares.items() if words)
    meaning = ", ".join(f"{_(VERDICTS[verdict])}: {words}" for verdict, words in reversed(shares.items()) if words)
    figure = f"{tally.fine}/{tally.judged}" if tally.judged else "?" if tally.unjudged else "–"
    title = escape(meaning or _("This text has no word with this sound."))
    bar = f'<span class="bar" role="img" title="{title}" aria-label="{title}">{pieces}</span>'
    return f"<li><b>{figure}</b>{bar}<small>{escape(caption)}</small></li>"
