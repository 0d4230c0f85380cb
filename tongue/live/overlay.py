"""Track the newest frame as soon as it comes. Frames that arrive meanwhile are passed over, here and only here."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tongue.core.errors import explain
from tongue.core.options import Setup
from tongue.core.signals import TONGUE_POINTS, Contours, Frame, silently
from tongue.live.devices import Decoder, Packet
from tongue.tracking import frame_cache
from tongue.tracking.keypoints import KeypointTracker
from tongue.tracking.network import Keypoints
from tongue.tracking.scan import LEAST_PRESENCE
from tongue.tracking.view import View, find_view
from tongue.tracking.window import Window

_REMEMBERED = 600
"""Frames whose keypoints are kept."""
_MOST_WAITING = 30
"""Frames. If even decoding falls further behind, it starts again from the next keyframe."""
_GLIMPSES, _GLIMPSE_EVERY = 8, 0.2
_SEARCH_EVERY = 4.0
"""Seconds between searches for a tongue that is not in view."""
_LOST_AFTER, _FROZEN_AFTER, _AWAY_AFTER = 0.5, 1.5, 2.0
_MOST_SHIFT, _MOST_GROWTH = 0.12, 0.2
"""Shares of a window's size by which the tongue may have moved or grown before it needs another."""


@dataclass(frozen=True, eq=False)
class Shown:
    """One frame of the overlay."""

    time: float
    jpeg: bytes
    """As in the frame cache: around the tongue, or the whole screen until a tongue has been found."""
    window: Window
    points: np.ndarray | None
    """(11, 2) in pixels of the screen; None while no tongue is seen."""
    state: str
    """searching, lost, frozen or tracking."""


