"""A learner's distance from each reference along the DTW path, under any method."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.spatial.distance import cdist

from tongue.articulation.matching import match, sample, size
from tongue.articulation.profile import profile_of
from tongue.core.numerics import mean
from tongue.core.reading import Reading
from tongue.core.signals import Word
from tongue.trajectories.peaks import NATIVE_PERCENTILE, error_curves, limit_against_models
from tongue.trajectories.results import Curves, Method
from tongue.trajectories.warping import Rows, after_stream, follow, trajectories

_NATIVES_COMPARED = 3


def curves_of(learner: Reading, references: Sequence[Reading], method: Method) -> Curves:
    """A row for each reference; NaN for one that is audio alone. With no tongues to compare, there are no moments."""
    rows = [row for row, reference in enumerate(references) if reference.has_contours]
    if not learner.has_contours or not rows:
        return Curves.empty(len(references))
    filmed = [references[row] for row in rows]
    if by_word([learner, *filmed], method):
        times = sample(learner.words).times
        followed = [np.array([m.times, m.distance]) for m in (match(learner, other) for other in filmed)]
    else:
        mine, *theirs = trajectories([learner, *filmed], method)
        times, followed = mine.samples.times, [follow(mine, other, method) for other in theirs]
    matched, distances = np.full((2, len(references), len(times)), np.nan)
    matched[rows], distances[rows] = np.swapaxes(followed, 0, 1)
    return error_curves(times, matched, distances)


def by_word(readings: Sequence[Reading], method: Method) -> bool:
    """Whether the speakers are matched word by word, through a fitted map, and not sentence by sentence."""
    return method == Method() and all(len(reading.spans) for reading in readings)


def local_costs(readings: Sequence[Reading], native: int, method: Method, rows: Rows, step: int = 1) -> np.ndarray:
    """(native's rows, learner's rows): the local distance of which `curves_of` reports the values along the path,
    between every `step`th sample of one sentence. The learner is the first of `readings`."""
    if by_word(readings, method):
        matched, own = match(readings[0], readings[native]), rows[0][::step]
        mapped, weight = (matched.target + matched.excess)[own], matched.weight[own]
        heights = profile_of(readings[native]).at(sample(readings[native].words).times[rows[1][::step]])[0]
        return np.array([size(mapped - height, weight) for height in heights])
    everyone = trajectories(readings, method)
    mine, theirs = after_stream(everyone[0], everyone[native], rows, method)
    return np.asarray(cdist(theirs[::step], mine[::step]))


def relative_distance(curves: Curves) -> np.ndarray:
    """(n,): the mean distance from the references, over that of the reading's median moment."""
    distance = mean(curves.distances)
    known = distance[np.isfinite(distance)]
    return np.asarray(distance / (np.median(known) + 1e-12)) if len(known) else distance


def beyond_natives(curves: Curves, references: Sequence[Reading], method: Method) -> np.ndarray | None:
    """(n,): where the learner is further from the references than a few of those get from each other.

    Models are more alike than people, so against them the limit is what real natives reached, which is known for the
    default method. None if there is nothing to go by.
    """
    filmed = [reference for reference in references if reference.has_contours][:_NATIVES_COMPARED]
    if any(reference.is_model for reference in filmed):
        return relative_distance(curves) > limit_against_models() if method == Method() else None
    among = np.concatenate([[], *(relative_distance(curves_of(a, [b], method)) for a, b in pairwise(filmed))])
    return relative_distance(curves) > np.nanpercentile(among, NATIVE_PERCENTILE) if np.isfinite(among).any() else None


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
