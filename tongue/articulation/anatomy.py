"""A speaker's anatomy, kept from their passage so that their drills can be judged."""

import numpy as np

from tongue.articulation.fit import Anatomy, fit, seconds_seen, speaker_of
from tongue.articulation.model import NativeModel, shipped_model
from tongue.articulation.probe import as_points
from tongue.articulation.tracing import Kind, kinds_of
from tongue.core.geometry import POINTS
from tongue.core.reading import Reading

_LEAST_SECONDS = 1.0


def anatomy_of(reading: Reading, model: NativeModel | None = None) -> Anatomy | None:
    """None if the reading has too little English in which the tongue is seen and in step."""
    model, kinds = model or shipped_model(), kinds_of(reading)
    kind: Kind = "keypoints" if "keypoints" in kinds else "outline"
    speaker = speaker_of(reading, kind, model) if kinds and reading.offset is not None else None
    if speaker is None or seconds_seen(speaker) < _LEAST_SECONDS or not speaker.in_step.fits(model.weighing):
        return None
    fitted = fit(speaker, speaker.natives.on_axes(speaker.natives.targets))
    rest = as_points(speaker.rest.conj(), 1) if kind == "keypoints" else np.full((POINTS, 2), np.nan)
    return Anatomy(rest, fitted.vigour, fitted.noise)
