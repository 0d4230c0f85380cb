"""The interface that the three trackers share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from tongue.core.on_demand import ensure_torch
from tongue.core.options import Options
from tongue.core.signals import Contours, Progress, silently
from tongue.tracking.edges import EdgeTracker
from tongue.tracking.keypoints import KeypointTracker
from tongue.tracking.view import View


class Tracker(Protocol):
    name: str
    """The method and its version."""

    def observe(self, pictures: Sequence[np.ndarray]) -> tuple[np.ndarray, ...]:
        """What it needs from some cleaned pictures, as small arrays with a row for each. Runs on many threads."""

    def trace(self, times: np.ndarray, seen: Sequence[np.ndarray], progress: Progress) -> Contours:
        """The contours, from all that it saw."""


def tracker_for(
    options: Options,
    view: View,
    glimpses: Sequence[np.ndarray],
    model: Path | None = None,
    progress: Progress = silently,
) -> Tracker:
    """`model` is the file in which the autoencoder keeps what it has learned of this speaker."""
    if options.tracker == "keypoints":
        return KeypointTracker(view)
    edges = EdgeTracker(view, glimpses)
    if options.tracker == "edges":
        return edges
    ensure_torch(progress)
    from tongue.tracking.autoencoder import AutoencoderTracker

    return AutoencoderTracker(edges, options.training, model)
