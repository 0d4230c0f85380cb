"""Where the tongue should be, in the speaker's own picture."""

import numpy as np

from tongue.articulation.fit import Fit, Speaker, fit, speaker_of
from tongue.articulation.gestures import gestures_of, symbol_of
from tongue.articulation.model import shipped_model
from tongue.articulation.observation import pose_onto
from tongue.articulation.probe import flat, steadied
from tongue.articulation.tracing import Kind, kinds_of, tracing_of
from tongue.core.geometry import POINTS
from tongue.core.reading import Reading
from tongue.core.signals import Contours, Word
from tongue.speech.phones import made_by_tongue

_LEAST_GAIN = 0.8
"""A speaker who hardly moves is still shown nearly a native's movement."""


def target_contours(reading: Reading, times: np.ndarray) -> np.ndarray | None:
    """(times, 11, 2) in the reading's picture: NaN between words, and None if the model cannot follow the reading."""
    model, kind = shipped_model(), _surface_kind(reading)
    speaker = speaker_of(reading, kind, model) if kind and reading.offset is not None else None
    if not kind or not speaker or speaker.out_of_step:
        return None
    fitted, tracing = fit(speaker, model.weighing.stiffness), tracing_of(reading, kind)
    rising, order = np.unique(times, return_inverse=True)
    points = tracing.unmirrored(target_points(speaker, fitted, rising + speaker.lag))
    points = tracing.unmirrored(steadied(reading).as_filmed(points, rising))
    points[speaker.observation.gestures.at(rising) < 0] = complex(np.nan, np.nan)
    return tracing.in_picture(points[order])


def target_for(word: Word, phone_index: int, recent: Contours) -> np.ndarray | None:
    """(11, 2): the middle of one phone of a word, placed on the tongue of the last few seconds.

    None if no tongue was seen, or the picture cannot show that phone.
    """
    reading = Reading("recent", recent)
    kind, gestures = _surface_kind(reading), gestures_of([word])
    asked = np.flatnonzero(gestures.phone == phone_index)
    if not kind or not len(asked) or not made_by_tongue(symbol_of(gestures.unit[asked[0]])):
        return None
    tracing, natives, picture = tracing_of(reading, kind), shipped_model().natives[kind], steadied(reading)
    if not tracing.seen.any():
        return None
    usual = tracing.points[tracing.seen].mean(axis=0)
    turn, shift = pose_onto(usual, natives.rest)
    rest = usual * turn + shift
    middle = (gestures.start[asked] + gestures.end[asked]) / 2
    posed = rest + natives.movement(gestures, middle)
    filmed = picture.as_filmed(tracing.unmirrored((posed - shift) / turn), recent.times[-1:])
    return np.asarray(tracing.in_picture(tracing.unmirrored(filmed))[0])


def target_points(speaker: Speaker, fitted: Fit, times: np.ndarray) -> np.ndarray:
    """(times, 11) complex, like the speaker's tracing: the model's movement about the speaker's own shape."""
    seen, gain = speaker.observation, max(fitted.gain, _LEAST_GAIN)
    strayed = speaker.moved - gain * speaker.natives.movement(seen.gestures, seen.times)
    across, up = np.split(seen.slow_part(flat(strayed), times), 2, axis=1)
    posed = speaker.rest + across + 1j * up + gain * speaker.natives.movement(seen.gestures, times)
    turn, shift = speaker.pose
    return np.asarray((posed[:, :POINTS] - shift) / turn)


def _surface_kind(reading: Reading) -> Kind | None:
    return next((kind for kind in kinds_of(reading) if kind != "landmarks"), None)
