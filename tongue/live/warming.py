"""Load what judging needs while the student gets ready, so that the first verdict comes as fast as the rest."""

from tongue.articulation.model import shipped_model
from tongue.core.onnx_runtime import session
from tongue.core.phonetics import dictionary
from tongue.speech import acoustics, scoring, wav2vec2


def warm_up() -> None:
    """The speech model is downloaded if it has not been yet."""
    dictionary()
    shipped_model()
    for weights in (wav2vec2.FRONT_END, wav2vec2.fetch(), acoustics.WEIGHTS, scoring.WEIGHTS):
        session(weights)
