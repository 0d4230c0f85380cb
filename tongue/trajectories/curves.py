"""A learner's distance from each reference along the DTW path, under any method."""

from collections.abc import Sequence

import numpy as np

from tongue.articulation.matching import match, sample
from tongue.core.numerics import mean
from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.trajectories.peaks import error_curves
from tongue.trajectories.results import Curves, Method
from tongue.trajectories.warping import follow, trajectories


def curves_of(learner: Reading, references: Sequence[Reading], method: Method) -> Curves:
    """A row for each reference; NaN for one that is audio alone. With no tongues to compare, there are no moments."""
    rows = [row for row, reference in enumerate(references) if reference.has_contours]
    if not learner.has_contours or not rows:
        return Curves.empty(len(references))
    filmed = [references[row] for row in rows]
    if method == Method() and all(len(reading.spans) for reading in (learner, *filmed)):
        times = sample(learner.words).times
        followed = [np.array([m.times, m.distance]) for m in (match(learner, other) for other in filmed)]
    else:
        mine, *theirs = trajectories([learner, *filmed], method)
        times, followed = mine.samples.times, [follow(mine, other, method) for other in theirs]
    matched, distances = np.full((2, len(references), len(times)), np.nan)
    matched[rows], distances[rows] = np.swapaxes(followed, 0, 1)
    return error_curves(times, matched, distances)


def word_distances(words: Sequence[Word], curves: Curves) -> list[float | None]:
    """Each word's mean distance over the median word's, as a geometric mean over the references."""
    distances = np.full((len(words), len(curves.distances)), np.nan)
    for row, word in zip(distances, words, strict=True):
        row[:] = mean(curves.distances[:, slice(*np.searchsorted(curves.times, [word.start, word.end]))], axis=1) + 1e-9
    if not np.isfinite(distances).any():
        return [None] * len(words)
    usual = np.ma.median(np.ma.masked_invalid(distances), axis=0).filled(np.nan)
    ratios = np.exp(mean(np.log(distances / usual), axis=1))
    return [None if np.isnan(ratio) else ratio for ratio in ratios.round(4).tolist()]
