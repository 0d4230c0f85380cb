"""Find the fan and the tongue in a scanner's screen, and which way the tongue faces."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from tongue.core.options import Box, Setup
from tongue.core.threads import on_all_cores
from tongue.io.recording import spread
from tongue.io.ult import USUAL_DEPTH_MM
from tongue.tracking.network import Keypoints, predict
from tongue.tracking.window import Window

_COARSE = 256
_FINALISTS = 3


@dataclass(frozen=True, eq=False)
class View:
    """Where the tongue is in a recording's pictures."""

    box: Box
    window: Window
    presence: float
    """The probability that this is a tongue at all."""
    keep: np.ndarray
    """255 on the pixels to keep, 0 on screen text and bright surrounds."""
    interlaced: bool

    def clean(self, picture: np.ndarray) -> np.ndarray:
        return (one_field(picture) if self.interlaced else picture) & self.keep

    def mm_per_px(self, depth_mm: float | None = None) -> float:
        return (depth_mm or USUAL_DEPTH_MM) / (self.box[3] - self.box[1])


def find_view(pictures: Sequence[np.ndarray], *, aspect: float = 1.0, setup: Setup = Setup()) -> View:
    """Search a few pictures from one recording, or a single still.

    Whatever moves proposes a place. The network looks at each place every way round and reframes it on the points
    that it finds; the surest view wins.
    """
    interlaced = _is_combed(pictures)
    pictures = [one_field(picture) for picture in pictures] if interlaced else pictures
    height, width = pictures[0].shape
    given = setup.box and _clipped(setup.box, width, height)
    keep = _without_surround(pictures)
    if given:
        keep &= cv2.rectangle(np.zeros_like(keep), given[:2], (given[2] - 1, given[3] - 1), 255, -1)
    pictures = [picture & keep for picture in pictures]
    regions = [given] if given else _regions(pictures)

    sides = [setup.tip == "left"] if setup.tip else [False, True]
    starts = [
        Window(
            (left + right) / 2,
            top + (bottom - top) * (0.42 if down else 0.58),
            1.25 * (bottom - top),
            side,
            down,
            aspect,
        )
        for left, top, right, bottom in regions
        for side in sides
        for down in (False, True)
    ]
    few = [pictures[i] for i in spread(len(pictures), 2)]
    tried = sorted(on_all_cores(partial(_reframe, few), starts), key=_merit, reverse=True)
    close = [window for window, seen in tried[:_FINALISTS] if _merit((window, seen)) > 0.4 * _merit(tried[0])]
    window, seen = max(on_all_cores(partial(_reframe, pictures), close or [tried[0][0]]), key=_merit)
    box = given or _fan(regions, np.median(seen.points, axis=0), width, height)
    return View(box, window, float(np.percentile(seen.presence, 70)), keep, interlaced)


def one_field(picture: np.ndarray) -> np.ndarray:
    """An interlaced picture with its odd rows redrawn from the even ones."""
    even, result = picture[::2], picture.copy()
    result[1 : 2 * len(even) - 1 : 2] = cv2.addWeighted(even[:-1], 0.5, even[1:], 0.5, 0)
    return result


def _is_combed(pictures: Sequence[np.ndarray]) -> bool:
    """Rows two apart are more alike than neighbours only if alternate rows come from different moments."""
    if len(pictures[0]) < 8:
        return False
    near, far = (np.array([cv2.norm(p[gap:], p[:-gap], cv2.NORM_L2SQR) for p in pictures]) for gap in (1, 2))
    return bool(np.mean(near > far) >= 0.2)


def _without_surround(pictures: Sequence[np.ndarray]) -> np.ndarray:
    """Mask whatever is bright in every picture and either touches the edge or is plainly drawn, not scanned."""
    darkest, brightest = np.minimum.reduce(pictures), np.maximum.reduce(pictures)
    white = (darkest > 225).astype(np.uint8)
    _, parts = cv2.connectedComponents(white)
    edge = np.concatenate([parts[0], parts[-1], parts[:, 0], parts[:, -1]])
    framing = np.bincount(edge) > 0.1 * len(edge)
    drawn = np.isin(parts, np.flatnonzero(framing)) & (white > 0)
    if len(pictures) > 2:
        moving = cv2.blur((brightest - darkest > 24).astype(np.float32), (15, 15))
        if moving.max() > 0.5:
            drawn |= (darkest > 110) & (brightest - darkest < 24) & (moving < 0.15)
    return cv2.bitwise_not(cv2.dilate(drawn.astype(np.uint8) * 255, np.ones((3, 3), np.uint8)))


