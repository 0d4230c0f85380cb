"""Students by sounds, as a table whose headings stay in view."""

from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape

from tongue.feedback.cues import topic_name
from tongue.store.recordings import Stored
from tongue.store.tally import Tally
from tongue.ui.home.links import review_link

_MOST_SOUNDS = 14
_SHADES = 5

Row = tuple[Stored, Mapping[str, Tally]]


def shade(tally: Tally) -> int:
    """From 0, for no flag, to `_SHADES`. Few words cannot make a dark cell."""
    return min(_SHADES, 1 + int(_SHADES * tally.importance / tally.flagged / 0.9)) if tally.flagged else 0


def heat_map(rows: Sequence[Row]) -> str | None:
    """HTML, with the sounds that trouble the class most first. None if no sound is flagged."""
    importance = Counter[str]()
    for _, tallies in rows:
        importance.update({sound: tally.importance for sound, tally in tallies.items() if tally.flagged})
    sounds = [sound for sound, _ in importance.most_common(_MOST_SOUNDS)]
    if not sounds:
        return None
    headings = "".join(
        f'<th scope="col"><b>{escape(sound)}</b><small>{escape(topic_name(sound))}</small></th>' for sound in sounds
    )
    body = "".join(_row(stored, tallies, sounds) for stored, tallies in rows)
    table = f"<table><thead><tr><td></td>{headings}</tr></thead><tbody>{body}</tbody></table>"
    return f'<div class="heat-map" tabindex="0" role="region" aria-label="Students by sounds">{table}</div>'


def _row(stored: Stored, tallies: Mapping[str, Tally], sounds: Sequence[str]) -> str:
    def cell(sound: str) -> str:
        tally = tallies.get(sound)
        if not (tally and tally.judged):
            return '<td title="No word with this sound was judged">–</td>'
        count = f"{tally.flagged} of {tally.judged}" + (" ★" if sound in stored.targets else "")
        return (
            f'<td class="shade-{shade(tally)}" data-sound="{escape(sound)}">{review_link(stored.id, count, sound)}</td>'
        )

    student = review_link(stored.id, escape(stored.speaker.label()))
    return f'<tr><th scope="row" title="{stored.recorded_on}">{student}</th>{"".join(map(cell, sounds))}</tr>'
