"""One pass over a recording's pictures, which feeds the tracker, MUTIS and the frame cache."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from tongue.core.errors import BadFile
from tongue.core.notes import Note
from tongue.core.options import Options, Setup
from tongue.core.orientation import tip_is_right
from tongue.core.signals import TONGUE_POINTS, Contours, Frame, Progress, Series, part_of, silently
from tongue.core.threads import on_all_cores
from tongue.io.images import list_images, read_image
from tongue.io.recording import Recording
from tongue.tracking import frame_cache
from tongue.tracking.keypoints import track_stills
from tongue.tracking.msd import coverage
from tongue.tracking.network import predict, version
from tongue.tracking.trackers import Tracker, tracker_for
from tongue.tracking.view import View, find_view

_BATCH_PIXELS, _MOST_IN_BATCH = 4_000_000, 12
LEAST_PRESENCE = 0.3
_POOR = 0.35

_DESCRIBED_EVERY = 1 / 40
"""Seconds between the frames that MUTIS describes: the paper's are 1/30 apart, and more add nothing."""

Descriptor = Callable[[np.ndarray, View], np.ndarray]
"""Gives a picture's feature vector."""

_REMEMBERED_VIEWS = 8
_views: dict[object, View] = {}
_searching = threading.Lock()


class NotUltrasound(BadFile):
    """Pictures in which no tongue is found anywhere, such as a camera's."""


@dataclass(frozen=True, eq=False)
class Scan:
    contours: Contours
    tracker: str
    view: View | None = None
    mm_per_px: float | None = None
    mutis: Series | None = None
    frame_ends: np.ndarray | None = None
    """The byte at which each frame ends in the frame cache."""
    remarks: tuple[Note, ...] = ()

    @property
    def notes(self) -> tuple[Note, ...]:
        is_faint = self.view and np.median(self.contours.confidence.mean(axis=1)) < _POOR
        return (*self.remarks, Note("faint_tongue")) if is_faint else self.remarks


def view_of(recording: Recording, glimpses: list[np.ndarray], setup: Setup) -> View:
    """The last few are remembered, so that an upload's preview and its analysis share one search."""
    assert recording.pictures is not None
    setup, aspect = Setup(setup.box or recording.pictures.box, setup.tip), recording.pictures.aspect
    key = tuple(hashlib.sha1(picture.tobytes()).digest() for picture in glimpses), aspect, setup
    with _searching:
        if key not in _views:
            _views[key] = find_view(glimpses, aspect=aspect, setup=setup)
        if len(_views) > _REMEMBERED_VIEWS:
            del _views[next(iter(_views))]
        return _views[key]


def check_view(recording: Recording, view: View, setup: Setup) -> None:
    if view.presence < LEAST_PRESENCE:
        if setup.box or setup.tip:
            raise BadFile(recording.path, "shows no tongue inside that crop, or with its tip on that side")
        raise NotUltrasound(recording.path, "does not look like ultrasound of a tongue seen from the side")


def scan(
    recording: Recording,
    options: Options = Options(),
    *,
    describe: Descriptor | None = None,
    frames_file: BinaryIO | None = None,
    model: Path | None = None,
    progress: Progress = silently,
) -> Scan:
    """Track a recording. Contours with no pictures are kept, turned to run from root to tip; audio gives no frames."""
    if recording.pictures is None:
        if recording.contours is None:
            return Scan(Contours.empty(), "none")
        return Scan(_towards(recording.contours, options.setup), "imported")
    progress(0, "Finding the tongue")
    glimpses = recording.pictures.glimpse()
    view = view_of(recording, glimpses, options.setup)
    check_view(recording, view, options.setup)
    tracker = tracker_for(options, view, glimpses, model, progress)
    share = 0.2 if options.tracker == "autoencoder" else 1
    cache = frame_cache.Writer(frames_file, view, glimpses) if frames_file else None
    times, seen, features = observe_all(recording, view, tracker, describe, cache, part_of(progress, 0, share))
    contours = tracker.trace(times, seen, part_of(progress, share, 1))
    if not np.isfinite(contours.points).any():
        raise BadFile(recording.path, f"shows too little of the tongue for the {options.tracker} tracker")
    ends = cache.ends if cache else None
    stated = None if options.setup.depth_mm else recording.mm_per_unit
    notes: tuple[Note, ...] = ()
    if options.tracker != "keypoints":
        keypoints = predict([view.clean(picture) for picture in glimpses], [view.window] * len(glimpses))
        notes = shortfall(options.tracker, contours, keypoints.points[:, : len(TONGUE_POINTS)])
    return Scan(contours, tracker.name, view, stated or view.mm_per_px(options.setup.depth_mm), features, ends, notes)


