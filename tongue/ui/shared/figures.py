"""What the charts share. Plotly reads tags in text, so users' text is escaped."""

import html
from collections import Counter
from collections.abc import Sequence

from tongue.store.database import Row

COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#CC79A7", "#0072B2", "#D55E00")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def plain(text: str, longest: int = 200) -> str:
    return html.escape(text if len(text) <= longest else text[: longest - 1] + "…", quote=False)


def troublesome(rows: Sequence[Row], most: int) -> list[str]:
    totals = Counter[str]()
    for row in rows:
        totals[row.sound] += row.flagged
    return [sound for sound, count in totals.most_common(most) if count]
