"""Compare a learner's tongue with native speakers', from ultrasound. `read` and `compare` do the main job."""

from importlib import import_module
from typing import TYPE_CHECKING

from tongue.core.errors import TongueError
from tongue.core.options import Options, Setup, Training

if TYPE_CHECKING:
    from tongue.pipeline import compare, read
    from tongue.trajectories.results import Method

__all__ = ["Method", "Options", "Setup", "TongueError", "Training", "compare", "read"]

_HEAVY = {"read": "pipeline", "compare": "pipeline", "Method": "trajectories.results"}


def __getattr__(name: str) -> object:
    if name not in _HEAVY:
        raise AttributeError(f"module 'tongue' has no attribute '{name}'")
    return getattr(import_module(f"tongue.{_HEAVY[name]}"), name)
