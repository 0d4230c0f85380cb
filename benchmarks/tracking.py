"""The keypoint tracker against hand labels, and against itself on altered clips."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from benchmarks.data import DATA, altered
from tongue.core.signals import TONGUE_POINTS
from tongue.io.files import open_recording
from tongue.io.movie import BLUE, draw
from tongue.io.recording import Recording, indexed
from tongue.tracking.keypoints import track_stills
from tongue.tracking.msd import distance_to, msd, spline
from tongue.tracking.scan import Scan, scan
from tongue.training.keypoints.labels import Labelled, read_labelled

Row = dict[str, object]
_BORDER = 90

_without_val = patch("tongue.tracking.network.WEIGHTS", Path(__file__).with_name("keypoints-without-val.onnx"))
"""The shipped network as it was before its last steps of training, which add the speakers of contours/val."""


@dataclass(frozen=True)
class Stills:
    frames: list[Labelled]
    points: np.ndarray
    confidence: np.ndarray
    pixels: np.ndarray
    mm: np.ndarray


def _measured(frames: list[Labelled], points: np.ndarray, confidence: np.ndarray) -> Stills:
    pixels = np.array([msd(frame.points[:11], found) for frame, found in zip(frames, points, strict=True)])
    return Stills(frames, points, confidence, pixels, pixels * [frame.mm_per_px for frame in frames])


@_without_val
def track_as_video() -> Stills:
    """Each speaker's frames as one recording: one view, and one window a frame. They are not consecutive, so they are
    put a second apart, where smoothing does nothing."""
    frames, found = read_labelled(DATA / "contours" / "val"), []
    for speaker, group in groupby(frames, lambda frame: frame.speaker):
        pictures = [frame.picture for frame in group]
        video = indexed(np.arange(len(pictures), dtype=float), pictures.__getitem__)
        found.append(scan(Recording(Path(speaker), len(pictures), video)).contours)
    return _measured(frames, np.vstack([c.points for c in found]), np.vstack([c.confidence for c in found]))


@_without_val
def track_as_stills() -> Stills:
    frames = read_labelled(DATA / "contours" / "val")
    found = track_stills(frame.picture for frame in frames)
    return _measured(frames, found.points, found.confidence)


def by_speaker(stills: Stills) -> Iterator[Row]:
    names = np.array([frame.speaker for frame in stills.frames])
    for name, rows in {**{name: names == name for name in sorted(set(names))}, "all": names == names}.items():
        mm, pixels = stills.mm[rows], stills.pixels[rows]
        row: Row = {
            "speaker": name,
            "frames": rows.sum(),
            "mean mm": f"{mm.mean():.3f}",
            "95th percentile mm": np.percentile(mm, 95),
        }
        yield row | {"mean px": pixels.mean(), "95th percentile px": np.percentile(pixels, 95)}


def by_point(stills: Stills) -> Iterator[Row]:
    pairs = [(f.points[:11] * f.mm_per_px, p * f.mm_per_px) for f, p in zip(stills.frames, stills.points, strict=True)]
    for i, name in enumerate(TONGUE_POINTS):
        yield {
            "point": name,
            "to the labelled point": np.nanmean([np.linalg.norm(hand[i] - found[i]) for hand, found in pairs]),
            "to the labelled contour": np.nanmean([distance_to(found[i : i + 1], hand) for hand, found in pairs]),
            "confidence": stills.confidence[:, i].mean(),
        }


def misses(stills: Stills) -> Row:
    doubted = np.argsort(stills.confidence.mean(axis=1))[: round(len(stills.mm) / 10)]
    return {"misses over 2 mm": (stills.mm > 2).sum(), "in the least confident tenth": (stills.mm[doubted] > 2).sum()}


def clips(overlays: Path | None) -> Iterator[Row]:
    strips = []
    for path in sorted(p for p in (DATA / "scanners").iterdir() if p.suffix in (".avi", ".mp4")):
        recording = open_recording(path)
        plain = scan(recording)
        assert plain.view is not None
        last = plain.view.keep.shape[1] - 1
        yield {
            "clip": path.name,
            "tip": "left" if plain.view.window.mirrored else "right",
            "confidence": float(np.median(plain.contours.confidence)),
            "mirrored": _moved(recording, plain, np.fliplr, lambda p, last=last: p * (-1, 1) + (last, 0)),
            "in a white frame": _moved(
                recording, plain, lambda p: np.pad(p, _BORDER, constant_values=255), lambda p: p - _BORDER
            ),
        }
        strips.append(_strip(recording, plain))
    if overlays:
        cv2.imwrite(str(overlays), np.vstack(strips)[..., ::-1])


def _moved(
    recording: Recording, plain: Scan, change: Callable[..., np.ndarray], back: Callable[..., np.ndarray]
) -> float:
    assert recording.pictures is not None and plain.mm_per_px is not None
    points = back(scan(replace(recording, pictures=altered(recording.pictures, change))).contours.points)
    return float(np.linalg.norm(points - plain.contours.points, axis=2).mean() * plain.mm_per_px)


def _strip(recording: Recording, scanned: Scan) -> np.ndarray:
    assert recording.pictures is not None and scanned.view is not None
    chosen, box, tiles = np.linspace(0, len(scanned.contours.times) - 1, 7).astype(int)[1:-1], scanned.view.box, []
    for row, frame in enumerate(recording.pictures.stream()):
        if row in chosen:
            picture = cv2.rectangle(
                draw(frame.picture, spline(scanned.contours.points[row])), box[:2], box[2:], BLUE, 2
            )
            tiles.append(cv2.resize(picture, (380, 260), interpolation=cv2.INTER_AREA))
    return np.hstack(tiles)
