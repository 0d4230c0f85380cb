"""The frames, contours and sound of a stretch of a lesson, for the player and the report."""

import wave
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from tongue.core.numerics import mean
from tongue.io.audio import wav_bytes
from tongue.io.movie import draw
from tongue.store import media
from tongue.store.comparisons import Lesson
from tongue.store.database import Store
from tongue.store.recordings import Stored, load_playback, load_reading
from tongue.tracking import frame_cache
from tongue.tracking.msd import spline
from tongue.ui.shared.parts import data_url

MARGIN = 0.08
"""Seconds shown before and after a word."""

_MOST_FRAMES = 300
_SURE = 0.3


@dataclass(frozen=True, eq=False)
class Part:
    """One speaker's share of a stretch."""

    stored: Stored
    moments: np.ndarray
    """This speaker's rising times at the same steps of the DTW path as every other part's."""


def parts_of(lesson: Lesson, start: float, end: float, natives: int) -> list[Part]:
    """The learner between two times, and the nearest natives who said the same."""
    curves = lesson.comparison.curves
    inside = np.flatnonzero((curves.times >= start) & (curves.times <= end))
    order = np.argsort(mean(curves.distances[:, inside], axis=1))
    usable = [(r, i) for i in order if (r := lesson.references[i]) and np.isfinite(curves.matched[i, inside]).any()]
    if not usable:
        return [Part(lesson.learner, np.array([start - MARGIN, end + MARGIN]))]
    times = curves.times[inside]

    def padded(moments: np.ndarray) -> np.ndarray:
        known = np.isfinite(moments)
        rising = np.maximum.accumulate(np.interp(times, times[known], moments[known]))
        return np.concatenate([[rising[0] - MARGIN], rising, [rising[-1] + MARGIN]])

    return [
        Part(lesson.learner, padded(times)),
        *(Part(r, padded(curves.matched[i, inside])) for r, i in usable[:natives]),
    ]


def clip(store: Store, part: Part, label: str) -> dict[str, Any]:
    """What player.js takes."""
    contours, playback = load_reading(store, part.stored).contours, load_playback(store, part.stored)
    first, last = contours.nearest(part.moments[[0, -1]])
    rows = np.arange(first, last + 1, 1 + (last - first) // _MOST_FRAMES)
    palate, imported = (playback.overlays.get(name) for name in ("palate", "imported"))
    sound = _sound(store, part.stored, *part.moments[[0, -1]])

    def listed(points: np.ndarray) -> list[list[float] | None]:
        return [None if np.isnan(x + y) else [x, y] for x, y in playback.window.from_picture(points).round(1).tolist()]

    return {
        "label": label,
        "moments": part.moments.tolist(),
        "times": contours.times[rows].tolist(),
        "frames": contours.frames[rows].tolist(),
        "points": [listed(points) for points in contours.points[rows]],
        "imported": [listed(imported.at(time)) for time in contours.times[rows]] if imported else [],
        "sure": (contours.confidence[rows].mean(axis=1) >= _SURE).tolist(),
        "palate": listed(palate.points[np.isfinite(palate.points).sum(axis=(1, 2)).argmax()]) if palate else [],
        "pictures": [data_url(jpeg, "image/jpeg") for jpeg in _pictures(store, part.stored, playback, rows)],
        "sound": sound and data_url(sound, "audio/wav"),
    }


def picture_at(store: Store, stored: Stored, time: float) -> np.ndarray:
    """The film's frame nearest to a time; black if the recording is contours alone."""
    row = int(load_reading(store, stored).contours.nearest(time))
    for jpeg in _pictures(store, stored, load_playback(store, stored), np.array([row])):
        return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))
    return np.zeros((frame_cache.SIDE, frame_cache.SIDE), np.uint8)


def still(store: Store, stored: Stored, time: float, colour: tuple[int, int, int]) -> str:
    """That frame with its contour, as a data URL."""
    contours = load_reading(store, stored).contours
    points = load_playback(store, stored).window.from_picture(spline(contours.points[contours.nearest(time)]))
    return picture_url(draw(cv2.resize(picture_at(store, stored, time), None, fx=2, fy=2), 2 * points + 0.5, colour))


def picture_url(picture: np.ndarray) -> str:
    """An RGB picture as a data URL, which unlike a served file cannot be fetched by anyone else."""
    return data_url(cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes(), "image/jpeg")


def _pictures(store: Store, stored: Stored, playback: media.Playback, rows: np.ndarray) -> list[bytes]:
    ends = playback.film_ends
    return [] if ends is None else frame_cache.read_frames(store.media / stored.media / media.FILM, ends, rows.tolist())


def _sound(store: Store, stored: Stored, start: float, end: float) -> bytes | None:
    """Silence stands in for whatever lies outside the recording."""
    path = store.media / stored.media / media.SOUND
    if not path.exists():
        return None
    with wave.open(str(path)) as file:
        rate = file.getframerate()
        samples, first = np.zeros(round((end - start) * rate)), round(start * rate)
        file.setpos(int(np.clip(first, 0, file.getnframes())))
        room = samples[max(0, -first) :]
        found = np.frombuffer(file.readframes(len(room)), "<i2")
        room[: len(found)] = found / 32767
    return wav_bytes(samples, rate)
