"""Students by sounds, as a table whose headings stay in view."""

from collections.abc import Mapping, Sequence
from html import escape

from tongue.feedback.diagnosis import ADDED, Diagnosis
from tongue.store.diagnoses import Diagnoses
from tongue.store.recordings import Stored
from tongue.store.tally import Tally
from tongue.ui.home.links import review_link
from tongue.ui.shared.sound_names import sound_name

_SHADES = 5

Row = tuple[Stored, Diagnoses, Mapping[str, Tally]]


def shade(diagnosis: Diagnosis) -> int:
    """From 1 to `_SHADES`, by the least rate that the evidence allows. So few words cannot make a dark cell."""
    return min(_SHADES, 2 + int(_SHADES * diagnosis.low)) if diagnosis.habit else 1


def heat_map(rows: Sequence[Row]) -> str | None:
    """HTML with every sound that is anyone's flag or target, the class's habits first. None if there is none."""
    importance: dict[str, float] = {}
    for stored, diagnoses, tallies in rows:
        for sound in (*stored.targets, *(sound for sound, tally in tallies.items() if tally.flagged)):
            importance.setdefault(sound, 0)
        for sound, diagnosis in diagnoses.items():
            if diagnosis.habit and sound != ADDED:  # an added vowel is flagged in the consonant before it
                importance[sound] = importance.get(sound, 0) + diagnosis.importance
    sounds = sorted(importance, key=lambda sound: (-importance[sound], sound))
    if not sounds:
        return None
    headings = "".join(
        f'<th scope="col"><b>{escape(sound)}</b><small>{escape(sound_name(sound))}</small></th>' for sound in sounds
    )
    body = "".join(_row(*row, sounds) for row in rows)
    table = f"<table><thead><tr><td></td>{headings}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="heat-map" tabindex="0" role="region" aria-label="Students by sounds">{table}</div>'


def _row(stored: Stored, diagnoses: Diagnoses, tallies: Mapping[str, Tally], sounds: Sequence[str]) -> str:
    def cell(sound: str) -> str:
        tally, star = tallies.get(sound), " ★" if sound in stored.targets else ""
        if not (tally and tally.judged):
            return f'<td title="No word with this sound was judged">–{star}</td>'
        darkness = shade(diagnoses[sound]) if tally.flagged and sound in diagnoses else 0
        count = review_link(stored.id, f"{tally.flagged} of {tally.judged}{star}", sound)
        return f'<td class="shade-{darkness}" data-sound="{escape(sound)}">{count}</td>'

    student = review_link(stored.id, escape(stored.speaker.label()))
    return f'<tr><th scope="row" title="{stored.recorded_on}">{student}</th>{"".join(map(cell, sounds))}</tr>'
