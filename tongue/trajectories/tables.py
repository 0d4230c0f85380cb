"""The trajectory paper's exhibits, and tongue shapes by sound, as tidy tables."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from tongue.articulation.matching import Samples
from tongue.articulation.profile import profile_of
from tongue.core.errors import TongueError
from tongue.core.reading import Reading
from tongue.core.signals import nearest
from tongue.core.threads import on_all_cores
from tongue.speech.passage import said_by_both
from tongue.speech.phones import sound_of
from tongue.trajectories.results import PAPER_STREAMS, Curves, Features, Method
from tongue.trajectories.streams import shared_axes
from tongue.trajectories.warping import Trajectory, expand, follow, trajectories, warp_sentences

PAIRS = ("A:B", "A:C", "B:C")


def stream_table(readings: Sequence[Reading], features: Features, natives: tuple[int, int] = (1, 2)) -> pd.DataFrame:
    """Table 2, for the first reading A and two `natives` B and C: the mean of each pair's distance curve under each
    stream.

    A good stream has a small `rank_value`: natives near each other, and equally far from the learner. Every pair is
    measured on the words that all three said, in the learner's sentences.
    """
    everyone = trajectories(readings, Method(features, "none"))
    raw = _in_common([everyone[index] for index in (0, *natives)])

    def row(stream: str) -> list[float]:
        return [float(follow(a, b, Method(features, stream))[1].mean()) for a, b in combinations(raw, 2)]

    table = pd.DataFrame(list(on_all_cores(row, PAPER_STREAMS)), columns=list(PAIRS))
    first, second, between = (table[name] for name in PAIRS)
    table["rank_value"] = (between + abs(first - second)) / ((first + second) / 2)
    table["best"] = table.rank_value <= table.rank_value.min() + 1e-6
    table.insert(0, "stream", PAPER_STREAMS)
    return table


def _in_common(speakers: Sequence[Trajectory]) -> list[Trajectory]:
    """Each speaker's samples of the words that all said, all under the first speaker's list of words."""
    first = speakers[0]
    pairs = [dict(said_by_both(first.words, one.words)) for one in speakers]
    common = [index for index in pairs[0] if all(index in own for own in pairs)]
    if not common:
        raise TongueError("These three recordings have no words in common.")
    words = tuple(first.words[index] for index in common)

    def cut(one: Trajectory, own: dict[int, int]) -> Trajectory:
        slices = [one.samples.slices[own[index]] for index in common]
        rows = np.r_[tuple(slices)]
        word = np.repeat(np.arange(len(common)), [part.stop - part.start for part in slices])
        return Trajectory(words, Samples(word, one.samples.times[rows]), one.values[rows])

    return [cut(one, own) for one, own in zip(speakers, pairs, strict=True)]


def principal_paths(readings: Sequence[Reading], names: Sequence[str], method: Method) -> pd.DataFrame:
    """Figures 3 and 4: every sample of the learner and the references, after the stream, on three shared axes."""
    first, *others = trajectories(readings, method)
    parts = []
    for index, other in enumerate(others, 1):
        for warped in warp_sentences(first, other, method):
            for side, (name, one) in enumerate([(names[0], first), (names[index], other)]):
                words, times = one.samples.word[warped.rows[side]], one.samples.times[warped.rows[side]]
                about = {"speaker": name, "sentence": warped.sentence + 1, "position": words, "time": times}
                parts.append((pd.DataFrame(about | {"word": [one.words[i].text for i in words]}), warped.values[side]))
    if not parts:
        raise TongueError("These recordings have no words in common.")
    table, values = pd.concat([about for about, _ in parts], ignore_index=True), np.vstack([v for _, v in parts])
    centre, axes, _ = shared_axes([values])
    for number, scores in enumerate(((values - centre) @ axes[:, :3]).T, 1):
        table[f"axis_{number}"] = scores
    return table.drop_duplicates(["speaker", "time"])


def contribution(readings: Sequence[Reading], features: Features) -> pd.DataFrame:
    """The share of the variance that the first shared axes hold."""
    if features == "mutis":
        shares = expand(readings)[1]
    else:
        shares = shared_axes([one.values for one in trajectories(readings, Method(features, "none"))])[2]
    return pd.DataFrame({"axes": np.arange(len(shares)) + 1, "cumulative_contribution": shares})


def curve_table(curves: Curves, learner: str, references: Sequence[str]) -> pd.DataFrame:
    shared = {"learner": learner, "time": curves.times, "correlation": curves.correlation, "error": curves.error}
    each = zip(references, curves.matched, curves.distances, strict=True)
    return pd.concat(
        pd.DataFrame(shared | {"native": name, "native_time": times, "distance": d}) for name, times, d in each
    )


def path_table(curves: Curves, row: int, learner: Trajectory) -> pd.DataFrame:
    """The stored DTW path to one reference: a row for each of the learner's samples that has a match."""
    words = [learner.words[index] for index in learner.samples.word[nearest(learner.samples.times, curves.times)]]
    about = {"sentence": [word.sentence + 1 for word in words], "word": [word.text for word in words]}
    path = {"time": curves.times, "native_time": curves.matched[row], "cost": curves.distances[row]}
    return pd.DataFrame(about | path).dropna(subset="native_time")


def sounds_of(reading: Reading) -> list[tuple[str, str, float]]:
    """Each sound that was said, its word and its middle. A word with no phones counts as one sound."""
    return [
        sound
        for word in reading.words
        if word.said
        for sound in [(sound_of(p), word.text, (p.start + p.end) / 2) for p in word.phones]
        or [(word.text.lower(), word.text, (word.start + word.end) / 2)]
    ]


def mean_contours(readings: Sequence[Reading], names: Sequence[str], only: str | None = None) -> pd.DataFrame:
    """Each speaker's mean contour at the middle of each sound, in chords, and one standard deviation in and out."""
    parts = []
    for name, reading in zip(names, readings, strict=True):
        sounds = sounds_of(reading)
        for sound in sorted({s for s, _, _ in sounds if only in (None, s)}):
            heights = profile_of(reading).at(np.array([time for s, _, time in sounds if s == sound]))[0]
            shapes = profile_of(reading).outline(heights.mean(axis=0) + np.outer([0, -1, 1], heights.std(axis=0)))
            columns = dict(zip(("x", "y", "x_in", "y_in", "x_out", "y_out"), np.hstack(list(shapes)).T, strict=True))
            parts.append(
                pd.DataFrame(
                    {"speaker": name, "sound": sound, "tokens": len(heights), "point": range(heights.shape[1])}
                    | columns
                )
            )
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def shape_table(readings: Sequence[Reading], names: Sequence[str], only: str | None = None) -> pd.DataFrame:
    """The shape measures at the middle of each token of each sound."""
    from tongue.articulation.shape import shape_measures

    rows = []
    for name, reading in zip(names, readings, strict=True):
        for sound, word, time in sounds_of(reading):
            points = reading.contours.points[reading.contours.nearest(time)] * (reading.aspect, 1)
            if only in (None, sound) and len(np.unique(points[np.isfinite(points).all(axis=1)], axis=0)) > 3:
                rows.append({"speaker": name, "sound": sound, "word": word, "time": time} | shape_measures(points))
    return pd.DataFrame(rows)
