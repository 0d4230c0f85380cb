"""A speaker's anatomy, taken from their passage so that a live target can be placed on their tongue."""

from tongue.articulation.fit import Anatomy, fit, speaker_of
from tongue.articulation.model import shipped_model
from tongue.articulation.probe import as_points
from tongue.articulation.tracing import kinds_of
from tongue.core.reading import Reading


def anatomy_of(reading: Reading) -> Anatomy | None:
    """None unless the reading has keypoints that are in step with English words."""
    model, traced = shipped_model(), "keypoints" in kinds_of(reading) and reading.offset is not None
    speaker = speaker_of(reading, "keypoints", model) if traced else None
    if speaker is None or speaker.out_of_step:
        return None
    return Anatomy(as_points(speaker.rest.conj(), 1), fit(speaker, model.weighing.stiffness).gain)