def shortfall(tracker: str, traced: Contours, keypoints: np.ndarray) -> tuple[Note, ...]:
    """A note if a tracker follows less than half of the tongue that the keypoint network finds in some frames."""
    share = coverage(traced.points, keypoints)
    return (Note("partly_traced", (tracker, share)),) if share < 0.5 else ()


def scan_stills(folder: Path, setup: Setup = Setup()) -> Scan:
    """Track a folder of unrelated images, in name order."""
    return Scan(track_stills(map(read_image, list_images(folder)), setup), f"keypoints {version()}")


class Observed(NamedTuple):
    times: np.ndarray
    """(frames,)"""
    seen: list[np.ndarray]
    """What the tracker observed, as arrays with a row for each frame."""
    features: Series | None


def observe_all(
    recording: Recording,
    view: View,
    tracker: Tracker,
    describe: Descriptor | None = None,
    cache: frame_cache.Writer | None = None,
    progress: Progress = silently,
) -> Observed:
    """Decode every frame once, and give it to the tracker, the descriptor and the frame cache, on all cores."""
    assert recording.pictures is not None

    def work(batch: _Batch) -> tuple[tuple[np.ndarray, ...], dict[float, np.ndarray], list[bytes]]:
        times = [frame.time for frame in batch.frames]
        pictures = [view.clean(frame.picture) for frame in batch.frames]
        vectors = {times[i]: describe(pictures[i], view) for i in batch.described} if describe else {}
        jpegs = [cache.encode(picture) for picture in pictures] if cache else []
        return (np.array(times), *tracker.observe(pictures)), vectors, jpegs

    batch_size = int(np.clip(_BATCH_PIXELS // view.keep.size, 1, _MOST_IN_BATCH))
    parts, features, count = [], dict[float, np.ndarray](), 0
    for seen, vectors, jpegs in on_all_cores(work, _batches(recording.pictures.stream(), batch_size)):
        parts.append(seen)
        features |= vectors
        if cache:
            cache.write(jpegs)
        count += len(seen[0])
        progress(min(1, count / recording.pictures.count), "Tracking the tongue")
    times, *columns = map(np.concatenate, zip(*parts, strict=True))
    series = Series(np.array(list(features)), np.array(list(features.values()))) if describe else None
    return Observed(times, columns, series)


class _Batch(NamedTuple):
    frames: list[Frame]
    described: list[int]
    """Which of them get a feature vector."""


def _batches(frames: Iterator[Frame], size: int) -> Iterator[_Batch]:
    last_described = -np.inf
    while batch := list(islice(frames, size)):
        described = []
        for index, frame in enumerate(batch):
            if frame.time - last_described >= _DESCRIBED_EVERY:
                last_described = frame.time
                described.append(index)
        yield _Batch(batch, described)


def _towards(contours: Contours, setup: Setup) -> Contours:
    """Another program's points, reversed if the user says that the tip is at the end where they start."""
    if setup.tip is None or tip_is_right(contours.points) == (setup.tip == "right"):
        return contours
    return replace(contours, points=contours.points[:, ::-1], confidence=contours.confidence[:, ::-1])
