"""The player: a learner beside native speakers, locked together along the DTW path."""

from collections.abc import Sequence
from typing import Any

from tongue.store.database import Store
from tongue.ui.shared.clips import Part, clip
from tongue.ui.shared.parts import component


def player(
    store: Store, parts: Sequence[Part], labels: Sequence[str], at: float, *, key: str, simple: bool = False
) -> Any:
    """Show the learner's time `at`. Gives the contour point that was just dragged, if any: its frame, number
    and place."""
    data = {
        "clips": [clip(store, part, label) for part, label in zip(parts, labels, strict=True)],
        "at": at,
        "simple": simple,
        "span": f"{parts[0].stored.id} {at}",
        "version": str([(part.stored.id, part.stored.revision, float(part.moments.sum())) for part in parts]),
    }
    return component("player", data, key=key, events=("moved",)).get("moved")
