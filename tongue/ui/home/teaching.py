"""What to teach a class first: each sound that is someone's habit, and whose. As HTML, and as one page to print."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from html import escape

from tongue.core.signals import LEFT_OUT
from tongue.feedback.diagnosis import ADDED, Diagnosis
from tongue.speech.phones import ipa
from tongue.store.diagnoses import Diagnoses, habits
from tongue.store.recordings import Stored
from tongue.ui.home.links import review_link
from tongue.ui.shared.parts import web_file
from tongue.ui.shared.sound_names import sound_name

Students = Sequence[tuple[Stored, Diagnoses]]
"""Each one's latest lesson."""

_FIRST_FEW, _NAMES_IN_SIGHT = 5, 12
_PRINTED_SOUNDS, _PRINTED_NAMES = 8, 12
"""What fits on one page. The report counts the rest."""


@dataclass(frozen=True)
class SharedHabit:
    sound: str
    students: list[tuple[Stored, Diagnosis]]
    """The one who has it most first."""

    @property
    def substitutes(self) -> str:
        heard = Counter(one.heard for _, one in self.students if one.heard and self.sound != ADDED)
        named = {symbol: "left out" if symbol == LEFT_OUT else f"like {sound_name(ipa(symbol))}" for symbol in heard}
        return "; ".join(f"{named[symbol]} ({count})" for symbol, count in heard.most_common())


def shared_habits(students: Students) -> list[SharedHabit]:
    """The one that costs the class most in being understood comes first."""
    having = defaultdict(list)
    for stored, diagnoses in students:
        for sound in habits(diagnoses):
            having[sound].append((stored, diagnoses[sound]))
    found = [SharedHabit(sound, sorted(own, key=lambda one: -one[1].rate)) for sound, own in having.items()]
    return sorted(found, key=lambda habit: -sum(diagnosis.importance for _, diagnosis in habit.students))


def teaching_list(students: Students) -> str:
    def names(habit: SharedHabit) -> str:
        sound = None if habit.sound == ADDED else habit.sound
        links = [review_link(stored.id, escape(stored.speaker.label()), sound) for stored, _ in habit.students]
        rest = links[_NAMES_IN_SIGHT:]
        return ", ".join(links[:_NAMES_IN_SIGHT]) + (_folded(f"{len(rest)} more", ", ".join(rest)) if rest else "")

    found = shared_habits(students)
    if not found:
        return '<p class="tongue quiet">No student’s latest lesson shows a habit.</p>'
    first, rest = found[:_FIRST_FEW], found[_FIRST_FEW:]
    more = _folded(f"Other habits: {len(rest)}", _list(rest, len(students), names)) if rest else ""
    return _list(first, len(students), names) + more


def class_report(title: str, students: Students, tries: Mapping[int, int]) -> str:
    """One page that needs no other file. `tries` is each speaker's number of practice tries."""

    def names(habit: SharedHabit) -> str:
        shown, rest = habit.students[:_PRINTED_NAMES], habit.students[_PRINTED_NAMES:]
        return escape(
            ", ".join(stored.speaker.label() for stored, _ in shown) + (f" and {len(rest)} more" if rest else "")
        )

    found, days = shared_habits(students), sorted(stored.recorded_on for stored, _ in students)
    practised = [tries[stored.speaker.id] for stored, _ in students if stored.speaker.id in tries]
    others = ", ".join(f"{sound_name(habit.sound)} ({len(habit.students)})" for habit in found[_PRINTED_SOUNDS:])
    facts = [
        f"Printed on {date.today()}, from each student’s latest lesson ({days[0]} to {days[-1]}).",
        f"Students: {len(students)}. With no clear habit: {sum(not habits(own) for _, own in students)}. "
        f"Lessons that await review: {sum(not stored.released for stored, _ in students)}.",
        f"Students who have practised: {len(practised)}. Their tries: {sum(practised)}.",
    ]
    body = (
        f'<h1 class="tongue">{escape(title)}</h1>{_paragraphs(facts)}<h2 class="tongue">What to teach first</h2>'
        + (_list(found[:_PRINTED_SOUNDS], len(students), names) if found else _paragraphs(["No habit was found."]))
        + (_paragraphs([f"Other habits, with how many students have each: {others}."]) if others else "")
    )
    head = f'<meta charset="utf-8"><title>{escape(title)}</title>'
    style = f"<style>{web_file('style.css')}{web_file('home/home.css')}</style>"
    return f'<!doctype html><html lang="en"><head>{head}{style}</head><body class="report class">{body}</body></html>'


def _list(found: Sequence[SharedHabit], total: int, names: Callable[[SharedHabit], str]) -> str:
    def item(habit: SharedHabit) -> str:
        count = len(habit.students)
        sound = f"<b>{escape(sound_name(habit.sound, with_ipa=True))}</b><small>{escape(habit.substitutes)}</small>"
        share = f'<b>{count} of {total}</b> students<i style="width:{count / total:.0%}"></i>'
        return (
            f'<li data-habit="{escape(habit.sound)}"><div>{sound}</div><div>{share}</div><div>{names(habit)}</div></li>'
        )

    return f'<ul class="to-teach">{"".join(map(item, found))}</ul>'


def _folded(summary: str, html: str) -> str:
    return f"<details><summary>{summary}</summary>{html}</details>"


def _paragraphs(texts: Sequence[str]) -> str:
    return "".join(f'<p class="tongue">{escape(text)}</p>' for text in texts)
