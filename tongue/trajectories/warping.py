"""Trajectories of several speakers in one space, warped onto each other sentence by sentence."""

import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from tongue.articulation.matching import Samples, sample
from tongue.articulation.profile import profile_of
from tongue.core.dtw import per_frame, warp
from tongue.core.errors import TongueError
from tongue.core.geometry import trajectory
from tongue.core.reading import Reading, per_reading
from tongue.core.signals import Series, Word, nearest
from tongue.speech.passage import said_by_both
from tongue.trajectories.results import Method
from tongue.trajectories.streams import normalize, shared_axes, subtract_mean, turned_onto

_LONGEST_SENTENCE = 40

Expansion = tuple[list[Series], np.ndarray]
Rows = tuple[np.ndarray, np.ndarray]
"""Which samples of each of two speakers."""


@dataclass(frozen=True, eq=False)
class Trajectory:
    words: tuple[Word, ...]
    """The reading's words, or one that spans the whole of a reading that has no word times."""
    samples: Samples
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Warped:
    """One sentence of two speakers."""

    sentence: int
    rows: Rows
    values: tuple[np.ndarray, np.ndarray]
    """After the stream."""
    path: np.ndarray

    @property
    def costs(self) -> np.ndarray:
        return np.asarray(np.linalg.norm(self.values[0][self.path[:, 0]] - self.values[1][self.path[:, 1]], axis=1))


def trajectories(readings: Sequence[Reading], method: Method) -> list[Trajectory]:
    """Each reading's features inside its words, before the stream. If one has no word times, all are taken whole."""
    timed = all(len(reading.spans) for reading in readings)
    if method.features == "mutis":
        series = expand(readings)[0]
    elif method.stream == "speaker":
        series = [Series(profile_of(r).times, profile_of(r).heights * profile_of(r).trust) for r in readings]
    else:
        series = [trajectory(reading.contours) for reading in readings]
    result = []
    for reading, one in zip(readings, series, strict=True):
        words = reading.words if timed else (Word("all", float(one.times[0]), float(one.times[-1]) + 1e-3),)
        samples = sample(words)
        place = np.interp(samples.times, one.times, np.arange(len(one.times)))
        low, share = place.astype(int), place[:, None] % 1
        values = one.values[low] * (1 - share) + one.values[np.minimum(low + 1, len(one.times) - 1)] * share
        result.append(Trajectory(words, samples, values))
    return result


def expand(readings: Sequence[Reading]) -> Expansion:
    """MUTIS in the 128 dimensions that these speakers share, and the cumulative contribution of those."""
    latest, speakers = _latest_expansion(readings[0]), tuple(map(weakref.ref, readings))
    found = latest.get(speakers) or _expand(readings)
    latest.clear()
    latest[speakers] = found
    return found


@per_reading
def _latest_expansion(_learner: Reading) -> dict[object, Expansion]:
    return {}


def _expand(readings: Sequence[Reading]) -> Expansion:
    spoken, features = [], []
    for reading in readings:
        if reading.is_model:
            raise TongueError("MUTIS needs native speakers' recordings, since the built-in models have no pictures.")
        if reading.mutis is None:
            raise TongueError(f"{reading.name} has contours but no pictures, and MUTIS needs pictures.")
        rows = np.unique(nearest(reading.mutis.times, sample(reading.words).times))
        features.append(reading.mutis)
        spoken.append(reading.mutis.values[rows] if len(rows) > 1 else reading.mutis.values)
    centre, axes, contribution = shared_axes(spoken)

    def scores(values: np.ndarray) -> np.ndarray:
        return (
            np.vstack([part.astype(np.float32) @ axes for part in np.array_split(values, 1 + len(values) // 2000)])
            - centre @ axes
        )

    return [Series(series.times, scores(series.values)) for series in features], contribution


def sentence_rows(one: Trajectory, other: Trajectory) -> Iterator[tuple[int, Rows]]:
    """Each sentence, and both speakers' samples of the words that both said. A very long sentence goes in pieces."""
    pairs = said_by_both(one.words, other.words)
    for (sentence, _), group in groupby(pairs, lambda p: (one.words[p[0]].sentence, _piece(one.words, p[0]))):
        mine, theirs = zip(*group, strict=True)
        rows = np.r_[tuple(one.samples.slices[i] for i in mine)], np.r_[tuple(other.samples.slices[j] for j in theirs)]
        yield sentence, rows


def after_stream(one: Trajectory, other: Trajectory, rows: Rows, method: Method) -> tuple[np.ndarray, np.ndarray]:
    """Both speakers' features in one sentence."""
    a, b = one.values[rows[0]], other.values[rows[1]]
    if method.stream != "speaker":
        return normalize(a, method.stream), normalize(b, method.stream)
    if method.features == "mutis":
        b, a = turned_onto(b, a)
        return a, b
    return subtract_mean(a), subtract_mean(b)


def warp_sentences(one: Trajectory, other: Trajectory, method: Method) -> Iterator[Warped]:
    for sentence, rows in sentence_rows(one, other):
        values = after_stream(one, other, rows, method)
        yield Warped(sentence, rows, values, warp(*values))


def _piece(words: Sequence[Word], index: int) -> int:
    return (
        index - next(i for i, word in enumerate(words) if word.sentence == words[index].sentence)
    ) // _LONGEST_SENTENCE


def follow(one: Trajectory, other: Trajectory, method: Method) -> np.ndarray:
    """(2, samples of `one`): the matching time in `other`, and the local distance."""
    result = np.full((2, len(one.values)), np.nan)
    for warped in warp_sentences(one, other, method):
        moments = other.samples.times[warped.rows[1]]
        middle = per_frame(warped.path, warped.path[:, 1]).round().astype(int)
        result[:, warped.rows[0]] = moments[middle], per_frame(warped.path, warped.costs)
    return result
