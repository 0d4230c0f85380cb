"""Students by sounds."""

from collections import Counter
from collections.abc import Sequence

import plotly.graph_objects as go

from tongue.store.database import Row
from tongue.ui.shared.figures import plain, troublesome

_MOST_SOUNDS = 14


def heat_map(rows: Sequence[Row], names: dict[int, str], most: int | None = None) -> go.Figure | None:
    """Students by sounds: all, or the `most` who have most flags. None if no sound was flagged."""
    sounds, cells = troublesome(rows, _MOST_SOUNDS), {(row.speaker_id, row.sound): row for row in rows}
    if not sounds:
        return None
    flags = Counter[int]()
    for row in rows:
        flags[row.speaker_id] += row.flagged
    judged = dict(flags.most_common(most))
    students = [number for number in names if number in judged]
    grid = [[cells.get((student, sound)) for sound in sounds] for student in students]
    trace = {
        "type": "heatmap",
        "z": [[cell and cell.flagged / cell.judged for cell in row] for row in grid],
        "text": [[f"{cell.flagged} of {cell.judged}" if cell else "" for cell in row] for row in grid],
        "texttemplate": "%{text}" if len(students) <= 40 else "",
        "hovertemplate": "%{y}, %{x}: %{text}<extra></extra>",
        "colorscale": [[0, "#f4f1ec"], [0.4, "#f0b660"], [1, "#a63f00"]],
        "colorbar": {"tickformat": ".0%", "thickness": 12, "lenmode": "pixels", "len": 110, "y": 1, "yanchor": "top"},
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
    }
    layout = {
        "height": 70 + len(students) * (40 if len(students) <= 40 else 16),
        "xaxis": {
            "side": "top",
            "fixedrange": True,
            "tickvals": list(range(len(sounds))),
            "ticktext": list(map(plain, sounds)),
            "tickfont": {"size": 17},
        },
        "yaxis": {
            "autorange": "reversed",
            "fixedrange": True,
            "tickvals": list(range(len(students))),
            "ticktext": [plain(names[s]) for s in students],
        },
    }
    return go.Figure([trace], layout, _validate=False)
