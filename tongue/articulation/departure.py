"""Which part of the tongue is furthest from its target, and in which direction."""

from collections.abc import Sequence

import numpy as np

from tongue.articulation.evidence import Evidence
from tongue.articulation.profile import PLACES, profile_of
from tongue.articulation.results import Departure
from tongue.core.numerics import mean
from tongue.core.reading import Reading

PARTS = {"root": 0.24, "back": 0.5, "middle": 0.75, "tip": 1.0}
"""Where each part ends, along the contour from the root."""

PART_OF_RAY = np.array(list(PARTS))[np.searchsorted(list(PARTS.values()), PLACES)]

_LEAST_SURE = 0.4


def departure(rows: np.ndarray, evidence: Evidence, references: Sequence[Reading]) -> Departure:
    """At the worst moment among the samples `rows`. The nearest native variant counts most."""
    worst = rows[np.nanargmax(mean(evidence.moments[:, rows] + evidence.instants[:, rows]))]
    rows = rows[abs(rows - worst) <= 2]
    pull = np.nan_to_num(
        np.exp(-2 * evidence.moments[:, worst]) * np.isfinite(evidence.words[:, evidence.samples.word[worst]])
    )
    excess, weight, sure = (
        np.average([getattr(match, name)[rows].mean(axis=0) for match in evidence.matches], axis=0, weights=pull)
        for name in ("excess", "weight", "sure")
    )
    ray = int(abs(np.convolve(excess * np.sqrt(weight), [1, 2, 1], "same")).argmax())
    part = str(PART_OF_RAY[ray])
    outward, inward = ("back", "forward") if part == "root" else ("raise", "lower")
    direction = inward if excess[ray] > 0 else outward

    if sure[ray] < _LEAST_SURE:
        part, direction = "", ""
    model = int(pull.argmax())
    target, shape = evidence.matches[model].target[rows].mean(axis=0), profile_of(references[model])
    mine, native = (
        shape.outline(h).round(4).tolist() for h in (target + excess * (sure / _LEAST_SURE).clip(0, 1), target)
    )
    time = float(evidence.samples.times[worst])
    return Departure(time, part, direction, mine, native)
