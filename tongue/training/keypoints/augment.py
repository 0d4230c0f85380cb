"""Turn labelled frames into training windows that look like other speakers and other scanners."""

from collections.abc import Sequence

import cv2
import numpy as np
import skimage.data

from tongue.tracking.window import SIDE, Window
from tongue.training.keypoints.labels import Labelled

Rng = np.random.Generator
_GRID = np.stack(np.meshgrid(np.arange(SIDE), np.arange(SIDE)), -1).astype(np.float32)
_GUESSED_WEIGHT = 0.3
_PHOTOS = (
    "camera",
    "coins",
    "moon",
    "page",
    "text",
    "brick",
    "grass",
    "gravel",
    "clock",
    "astronaut",
    "chelsea",
    "coffee",
)


class Augmenter:
    def __init__(self, frames: Sequence[Labelled], rng: Rng) -> None:
        self.frames, self.rng = frames, rng
        self.fans = [_fan_mask(frame.picture) for frame in frames]
        self.photos = [np.atleast_3d(getattr(skimage.data, name)())[..., 0] for name in _PHOTOS]
        _, speaker, counts = np.unique([f.speaker for f in frames], return_inverse=True, return_counts=True)
        weights = counts[speaker] ** -0.5 * np.where([f.guessed for f in frames], _GUESSED_WEIGHT, 1)
        self.weights = weights / weights.sum()

    def sample(self) -> tuple[np.ndarray, np.ndarray, bool]:
        """A window, its points, and whether it shows an upright tongue that faces right."""
        rng = self.rng
        index = rng.choice(len(self.frames), p=self.weights)
        frame, fan = self.frames[index], self.fans[index]
        window = Window(0, 0, 0).around(frame.points)
        source, points = _distort(window, frame.points, rng)
        soft = cv2.GaussianBlur(frame.picture, (0, 0), max(0.3, 0.38 * window.size / SIDE))
        picture = cv2.remap(soft, source[..., 0], source[..., 1], cv2.INTER_LINEAR).astype(np.float32)
        inside = cv2.remap(fan, source[..., 0], source[..., 1], cv2.INTER_NEAREST) > 0
        apex_y = np.flatnonzero(fan.any(axis=1))[-1] + 12
        across, up = source[..., 0] - fan.shape[1] / 2, float(apex_y) - source[..., 1]
        angle, depth = np.arctan2(across, up), np.hypot(across, up)

        kind = rng.random()
        floor = float(np.percentile(picture[inside][::7], 5)) if inside.any() else 0.0
        echo = np.maximum(picture - floor, 0)
        if kind < 0.025:  # a lifted probe, or tissue with no tongue surface
            fade = np.clip((depth - rng.uniform(35, 55)) / 12, 0, 1)
            echo = echo * (1 - fade) + fade * np.abs(_noise(rng, rng.integers(30, SIDE))) * rng.choice([1, 6, 25])
        elif rng.random() < 0.2:  # another speaker's tissue as clutter
            other = self.frames[int(rng.integers(len(self.frames)))].picture[:, ::-1].astype(np.float32)
            ghost = cv2.remap(other, source[..., 0], source[..., 1], cv2.INTER_LINEAR)
            echo += (
                np.minimum(ghost, np.percentile(ghost[::4, ::4], 90)) * echo.std() / (ghost.std() + 5) * rng.random()
            )
        picture = _rescan(echo, angle, rng) + floor * rng.choice([0, 1, rng.uniform(0, 1.8)])
        if rng.random() < 0.15:
            inside &= np.abs(angle) < rng.uniform(0.62, 1.0)
        picture = np.where(inside, picture, rng.choice([0, 255, rng.uniform(0, 90)], p=[0.82, 0.05, 0.13]))
        if 0.025 <= kind < 0.055:
            picture = self._photo()
        picture = _screen(np.clip(picture, 0, 255).astype(np.uint8), rng)
        if 0.055 <= kind < 0.125:
            picture = picture[:, ::-1]
        elif 0.125 <= kind < 0.14:
            picture = picture[::-1, :: rng.choice([-1, 1])]
        return picture, points, kind >= 0.14

    def _photo(self) -> np.ndarray:
        rng = self.rng
        if rng.random() < 0.4:
            drawing = rng.uniform(0, 140) + _noise(rng, rng.integers(3, SIDE)) * rng.choice([0, 3, 20, 70])
            for _ in range(rng.integers(5)):
                x, y, wide, tall, shade = rng.integers(0, [SIDE, SIDE, 50, 50, 256]).tolist()
                if rng.random() < 0.5:
                    cv2.rectangle(drawing, (x, y, wide, tall), shade, -1)
                else:
                    cv2.ellipse(drawing, (x, y), (wide, tall), 0, 0, 360, shade, -1)
            return drawing
        photo = np.rot90(self.photos[rng.integers(len(self.photos))], int(rng.integers(4)))
        x, y = rng.uniform(0.3, 0.7, 2) * photo.shape[::-1]
        picture = Window(x, y, len(photo) * rng.uniform(0.2, 1.2)).cut(np.ascontiguousarray(photo))
        return 255 * (picture / 255) ** rng.uniform(0.7, 3)


