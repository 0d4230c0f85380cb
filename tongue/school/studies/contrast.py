"""The mean contours of any two sets of tokens, and where they differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import numpy as np
import pandas as pd

from tongue.core.errors import TongueError
from tongue.core.geometry import POINTS
from tongue.school.studies.selection import EVERYONE, Selection, ids
from tongue.school.studies.tokens import STATED, tokens_of, trace
from tongue.store import research
from tongue.store.comparisons import references_used
from tongue.store.database import Store
from tongue.store.outlines import load_palate
from tongue.store.recordings import Stored, recordings
from tongue.store.speakers import Speaker
from tongue.trajectories import bands

When = Literal["all", "first", "latest"]
Which = Literal["all", "flagged", "fine"]


class NoTokens(TongueError):
    """A side has nothing to average."""


@dataclass(frozen=True)
class Side:
    """One of the two things that are compared."""

    sounds: tuple[str, ...]
    selection: Selection = EVERYONE
    when: When = "all"
    """`first` and `latest` are the days of a speaker who was recorded on more than one."""
    which: Which = "all"
    """After the teacher's say."""

    @property
    def people(self) -> Selection:
        """Whose tokens these are, on whatever day."""
        return replace(self.selection, since=None, until=None)

    def lessons(self, among: Sequence[Stored], store: Store) -> list[Stored]:
        wanted = set(ids(self.selection.lessons(store)))
        chosen = [lesson for lesson in among if lesson.id in wanted and lesson.has_contours and lesson.has_text]
        if self.when == "all":
            return chosen
        days: dict[int, set[date]] = {}
        for lesson in chosen:
            days.setdefault(lesson.speaker.id, set()).add(lesson.recorded_on)
        pick = min if self.when == "first" else max
        day_of = {speaker: pick(own) for speaker, own in days.items() if len(own) > 1}
        return [lesson for lesson in chosen if lesson.recorded_on == day_of.get(lesson.speaker.id)]


@dataclass(frozen=True, eq=False)
class Mean:
    """One side's."""

    contour: np.ndarray
    """(11, 2) in mm."""
    band: bands.Estimate
    """Across the contour."""
    members: np.ndarray
    """(units, 11, 2): the mean of each of the speakers, lessons or words that the band is over."""
    tokens: int
    lessons: list[Stored]

    @property
    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        """The inner and outer edge of the band, each (11, 2)."""
        reach = bands.normals(self.contour) * self.band.margin()[:, None]
        return self.contour - reach, self.contour + reach

    @property
    def has_band(self) -> bool:
        """Whether the band can be drawn as one: it is over more than two units, and neither edge folds on itself."""
        along = np.diff(self.contour, axis=0)
        return self.band.units > 2 and bool(((np.diff(self.edges, axis=1) * along).sum(axis=2) > 0).all())


@dataclass(frozen=True, eq=False)
class Contrast:
    means: tuple[Mean, Mean]
    difference: bands.Estimate
    """How far the second side's tongue lies outside the first's, across the contour that is midway between them."""
    palates: list[np.ndarray]
    """Each (k, 2) in mm."""
    assumed_scale: bool
    """Whether any lesson's millimetres are assumed."""
    left_out: list[Speaker]
    """Where both sides are of the same people, those who do not have tokens on both."""

    @property
    def differs(self) -> np.ndarray:
        """(11,): the points that differ, allowing for there being 11 of them."""
        return np.asarray(abs(self.difference.mean) > self.difference.margin(POINTS))

    @property
    def simulated(self) -> bool:
        return self.means[0].lessons[0].speaker.simulated


@dataclass(frozen=True, eq=False)
class _Gathered:
    index: pd.MultiIndex
    """`bands.LEVELS`."""
    points: np.ndarray
    """(tokens, 11, 2) in chords."""
    lessons: list[Stored]
    chords_mm: dict[int, float]
    palates: dict[int, np.ndarray]
    """By recording, in chords."""
    assumed_scale: bool

    def across(self, contour: np.ndarray) -> pd.DataFrame:
        """Each token's points along a contour's normals."""
        return pd.DataFrame((self.points * bands.normals(contour)).sum(axis=2), self.index)

    def means(self, level: str) -> np.ndarray:
        """(units, 11, 2): each unit's mean contour."""
        units = bands.unit_means(pd.DataFrame(self.points.reshape(len(self.points), -1), self.index))[level]
        return np.asarray(units.to_numpy().reshape(-1, POINTS, 2))

    @property
    def mean(self) -> np.ndarray:
        return np.asarray(self.means("speaker").mean(axis=0))

    @property
    def speakers(self) -> set[int]:
        return {lesson.speaker.id for lesson in self.lessons}


