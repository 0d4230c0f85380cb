"""`python -m benchmarks.lettering`: how much of a name drawn on real scans is covered, and how much of the tongue."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.data import DATA
from tongue.io.files import open_recording
from tongue.tracking import frame_cache
from tongue.tracking.lettering import find_lettering
from tongue.tracking.msd import spline
from tongue.tracking.network import predict
from tongue.tracking.view import View, find_view

INKS = {"white": (255, 0.35), "small": (200, 0.22), "large": (160, 0.7), "grey": (100, 0.35), "dim": (60, 0.5)}
"""Each name's grey level, and its size as OpenCV's font scale in the frame cache."""


def stored(pictures: list[np.ndarray], view: View, lettering: np.ndarray | None = None) -> list[np.ndarray]:
    window = frame_cache.window_for(view)
    return [frame_cache.decode(frame_cache.encode(view.clean(picture), window, lettering)) for picture in pictures]


def covered(pictures: list[np.ndarray], view: View) -> np.ndarray:
    """What is blacked out when the frames are stored, or when they are read."""
    at_first = frame_cache.lettering_in(pictures, view)
    return np.asarray(at_first | find_lettering(stored(pictures, view, at_first)))


def shares(path: Path, rng: np.random.Generator) -> Iterator[tuple[str, float]]:
    source = open_recording(path).pictures
    assert source is not None
    pictures = source.glimpse()
    view = find_view(pictures, aspect=source.aspect)
    window = frame_cache.window_for(view)
    keypoints = predict([view.clean(picture) for picture in pictures], [view.window] * len(pictures)).points
    tongue = np.vstack([spline(points[:11]) for points in window.from_picture(keypoints)])
    x, y = tongue.round().astype(int).clip(0, frame_cache.SIDE - 1).T
    yield "the tongue, with no name", covered(pictures, view)[y, x].mean()

    zoom = abs(window.step[1])
    for name, (grey, size) in INKS.items():
        middle, baseline = window.to_picture(np.array([frame_cache.SIDE / 2, rng.uniform(40, 200)]))
        ink, corner = np.zeros_like(pictures[0]), (round(middle - 100 * size * zoom), round(baseline))
        cv2.putText(ink, "Tanaka, Aiko", corner, 0, size * zoom, 255, max(1, round(1.5 * size * zoom)), cv2.LINE_AA)
        named = [(picture + (grey - picture.astype(float)) * ink / 255).astype(np.uint8) for picture in pictures]
        yield f"a {name} name", covered(named, view)[window.cut(ink) > 60].mean()


def main() -> None:
    clips = [path for folder in ("same-words", "scanners") for path in sorted((DATA / folder).iterdir())]
    clips = [path for path in clips if path.suffix in (".avi", ".mp4")] + sorted(DATA.glob("sentences/*.mp4"))[1::4]
    rng = np.random.default_rng(1)
    rows = [dict(shares(path, rng)) for path in clips]
    for name in rows[0]:
        found = np.array([row[name] for row in rows])
        print(
            f"{name}: mean {found.mean():.1%}, from {found.min():.0%} to {found.max():.0%}; "
            f"nine tenths or more in {(found >= 0.9).sum()} of {len(found)} clips"
        )


if __name__ == "__main__":
    main()
