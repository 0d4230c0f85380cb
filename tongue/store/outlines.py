"""A stored recording's contours, read without its MUTIS features, which are most of the file."""

from dataclasses import dataclass, replace

import numpy as np

from tongue.core.reading import Reading
from tongue.core.signals import Contours
from tongue.store import corrections, media
from tongue.store.database import Store
from tongue.store.recordings import Stored, load_playback


@dataclass(frozen=True, eq=False)
class Outlines:
    """Some fields of a `Reading`."""

    contours: Contours
    aspect: float = 1.0
    mm_per_unit: float | None = None
    scale_stated: bool = False
    offset: float | None = 0.0


def load_outlines(store: Store, stored: Stored) -> Outlines:
    """With the teacher's corrections."""
    outlines = media.load_part(store.media / stored.media / media.READING, Outlines)
    if stored.id not in store.remembered(_corrected):
        return outlines
    corrected = corrections.apply(store, stored.id, stored.pieces, Reading("", outlines.contours))
    return replace(outlines, contours=corrected.contours)


def _corrected(store: Store) -> set[int]:
    return {row.recording_id for row in store.rows("SELECT DISTINCT recording_id FROM contour_corrections")}


def load_palate(store: Store, stored: Stored) -> np.ndarray | None:
    """(k, 2) in the contours' units: the fullest tracing of it."""
    palate = load_playback(store, stored).overlays.get("palate")
    if palate is None:
        return None
    present = np.isfinite(palate.points).all(axis=2)
    fullest = present.sum(axis=1).argmax()
    return np.asarray(palate.points[fullest, present[fullest]])
