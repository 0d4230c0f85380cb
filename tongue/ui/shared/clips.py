"""The frames, contours and audio of a stretch of a lesson, for the player and the report."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from tongue.articulation.tracing import LEAST_CONFIDENCE
from tongue.core.reading import Reading, per_reading
from tongue.explanation.mouth import Posed, Roof, posed
from tongue.explanation.targets import target_contours
from tongue.feedback.translation import _
from tongue.io.audio import AUDIO_RATE, wav_bytes
from tongue.io.movie import BLUE, ORANGE, draw
from tongue.store import media
from tongue.store.database import Store
from tongue.store.recordings import Stored, load_playback, load_reading, samples_between
from tongue.tracking import frame_cache
from tongue.tracking.msd import spline
from tongue.tracking.window import Window
from tongue.ui.shared.acoustics import waveform
from tongue.ui.shared.explaining import palate_in
from tongue.ui.shared.matching import Part
from tongue.ui.shared.parts import data_url

_MOST_FRAMES = 600
_WAVEFORM_COLUMNS = 400


@dataclass(frozen=True)
class Clip:
    """What playback.js takes. Places are in the picture's pixels, and lists have an entry for each frame, or none."""

    label: str
    model: bool
    moments: np.ndarray
    times: np.ndarray
    frames: np.ndarray
    points: np.ndarray
    confident: np.ndarray
    target: np.ndarray
    imported: np.ndarray
    palate: np.ndarray
    pictures: list[bytes]
    audio: bytes | None = None
    waveform: np.ndarray = field(default_factory=lambda: np.zeros(0))
    spectrogram: bytes | None = None
    formants: np.ndarray = field(default_factory=lambda: np.zeros(0))
    palate_label: str = ""


def clip(store: Store, part: Part, label: str) -> Clip:
    """The whole part, with its audio. A long one is thinned, but keeps every frame that a peak can trace back to."""
    rows = np.zeros(0, int)
    if part.reading.has_contours:
        on_path = part.reading.contours.nearest(part.moments)
        first, last = on_path[[0, -1]]
        rows = np.union1d(on_path, np.arange(first, last + 1, 1 + (last - first) // _MOST_FRAMES))
    silent, samples = _silent_clip(store, part, label, rows), audio_of(store, part)
    if samples is None:
        return silent
    return replace(silent, audio=wav_bytes(samples, AUDIO_RATE), waveform=waveform(samples, _WAVEFORM_COLUMNS).round(2))


def one_frame(store: Store, part: Part, label: str, time: float) -> Clip:
    """A clip of nothing but the frame at a time on the part's own clock."""
    rows = [part.reading.contours.nearest(time)] if part.reading.has_contours else []
    return _silent_clip(store, replace(part, moments=part.moments[[0, -1]]), label, np.array(rows, int))


def _silent_clip(store: Store, part: Part, label: str, rows: np.ndarray) -> Clip:
    contours, playback = part.reading.contours, _playback(store, part)
    imported = playback.overlays.get("imported")
    palate = palate_in(store, part.stored, part.reading, playback) if part.stored and len(rows) else None
    label_of_palate, target = "" if palate is None else _("palate"), None
    if part.is_learner and len(rows) and (tongue := posed(part.reading)):
        target, roof = _target_and_roof(part.reading, tongue, palate)
        if palate is None:
            palate = tongue.in_picture(part.reading, roof.points[None], contours.times[rows[:1]])[0]
            label_of_palate = _("typical palate")

    def in_picture(points: Any) -> np.ndarray:
        return np.zeros(0) if points is None or not len(points) else playback.window.from_picture(points).round(1)

    return Clip(
        label,
        part.is_model,
        part.moments,
        contours.times[rows],
        contours.frames[rows],
        points=in_picture(contours.points[rows]),
        confident=contours.confidence[rows].mean(axis=1) >= LEAST_CONFIDENCE,
        target=in_picture(None if target is None else target[rows]),
        imported=in_picture(imported and np.array([imported.at(time) for time in contours.times[rows]])),
        palate=in_picture(palate),
        pictures=_pictures(store, part.stored, playback, rows),
        palate_label=label_of_palate,
    )


def picture_at(store: Store, stored: Stored, time: float) -> np.ndarray:
    """The cached frame nearest to a time; black if the recording has no pictures."""
    row = load_reading(store, stored).contours.nearest(time)
    return _decoded(_pictures(store, stored, _stored_playback(store, stored), np.array([row])))


def still(store: Store, part: Part, time: float) -> str:
    """The frame at a time on the part's own clock, with its contour and any target, as a data URL. The part must
    have contours."""
    frame = one_frame(store, part, "", time)
    picture = cv2.resize(_decoded(frame.pictures), None, fx=2, fy=2)
    for target in frame.target:
        for dash in np.split(2 * spline(target, 120) + 0.5, 30)[::2]:
            picture = draw(picture, dash, BLUE)
    return picture_url(draw(picture, 2 * spline(frame.points[0]) + 0.5, ORANGE if part.is_learner else BLUE))


def picture_url(picture: np.ndarray) -> str:
    """An RGB picture as a data URL, which unlike a served file cannot be fetched by anyone else."""
    return data_url(cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes(), "image/jpeg")


def audio_of(store: Store, part: Part) -> np.ndarray | None:
    """Samples at `AUDIO_RATE`."""
    if part.audio is not None or part.stored is None:
        return part.audio
    return samples_between(store, part.stored, part.moments[0], part.moments[-1])


def _decoded(pictures: list[bytes]) -> np.ndarray:
    if not pictures:
        return np.zeros((frame_cache.SIDE, frame_cache.SIDE), np.uint8)
    return frame_cache.decode(pictures[0])


def _pictures(store: Store, stored: Stored | None, playback: media.Playback, rows: np.ndarray) -> list[bytes]:
    if stored is None or playback.film_ends is None or not len(rows):
        return []
    return frame_cache.read_frames(store.media / stored.media / media.FRAMES, playback.film_ends, rows.tolist())


def _playback(store: Store, part: Part) -> media.Playback:
    return _stored_playback(store, part.stored) if part.stored else _model_playback(part.reading)


_stored_playback = lru_cache(maxsize=12)(load_playback)


@per_reading
def _model_playback(reading: Reading) -> media.Playback:
    return media.Playback(frame_cache.window_around(reading.contours) if reading.has_contours else Window(0, 0, 1))


@per_reading
def _by_palate(_reading: Reading) -> dict[bytes, tuple[np.ndarray | None, Roof]]:
    return {}


def _target_and_roof(reading: Reading, tongue: Posed, palate: np.ndarray | None) -> tuple[np.ndarray | None, Roof]:
    """Where the tongue should be in each frame, (frames, points, 2), and the roof of the mouth."""
    known, key = _by_palate(reading), b"" if palate is None else palate.tobytes()
    if key not in known:
        known[key] = target_contours(reading, reading.contours.times, palate), tongue.roof(reading, palate)
    return known[key]
