"""Trace every frame of a take or a try, as `tracking.scan` does a file's, using what the overlay has tracked."""

from array import array

import numpy as np

from tongue.core.signals import Contours, silently
from tongue.live.overlay import Overlay, frames_tongue, stacked
from tongue.tracking import frame_cache
from tongue.tracking.keypoints import KeypointTracker
from tongue.tracking.network import Keypoints
from tongue.tracking.view import View

_PACKED_EVERY = 100
"""Frames. Small arrays take many times the memory of their numbers."""


class Tracing:
    """`origin` is the overlay's time at this tracing's zero."""

    def __init__(self, view: View, overlay: Overlay, origin: float, cache: frame_cache.Writer) -> None:
        self.view, self.tracker = view, KeypointTracker(view)
        self._overlay, self._origin, self.cache = overlay, origin, cache
        self._times = array("d")
        self._seen: list[Keypoints] = []

    def add(self, time: float, picture: np.ndarray) -> None:
        """`picture` has been cleaned by the view."""
        known = self._overlay.seen_at(self._origin + time, self.view)
        self._seen.append(known or Keypoints(*self.tracker.observe([picture])))
        self.cache.write([self.cache.encode(picture)])
        self._times.append(time)
        if len(self._times) % _PACKED_EVERY == 0:
            self._seen[-_PACKED_EVERY:] = [stacked(self._seen[-_PACKED_EVERY:])]

    def stayed_in_view(self) -> bool:
        return frames_tongue(self.view.window, stacked(self._seen))

    def contours(self) -> Contours:
        if not self._seen:
            return Contours.empty()
        return self.tracker.trace(np.array(self._times), stacked(self._seen), silently)
