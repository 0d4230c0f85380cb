"""How much native speakers differ among themselves: the yardstick where references are all that there is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tongue.articulation.evidence import weigh
from tongue.core.numerics import mean
from tongue.core.reading import Reading
from tongue.speech.passage import pair, said_by_both

SHIPPED_SPREAD = 0.42
"""The spread of a good word's log score against one reference, measured on six speakers' vowels."""

_UNMEASURED = 1.1
"""A margin on that figure where it stands alone, as these speakers may vary more."""

_OWN_SHARE = 0.07
"""The part of that variance which is the learner's own, and which more references do not average away."""

_NEIGHBOURS = 3


@dataclass(frozen=True, eq=False)
class Variation:
    spread: float
    nearest: np.ndarray
    """(words,): a native's usual log score against the native most like them; NaN with fewer than two."""
    level: float | None
    """The usual distance between two natives."""

    def spread_against(self, references: np.ndarray) -> np.ndarray:
        """The spread of a good word's mean log score against this many references."""
        return np.asarray(self.spread * np.sqrt(_OWN_SHARE + (1 - _OWN_SHARE) / np.maximum(references, 1)))


def variation(learner: Reading, references: Sequence[Reading]) -> Variation:
    """Judge each native against a few of the others, just as the learner is judged."""
    nearest = np.full((len(references), len(learner.words)), np.nan)
    scores, levels = [], []
    ordered = sorted(references, key=_fingerprint)
    for place, one in enumerate(ordered):
        rest = [*ordered[place + 1 :], *ordered[:place]]
        others = [other for other in rest if said_by_both(one.words, other.words)]
        if others:
            evidence = weigh(one, others[:_NEIGHBOURS])
            scores += evidence.words[np.isfinite(evidence.words)].tolist()
            levels += evidence.levels.tolist()
            for i, j in pair(learner.words, one.words).items():
                nearest[place, i] = np.fmin.reduce(evidence.words[:, j])
    if not scores:
        return Variation(_UNMEASURED * SHIPPED_SPREAD, mean(nearest), None)
    measured, share = max(0, np.percentile(scores, 84)), len(scores) / (len(scores) + 100)
    spread = np.sqrt(share * measured**2 + (1 - share) * SHIPPED_SPREAD**2)
    middle = np.ma.median(np.ma.masked_invalid(nearest), axis=0).filled(np.nan)
    return Variation(max(float(spread), 0.8 * SHIPPED_SPREAD), middle, float(np.median(levels)))


def _fingerprint(reading: Reading) -> tuple[int, float]:
    """Orders readings the same way whatever order they came in."""
    return len(reading.contours.times), float(reading.spans.sum())