def frames_tongue(window: Window, seen: Keypoints) -> bool:
    """Whether a window is near the one that `find_view` would give for the frames that were seen through it."""
    framed = [(w.x, w.y, w.size) for w in map(window.around, seen.points[:: 1 + len(seen.points) // 200])]
    x, y, size = np.median(framed, axis=0)
    shift = np.hypot(x - window.x, y - window.y) / window.size
    is_there = np.percentile(seen.presence, 70) >= LEAST_PRESENCE
    return bool(is_there and shift < _MOST_SHIFT and abs(size / window.size - 1) < _MOST_GROWTH)


def stacked(seen: Sequence[Keypoints]) -> Keypoints:
    return Keypoints(*map(np.concatenate, zip(*seen, strict=True)))


class Overlay:
    """A thread that calls `show` with the newest frame, or `fail` with a sentence. `setup_for` gives what is known
    of the scanner in some glimpses."""

    def __init__(
        self, show: Callable[[Shown], None], fail: Callable[[str], None], setup_for: Callable[[list[np.ndarray]], Setup]
    ) -> None:
        self.view: View | None = None
        self.placed_at = self._newest = -np.inf
        """When the probe came under this chin. Earlier frames may be of another student."""
        self.setup_for, self._show, self._fail = setup_for, show, fail
        self._waiting: list[Packet] = []
        self._changed = threading.Condition()
        self._seen: dict[int, Keypoints] = {}
        """By the frame's time in whole milliseconds."""
        self._glimpses: deque[Frame] = deque(maxlen=_GLIMPSES)
        self._is_open, self._is_pinned, self._is_searching = True, False, False
        self._searched = self._last_present = self._last_moved = -np.inf
        threading.Thread(target=self._work, daemon=True, name="tongue-overlay").start()

    def add(self, packet: Packet) -> None:
        with self._changed:
            if packet.is_keyframe and len(self._waiting) > _MOST_WAITING:
                self._waiting.clear()
            self._waiting.append(packet)
            self._newest = packet.time
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_open = False
            self._changed.notify()

    def use(self, view: View | None, *, pinned: bool = False) -> None:
        """Look through this view. One that is pinned stays until `unpin`."""
        with self._changed:
            self.view, self._is_pinned, self._seen = view, pinned, {}

    def search_again(self) -> None:
        if not self._is_pinned:
            self.use(None)
            self._searched = -np.inf

    def expect_another_student(self) -> None:
        self.placed_at = self._newest

    def unpin(self) -> None:
        self._is_pinned = False

    def seen_at(self, time: float, view: View) -> Keypoints | None:
        """The keypoints of a frame, if it was tracked here through this very view."""
        with self._changed:
            return self._seen.get(round(1000 * time)) if view is self.view else None

    def recent(self) -> Contours:
        """The last few hundred frames that were tracked through the present view, since `placed_at`."""
        with self._changed:
            view, seen = self.view, {ms: one for ms, one in self._seen.items() if ms / 1000 > self.placed_at}
        if view is None or not seen:
            return Contours.empty()
        return KeypointTracker(view).trace(np.array(list(seen)) / 1000, stacked(list(seen.values())), silently)

    def _work(self) -> None:
        decoder = Decoder()
        try:
            while packets := self._next_packets():
                for passed_over in packets[:-1]:
                    decoder.skip(passed_over)
                frame = Frame(packets[-1].time, decoder.picture(packets[-1]))
                self._glimpse(frame)
                self._show(self._track(frame))
                if self._needs_search(frame.time):
                    self._is_searching = True
                    pictures = [glimpse.picture for glimpse in self._glimpses]
                    threading.Thread(target=self._search, args=[pictures], daemon=True).start()
        except Exception as error:
            self._fail(explain(error))

    def _next_packets(self) -> list[Packet]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or not self._is_open)
            packets, self._waiting = self._waiting, []
            return packets if self._is_open else []

    def _glimpse(self, frame: Frame) -> None:
        last = self._glimpses[-1] if self._glimpses else None
        if last is None or frame.time - last.time >= _GLIMPSE_EVERY:
            if last is None or not _is_repeat(frame.picture, last.picture):
                self._last_moved = frame.time
            self._glimpses.append(frame)

    def _track(self, frame: Frame) -> Shown:
        view = self.view
        if view is None:
            height, width = frame.picture.shape
            whole = Window(width / 2, height / 2, max(height, width), side=frame_cache.SIDE)
            return Shown(frame.time, frame_cache.encode(frame.picture, whole), whole, None, "searching")
        picture, tracker = view.clean(frame.picture), KeypointTracker(view)
        seen = Keypoints(*tracker.observe([picture]))
        with self._changed:
            if view is self.view:
                self._seen[round(1000 * frame.time)] = seen
                if len(self._seen) > _REMEMBERED:
                    del self._seen[next(iter(self._seen))]
        if seen.presence[0] >= LEAST_PRESENCE:
            if frame.time - self._last_present > _AWAY_AFTER:
                self.placed_at = frame.time
            self._last_present = frame.time
        window = frame_cache.window_for(view)
        points = seen.points[0, : len(TONGUE_POINTS)]
        shown = Shown(frame.time, frame_cache.encode(picture, window), window, points, "tracking")
        if frame.time - self._last_present > _LOST_AFTER:
            return replace(shown, points=None, state="lost")
        return replace(shown, state="frozen") if frame.time - self._last_moved > _FROZEN_AFTER else shown

    def _needs_search(self, now: float) -> bool:
        if self._is_searching or self._is_pinned or len(self._glimpses) < _GLIMPSES:
            return False
        if now - self._searched < _SEARCH_EVERY:
            return False
        self._searched = now
        with self._changed:
            view, lately = self.view, [seen for ms, seen in self._seen.items() if now - ms / 1000 < _SEARCH_EVERY]
        return view is None or (bool(lately) and not frames_tongue(view.window, stacked(lately)))

    def _search(self, pictures: list[np.ndarray]) -> None:
        """While the probe is away from the chin, the last view stays."""
        try:
            view = find_view(pictures, setup=self.setup_for(pictures))
            with self._changed:
                if view.presence >= LEAST_PRESENCE and not self._is_pinned:
                    self.use(view)
                    self._last_present = self._glimpses[-1].time
                self._searched = self._glimpses[-1].time
        except Exception as error:
            self._fail(explain(error))
        finally:
            self._is_searching = False


def _is_repeat(picture: np.ndarray, other: np.ndarray) -> bool:
    """Whether two pictures differ by no more than a codec would make them. Live speckle never stands still."""
    return bool(np.mean(cv2.absdiff(picture, other) > 8) < 0.001)
