"""The native sentences that the model learns from, tracked, with their phone times."""

import csv
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from itertools import groupby
from pathlib import Path

import numpy as np

from tongue.articulation.tracing import Kind
from tongue.core.geometry import interpolate_rows, resample
from tongue.core.reading import Reading
from tongue.core.signals import Contours, Phone, Word
from tongue.io.files import open_recording
from tongue.speech.phones import place, with_phones
from tongue.tracking.network import version
from tongue.tracking.scan import scan

_OUTLINE_POINTS = 30
_MOST_MISSING = 0.15
"""The share of the surface that another tracker may miss at each end."""

_WORD_TIME_ERROR = 0.03
"""Seconds."""


@dataclass(frozen=True, eq=False)
class Clip:
    speaker: str
    spoken: bool
    """False if it was mouthed in silence, and its phone times come from a synthetic voice."""
    reading: Reading


def load_clips(folder: Path, cache: Path, only: Collection[str] = ()) -> list[Clip]:
    """The clips that `folder`'s clips.csv lists. `cache` keeps their contours, for each version of the tracker."""
    phones = defaultdict(list)
    for row in _rows(folder / "phones.csv"):
        phones[row["file"]].append(row)
    clips = []
    for row in _rows(folder / "clips.csv"):
        if only and row["file"] not in only:
            continue
        words = tuple(_word(list(own)) for _, own in groupby(phones[row["file"]], lambda phone: phone["index"]))
        reading = Reading(row["file"], tracked(folder / row["file"], cache), with_phones(words), "textgrid")
        clips.append(Clip(row["speaker"], row["speech"] == "spoken", reading))
    return clips


def tracked(video: Path, cache: Path) -> Contours:
    kept = cache / version() / f"{video.stem}.npz"
    if not kept.exists():
        contours = scan(open_recording(video)).contours
        kept.parent.mkdir(parents=True, exist_ok=True)
        np.savez(kept, **{field.name: getattr(contours, field.name) for field in fields(contours)})
    with np.load(kept) as arrays:
        return Contours(**arrays)


def traced_as(reading: Reading, kind: Kind, seed: int = 0) -> Reading:
    """The reading as a tracker of that kind would give it. An outline lacks some of each end, which wavers."""
    contours = reading.contours
    if kind == "keypoints":
        contours = replace(contours, landmarks=None)
    elif kind == "outline":
        rng, count = np.random.default_rng(seed), len(contours.times)
        root, tip = (rng.uniform(0, _MOST_MISSING, 2) * rng.uniform(0.8, 1.2, (count, 2))).T
        wanted = np.linspace(root, 1 - tip, _OUTLINE_POINTS).T
        even = resample(contours.points, _OUTLINE_POINTS)
        along = np.broadcast_to(np.linspace(0, 1, _OUTLINE_POINTS), wanted.shape)
        points = np.dstack([interpolate_rows(wanted, along, even[..., axis]) for axis in (0, 1)])
        contours = Contours(contours.frames, contours.times, points, np.ones(wanted.shape))
    return replace(reading, contours=contours)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _word(rows: list[dict[str, str]]) -> Word:
    phones = tuple(Phone(row["phone"], float(row["start"]), float(row["end"])) for row in rows)
    return Word(rows[0]["word"], phones[0].start, phones[-1].end, phones=phones)


def every_third_frame(reading: Reading) -> Reading:
    """At about a capture card's frame rate."""
    rows = {name: column[::3] for name, column in vars(reading.contours).items() if column is not None}
    return replace(reading, contours=replace(reading.contours, **rows))


def evenly_spaced(reading: Reading) -> Reading:
    """As from a TextGrid with words and no phones."""
    return replace(reading, words=tuple(map(place, reading.words)))


def roughly_timed(reading: Reading) -> Reading:
    """As from a TextGrid whose words were marked in haste, or carried over from another recording."""
    rng = np.random.default_rng(len(reading.contours.times))
    shifts = rng.normal(0, _WORD_TIME_ERROR, len(reading.words))
    moved = (word.moved(word.start + by, word.end + by) for word, by in zip(reading.words, shifts, strict=True))
    return evenly_spaced(replace(reading, words=tuple(moved)))