def _fan_mask(picture: np.ndarray) -> np.ndarray:
    lit = (cv2.medianBlur(picture, 3) > 4).astype(np.uint8)
    lit[(picture > 235).mean(axis=1) > 0.95] = 0
    lit[:, (picture > 235).mean(axis=0) > 0.95] = 0
    opened = cv2.morphologyEx(lit, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    hull = cv2.convexHull(cv2.findNonZero(cv2.dilate(opened, np.ones((3, 3), np.uint8))))
    return cv2.fillConvexPoly(np.zeros_like(lit), hull, 1)  # a dark fan is lit only in patches


def _noise(rng: Rng, cells: int | np.integer) -> np.ndarray:
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def _distort(window: Window, points: np.ndarray, rng: Rng) -> tuple[np.ndarray, np.ndarray]:
    """Each window pixel's place in the frame, and where the points land. One in seven is framed badly, as in
    a search."""
    loose = rng.random() < 0.14
    scale = window.size / SIDE * np.exp(rng.uniform(-0.25, 0.7) if loose else rng.normal(0, 0.09))
    turn, stretch, shear = rng.normal(0, [0.17, 0.07, 0.05])
    matrix = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    matrix = scale * matrix @ np.array([[np.exp(stretch), shear], [0, np.exp(-stretch)]])
    centre = np.array([window.x, window.y]) + rng.normal(0, 0.11 if loose else 0.035, 2) * window.size
    cells = rng.integers(3, 6)
    bend = np.stack([_noise(rng, cells), _noise(rng, cells)], -1) * np.float32(rng.uniform(0, 15) / cells)
    source = ((_GRID + bend - (SIDE - 1) / 2) @ matrix.T + centre).astype(np.float32)
    straight = (points - centre) @ np.linalg.inv(matrix).T + (SIDE - 1) / 2
    landed = np.nan_to_num(straight).astype(np.float32)
    for _ in range(6):  # invert the bend by fixed-point steps
        shift = cv2.remap(bend, landed[None, :, 0], landed[None, :, 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        landed = (np.nan_to_num(straight) - shift[0]).astype(np.float32)
    return source, np.where(np.isfinite(straight), landed, np.nan).astype(np.float32)


def _rescan(echo: np.ndarray, angle: np.ndarray, rng: Rng) -> np.ndarray:
    """Another scanner's gain, dynamic range, shadows, speckle and smoothing."""
    top = float(np.percentile(echo[::2, ::2], 99.7)) + 4
    x = (echo / top) ** float(np.exp(rng.normal(0, 0.25)))
    if rng.random() < 0.2:
        x = np.maximum(x - rng.uniform(0, 0.3), 0)
    if rng.random() < 0.6:
        x *= np.exp(_noise(rng, rng.integers(2, 7)) * rng.uniform(0, 0.4))
    if rng.random() < 0.25:
        x *= 1 - rng.uniform(0.5, 1) * np.exp(-(((angle - rng.uniform(-1, 1)) / rng.uniform(0.04, 0.2)) ** 2))
    if rng.random() < 0.2:  # a haze of tissue echo
        x += (
            rng.uniform(0, 0.25)
            * np.abs(1 + 0.5 * _noise(rng, 4))
            * np.abs(1 + 0.4 * _noise(rng, rng.integers(40, 110)))
        )
    if rng.random() < 0.35:
        x *= np.abs(1 + _noise(rng, rng.integers(40, SIDE)) * rng.uniform(0, 0.3))
    x = x.astype(np.float32)
    filtering = rng.random()
    if filtering < 0.15:
        x = cv2.GaussianBlur(x, (0, 0), rng.uniform(0.4, 1.4))
    elif filtering < 0.27:
        x = cv2.medianBlur(x, int(rng.choice([3, 5])))
    elif filtering < 0.37:
        x = x + (x - cv2.GaussianBlur(x, (0, 0), rng.uniform(1, 5))) * rng.uniform(0, 1)
    return x * min(top * np.exp(rng.normal(0, 0.4)), 330)


def _screen(picture: np.ndarray, rng: Rng) -> np.ndarray:
    """Screen text, rulers, a cut edge and compression."""
    if rng.random() < 0.15:
        for _ in range(rng.integers(1, 7)):
            text = "".join(map(chr, rng.integers(45, 123, rng.integers(1, 7))))
            place = int(rng.choice([-8, SIDE - 30]) + rng.integers(15)), int(rng.integers(SIDE))
            cv2.putText(
                picture, text, place, cv2.FONT_HERSHEY_SIMPLEX, rng.uniform(0.2, 0.4), int(rng.integers(120, 256))
            )
    if rng.random() < 0.08:
        picture[:: rng.choice([1, 6, 12]), rng.integers(-25, 25)] = rng.integers(100, 256)
    if rng.random() < 0.12:
        np.rot90(picture, int(rng.integers(4)))[: rng.integers(1, 28)] = rng.choice([0, 0, 255, 60])
    if rng.random() < 0.15:
        _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])
        picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return picture