def contrast(store: Store, lessons: Sequence[Stored], first: Side, second: Side) -> Contrast:
    """At the middle of each token. Every lesson is scaled to their mean size, so that neither a speaker's size nor a
    scanner's zoom counts as a difference. If both sides name the same people, only those who are on both are kept."""
    one, other = _gather(store, lessons, first, "A"), _gather(store, lessons, second, "B")
    if len({lesson.speaker.simulated for lesson in (*one.lessons, *other.lessons)}) > 1:
        raise TongueError("Simulated and real recordings cannot be compared with each other.")
    left_out = {}
    if first.people == second.people:
        shared, named = one.speakers & other.speakers, set(ids(first.people.lessons(store)))
        if not shared:
            raise NoTokens("None of these speakers has tokens on both sides: choose other sounds, days or speakers.")
        left_out = {r.speaker.id: r.speaker for r in lessons if r.id in named and r.speaker.id not in shared}
        if one.speakers != other.speakers:
            kept = [lesson for lesson in lessons if lesson.speaker.id in shared]
            one, other = _gather(store, kept, first, "A"), _gather(store, kept, second, "B")
    if one.index.equals(other.index) and np.array_equal(one.points, other.points):
        raise NoTokens("Both sides have the very same tokens: change the sounds, speakers or lessons of one.")
    size = float(np.mean(list((one.chords_mm | other.chords_mm).values())))

    def mean(side: _Gathered) -> Mean:
        band = bands.mean_of(side.across(side.mean) * size)
        return Mean(side.mean * size, band, side.means(band.level) * size, len(side.points), side.lessons)

    midway = (one.mean + other.mean) / 2
    return Contrast(
        (mean(one), mean(other)),
        bands.difference(one.across(midway) * size, other.across(midway) * size),
        [palate * size for palate in (one.palates | other.palates).values()],
        one.assumed_scale or other.assumed_scale,
        sorted(left_out.values(), key=lambda speaker: speaker.code),
    )


def with_their_natives(store: Store, lessons: Sequence[Stored]) -> list[Stored]:
    """The lessons and, if no native's is among them, the native recordings with which they are compared."""
    if any(lesson.speaker.role == "native" for lesson in lessons):
        return list(lessons)
    used = references_used(store)
    natives = {number for lesson in lessons if lesson.id in used for number in used[lesson.id][0]}
    return [*lessons, *(one for one in recordings(store).values() if one.id in natives and one.has_contours)]


def _gather(store: Store, among: Sequence[Stored], side: Side, name: str) -> _Gathered:
    lessons = side.lessons(among, store)
    if not lessons and side.when != "all":
        raise NoTokens("None of these speakers has lessons with a tongue on two different days.")
    tokens = _with_outcome(tokens_of(store, lessons, side.sounds), side.which)
    words = tokens.word.str.casefold().to_numpy()
    keys, points, used, chords, palates, scales = [], [], [], {}, {}, set()
    for traced in trace(store, lessons, tokens):
        lesson, seen = traced.lesson, traced.shapes.seen
        if traced.axes is None or not seen.any():
            continue
        keys += [(lesson.speaker.id, lesson.id, word) for word in words[traced.rows][seen]]
        points.append(traced.shapes.points[seen] / traced.axes.chord_mm)
        used.append(lesson)
        chords[lesson.id] = traced.axes.chord_mm
        scales.add(traced.scale)
        if (palate := load_palate(store, lesson)) is not None:
            palates[lesson.id] = traced.axes.to_mm(palate) / traced.axes.chord_mm
    if not used:
        raise NoTokens(f"Side {name} has no token in which the tongue is seen: choose other sounds or speakers.")
    index = pd.MultiIndex.from_tuples(keys, names=bands.LEVELS)
    return _Gathered(index, np.concatenate(points), used, chords, palates, scales != {STATED})


def _with_outcome(tokens: pd.DataFrame, which: Which) -> pd.DataFrame:
    flagged = tokens.flagged.fillna(False)
    fine = ~flagged & ((tokens.verdict == "ok") | (tokens.decision == "dismissed"))
    return {"all": tokens, "flagged": tokens[flagged], "fine": tokens[fine]}[which].reset_index(drop=True)


def contrast_table(store: Store, found: Contrast, labels: Sequence[str]) -> pd.DataFrame:
    """A row for each point of each side's mean, and of their difference. `labels` say what the sides are."""

    def rows(label: str, estimate: bands.Estimate, lessons: Sequence[Stored], **more: object) -> pd.DataFrame:
        methods = research.methods(store, ids(lessons))
        trackers = sorted({lesson.tracker for lesson in lessons})
        about = {
            "band_over": f"{estimate.level}s",
            "units": estimate.units,
            "simulated": found.simulated,
            "scale": "assumed" if found.assumed_scale else STATED,
            "left_out": " ".join(speaker.code for speaker in found.left_out),
            "trackers": "; ".join(trackers),
            "recording_ids": " ".join(map(str, sorted(set(ids(lessons))))),
            "comparison_ids": " ".join(map(str, sorted(methods.comparison_id))),
        }
        return pd.DataFrame({"side": label, "point": range(POINTS), **more, "margin": estimate.margin(), **about})

    parts = [
        rows(label, mean.band, mean.lessons, X=mean.contour[:, 0], Y=mean.contour[:, 1], tokens=mean.tokens)
        for label, mean in zip(labels, found.means, strict=True)
    ]
    both = [lesson for mean in found.means for lesson in mean.lessons]
    parts.append(rows("difference", found.difference, both, difference=found.difference.mean, differs=found.differs))
    return pd.concat(parts, ignore_index=True).astype({"tokens": "Int64", "differs": "boolean"})
