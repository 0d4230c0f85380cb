"""One pass over a recording's pictures, which feeds the tracker, MUTIS and the film."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from tongue.core.errors import BadFile
from tongue.core.notes import Note
from tongue.core.options import Options, Setup
from tongue.core.orientation import tip_is_right
from tongue.core.signals import Contours, Frame, Progress, Series, part_of, silently
from tongue.core.threads import on_all_cores
from tongue.io.images import list_images, read_image
from tongue.io.recording import Recording
from tongue.tracking import frame_cache
from tongue.tracking.keypoints import track_stills
from tongue.tracking.network import version
from tongue.tracking.trackers import Tracker, tracker_for
from tongue.tracking.view import View, find_view

_BATCH_PIXELS = 4_000_000
LEAST_PRESENCE = 0.3
_POOR = 0.35

_DESCRIBED_EVERY = 1 / 40
"""Seconds between the frames that MUTIS describes: the paper's are 1/30 apart, and more add nothing."""

Descriptor = Callable[[np.ndarray, View], np.ndarray]
"""Gives a picture's feature vector."""

_REMEMBERED_VIEWS = 8
_views: dict[object, View] = {}
_searching = threading.Lock()


@dataclass(frozen=True, eq=False)
class Scan:
    contours: Contours
    tracker: str
    view: View | None = None
    mm_per_px: float | None = None
    mutis: Series | None = None
    film_ends: np.ndarray | None = None

    @property
    def notes(self) -> tuple[Note, ...]:
        return (Note("faint_tongue"),) if self.view and np.median(self.contours.confidence.mean(axis=1)) < _POOR else ()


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
        raise BadFile(recording.path, "does not look like ultrasound of a tongue seen from the side")


def scan(
    recording: Recording,
    options: Options = Options(),
    *,
    describe: Descriptor | None = None,
    film_file: BinaryIO | None = None,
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
    lettering = frame_cache.lettering_in(glimpses, view) if film_file else None
    times, seen, features, ends = observe_all(
        recording, view, tracker, describe, film_file, part_of(progress, 0, share), lettering
    )
    contours = tracker.trace(times, seen, part_of(progress, share, 1))
    if not np.isfinite(contours.points).any():
        raise BadFile(recording.path, f"shows too little of the tongue for the {options.tracker} tracker")
    stated = None if options.setup.depth_mm else recording.mm_per_unit
    return Scan(contours, tracker.name, view, stated or view.mm_per_px(options.setup.depth_mm), features, ends)


def scan_stills(folder: Path, setup: Setup = Setup()) -> Scan:
    """Track a folder of unrelated images, in name order."""
    return Scan(track_stills(map(read_image, list_images(folder)), setup), f"keypoints {version()}")


def observe_all(
    recording: Recording,
    view: View,
    tracker: Tracker,
    describe: Descriptor | None = None,
    film_file: BinaryIO | None = None,
    progress: Progress = silently,
    lettering: np.ndarray | None = None,
) -> tuple[np.ndarray, list[np.ndarray], Series | None, np.ndarray | None]:
    """Every frame's time, what the tracker saw, MUTIS, and where each frame ends in the film."""
    assert recording.pictures is not None
    window, frames, described = frame_cache.window_for(view), recording.pictures.stream(), [-np.inf]

    def batches() -> Iterator[tuple[list[Frame], list[int]]]:
        while batch := list(islice(frames, np.clip(_BATCH_PIXELS // view.keep.size, 1, 12))):
            chosen = []
            for index, frame in enumerate(batch):
                if describe and frame.time - described[-1] >= _DESCRIBED_EVERY:
                    described.append(frame.time)
                    chosen.append(index)
            yield batch, chosen

    def work(job: tuple[list[Frame], list[int]]) -> tuple[tuple[np.ndarray, ...], list[np.ndarray], list[bytes]]:
        pictures = [view.clean(frame.picture) for frame in job[0]]
        small = [frame_cache.encode(picture, window, lettering) for picture in pictures] if film_file else []
        moments = np.array([frame.time for frame in job[0]])
        vectors = [describe(pictures[i], view) for i in job[1]] if describe else []
        return (moments, *tracker.observe(pictures)), vectors, small

    parts, features, sizes, count = [], [], [], 0
    for seen, vectors, small in on_all_cores(work, batches()):
        parts.append(seen)
        features += vectors
        sizes += [film_file.write(frame) for frame in small] if film_file else []
        count += len(seen[0])
        progress(min(1, count / recording.pictures.count), "Tracking the tongue")
    times, *columns = map(np.concatenate, zip(*parts, strict=True))
    series = Series(np.array(described[1:]), np.array(features)) if describe else None
    return times, columns, series, np.cumsum(sizes) if film_file else None


def _towards(contours: Contours, setup: Setup) -> Contours:
    """Another program's points, reversed if the user says that the tip is at the end where they start."""
    if setup.tip is None or tip_is_right(contours.points) == (setup.tip == "right"):
        return contours
    return replace(contours, points=contours.points[:, ::-1], confidence=contours.confidence[:, ::-1])
