"""Means with 95% confidence bands, for tokens that belong to words, lessons and speakers.

Tokens of one speaker are more alike than tokens of two, so they are never counted as independent. They are averaged
by word, then by lesson, then by speaker, and a band rests on the spread of the widest of these units that there are
two of.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

LEVELS = ("speaker", "lesson", "word")
_MISS = 0.05


@dataclass(frozen=True, eq=False)
class Estimate:
    """Of k values at once."""

    mean: np.ndarray
    standard_error: np.ndarray
    """NaN if there is only one word."""
    degrees_of_freedom: np.ndarray
    level: str
    """The units whose spread gives the error: one of `LEVELS`."""
    units: int

    def margin(self, tests: int = 1) -> np.ndarray:
        """Half the width of the band. With `tests`, that many bands all hold together 95% of the time (Bonferroni)."""
        return np.asarray(stdtrit(self.degrees_of_freedom, 1 - _MISS / 2 / tests) * self.standard_error)


def unit_means(tokens: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By level, the mean of each unit. `tokens` has a row of values for each token, and `LEVELS` as its index."""
    words = tokens.groupby(level=list(LEVELS)).mean()
    lessons = words.groupby(level=["speaker", "lesson"]).mean()
    return {
        "speaker": lessons.groupby(level="speaker").mean(),
        "lesson": lessons.droplevel("speaker"),
        "word": words.droplevel(["speaker", "lesson"]),
    }


def mean_of(tokens: pd.DataFrame) -> Estimate:
    """Student's t interval over the units."""
    means = unit_means(tokens)
    level = _widest_level(means)
    units = means[level]
    degrees = np.full(units.shape[1], len(units) - 1.0)
    return Estimate(units.mean().to_numpy(), units.sem().to_numpy(), degrees, level, len(units))


def difference(first: pd.DataFrame, second: pd.DataFrame) -> Estimate:
    """The mean of `second` less the mean of `first`.

    Units that are on both sides are paired, and the rest are compared as in Welch's test. A lone unit, such as one
    learner beside several natives, is taken to vary as much as the other side's do (Crawford and Howell's test), so
    that it must differ by more than they differ from each other.
    """
    means = unit_means(first), unit_means(second)
    level = _widest_level(*means)
    one, other = (side[level] for side in means)
    shared = one.index.intersection(other.index)
    if min(len(one), len(other)) == 1:
        many = max(one, other, key=len)
        parts = [(many.var() * (1 + 1 / len(many)), len(many) - 1)]
    else:
        paired = shared if len(shared) > 1 else shared[:0]
        parts = [
            (side.var() * (len(side) - len(paired)) / len(side) ** 2, len(side) - 1)  # from its unpaired units
            for side in (one, other)
        ]
        if len(paired):
            shares = other.loc[paired] / len(other) - one.loc[paired] / len(one)
            parts.append((shares.var() * len(paired), len(paired) - 1))
    variances = np.array([variance for variance, _ in parts]) + 1e-18
    degrees = np.array([[max(count, 1)] for _, count in parts])
    satterthwaite = variances.sum(axis=0) ** 2 / (variances**2 / degrees).sum(axis=0)
    units = len(one) + len(other) - len(shared)
    mean = (other.mean() - one.mean()).to_numpy()
    return Estimate(mean, np.sqrt(variances.sum(axis=0)), np.minimum(satterthwaite, max(units - 1, 1)), level, units)


def _widest_level(*sides: dict[str, pd.DataFrame]) -> str:
    return next((level for level in LEVELS if any(len(side[level]) > 1 for side in sides)), LEVELS[-1])


def normals(contour: np.ndarray) -> np.ndarray:
    """(k, 2) unit vectors out of the tongue, for a (k, 2) contour that runs from root to tip with x forward, y up."""
    along = np.gradient(contour, axis=0)
    return np.asarray(along[:, ::-1] * (-1, 1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-12))


def share_interval(hits: np.ndarray, trials: np.ndarray) -> tuple[float, float]:
    """A 95% interval for the pooled share, from each speaker's counts; NaN with fewer than two speakers.

    It is Wilson's, with the number of trials reduced by how much the speakers differ.
    """
    hits, trials = hits[trials > 0], trials[trials > 0]
    speakers, total = len(trials), trials.sum()
    if speakers < 2:
        return np.nan, np.nan
    share = hits.sum() / total
    variance = speakers / (speakers - 1) * ((hits - share * trials) ** 2).sum() / total**2
    effective = min(total, share * (1 - share) / variance) if variance > 0 else total**2 / (trials**2).sum()
    width = stdtrit(speakers - 1, 1 - _MISS / 2) ** 2 / effective
    centre, margin = share + width / 2, np.sqrt(width * share * (1 - share) + width**2 / 4)
    return max(0.0, float((centre - margin) / (1 + width))), min(1.0, float((centre + margin) / (1 + width)))