def _regions(pictures: Sequence[np.ndarray]) -> list[Box]:
    """Boxes around the largest areas that move, and around all that is lit."""
    height, width = pictures[0].shape
    lit = cv2.boundingRect((cv2.medianBlur(np.maximum.reduce(pictures), 5) > 12).astype(np.uint8))
    x, y, wide, tall = lit if min(lit[2:]) >= 16 else (0, 0, width, height)
    scale = min(1.0, _COARSE / max(wide, tall))
    size = max(1, round(wide * scale)), max(1, round(tall * scale))
    small = np.array([cv2.resize(p[y : y + tall, x : x + wide], size, interpolation=cv2.INTER_AREA) for p in pictures])
    motion = cv2.medianBlur(small.std(axis=0).astype(np.float32), 3)
    moving = (motion > max(0.6, 0.08 * float(np.percentile(motion, 99)))).astype(np.uint8)
    moving = cv2.morphologyEx(moving, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    boxes: list[Box] = []
    for gap in (1, 21):  # a dark fan moves in patches, which the wider gap joins
        joined = cv2.morphologyEx(moving, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8), borderValue=0)
        stats = cv2.connectedComponentsWithStats(joined)[2][1:]
        for left, top, across, down, area in stats[np.argsort(-stats[:, 4])][:3]:
            if area > 0.1 * stats[:, 4].max() and min(across, down) > 12:
                corners = np.array([left, top, left + across, top + down]) / scale + (x, y, x, y)
                boxes.append(_clipped(corners, width, height))
    for left, top, right, bottom in boxes[:1]:
        if right - left > 1.6 * (bottom - top):  # perhaps two views side by side
            boxes += [(left, top, (left + right) // 2, bottom), ((left + right) // 2, top, right, bottom)]
    boxes.append((x, y, x + wide, y + tall))
    return [box for i, box in enumerate(boxes) if all(_overlap(box, other) < 0.7 for other in boxes[:i])]


def _reframe(pictures: Sequence[np.ndarray], window: Window) -> tuple[Window, Keypoints]:
    for _ in range(2):
        seen = predict(pictures, [window] * len(pictures))
        framed = [(w.x, w.y, w.size) for w in map(window.around, seen.points)]
        x, y, size = np.average(framed, axis=0, weights=seen.presence + 1e-6)
        window = replace(window, x=float(x), y=float(y), size=float(size))
    return window, seen


def _merit(trial: tuple[Window, Keypoints]) -> float:
    """On weak evidence, as from one faint picture, the usual way round wins: upright, with the tip on the right."""
    window, seen = trial
    if window.upside_down:
        return 0.7 * float(seen.confidence.mean())
    return float(seen.confidence.mean()) + 0.2 / len(seen.presence) * (not window.mirrored)


def _fan(regions: Sequence[Box], points: np.ndarray, width: int, height: int) -> Box:
    """The first region, which is the tightest, that holds most of the points; widened to hold them all."""

    def holds(box: Box) -> bool:
        return bool(((points >= box[:2]) & (points <= box[2:])).all(axis=1).mean() > 0.7)

    corners = np.vstack([points, np.reshape(next(filter(holds, regions), regions[-1]), (2, 2))])
    return _clipped([*corners.min(axis=0), *corners.max(axis=0)], width, height)


def _clipped(box: Sequence[float] | np.ndarray, width: int, height: int) -> Box:
    left, top = int(np.clip(box[0], 0, width - 1)), int(np.clip(box[1], 0, height - 1))
    return left, top, int(np.clip(box[2], left + 1, width)), int(np.clip(box[3], top + 1, height))


def _overlap(one: Box, other: Box) -> float:
    """Intersection over union."""
    shared = np.prod(np.maximum(0, np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2])))
    return float(shared / (sum((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other)) - shared))
