"""The palate that was last traced for each speaker on the live picture."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from tongue.store.database import Store
from tongue.store.speakers import speaker_with


@dataclass(frozen=True, eq=False)
class Palate:
    """Points are in pixels of the frame cache: upright, with the tip on the right. The probe lies differently each day,
    so `articulation.placement.moved_with_tongue` places it in another picture."""

    points: np.ndarray
    """(k, 2), from back to front."""
    tongue: np.ndarray
    """(11, 2): the mean contour of the seconds before it was traced, which tells where the probe was."""


def save_palate(store: Store, speaker: int, palate: Palate) -> None:
    row = {"traced_at": datetime.now(), "points": palate.points.tolist(), "tongue": palate.tongue.tolist()}
    with store.transaction():
        delete_palate(store, speaker_with(store, speaker).id)
        store.insert("palates", [{"speaker_id": speaker, **row}])


def delete_palate(store: Store, speaker: int) -> None:
    store.execute("DELETE FROM palates WHERE speaker_id = ?", speaker)


def palate_of(store: Store, speaker: int) -> Palate | None:
    rows = store.rows("FROM palates WHERE speaker_id = ?", speaker)
    return Palate(np.array(rows[0].points), np.array(rows[0].tongue)) if rows else None
