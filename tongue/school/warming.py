"""Load what judging needs while the user gets ready, so that the first verdict comes as fast as the rest."""

import threading
from contextlib import suppress

from tongue.articulation.model import shipped_model
from tongue.core.errors import TongueError
from tongue.core.onnx_runtime import session
from tongue.core.phonetics import dictionary
from tongue.speech import acoustics, encoder, scoring, verification
from tongue.tracking import network


def warm_up() -> None:
    """The speech model is downloaded if it has not been yet."""
    dictionary()
    shipped_model()
    for weights in (network.WEIGHTS, encoder.fetch(), acoustics.WEIGHTS, verification.WEIGHTS, scoring.WEIGHTS):
        session(weights)


def warm_up_aside() -> None:
    def quietly() -> None:
        with suppress(TongueError):  # a lesson says for itself that the speech model could not be downloaded
            warm_up()

    threading.Thread(target=quietly, daemon=True).start()
