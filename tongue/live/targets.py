"""Where the tongue should be, in the live picture: the model's shape for a phone, or that of a good try."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tongue.articulation.placement import moved_with_tongue
from tongue.core.signals import Contours, Phone
from tongue.explanation.targets import target_for
from tongue.live.drills import Prompt
from tongue.live.overlay import Overlay
from tongue.store.attempts import Filmed
from tongue.store.palates import Palate
from tongue.tracking import frame_cache
from tongue.tracking.view import View
from tongue.tracking.window import Window

_LEAST_FRAMES = 30
_EARLY, _LATE = 0.04, 0.15
"""Seconds by which a phone's picture may come before or after its audio. Capture cards are slower than microphones."""


class _Placement(NamedTuple):
    view: View
    placed_at: float
    basis: Contours
    targets: dict[Prompt, np.ndarray | None]


class Targets:
    """They are placed by some seconds of the tongue, once each time that the probe is placed or the view changes. A
    target that followed the tongue all the time would retreat from a student who held the right shape."""

    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay
        self._placed: _Placement | None = None
        self.own: Filmed | None = None
        """A good try to aim at, in place of the model."""

    def refit(self, seconds: float) -> None:
        """Place them by the last seconds, in which the student has talked."""
        view, placed_at, recent = self._overlay.view, self._overlay.placed_at, self._overlay.recent()
        if view and len(recent.times) >= _LEAST_FRAMES:
            rows = recent.times > recent.times[-1] - seconds
            last = {name: value[rows] for name, value in vars(recent).items()}
            self._placed = _Placement(view, placed_at, replace(recent, **last), {})

    def _placement(self) -> _Placement | None:
        placed, overlay = self._placed, self._overlay
        if placed is None or placed.view is not overlay.view or placed.placed_at != overlay.placed_at:
            self._placed = None
            self.refit(np.inf)
        return self._placed

    def usual(self) -> np.ndarray | None:
        """(k, 2): the mean contour by which the targets are placed."""
        placed = self._placement()
        return None if placed is None else mean_contour(placed.basis)

    def of_model(self, prompt: Prompt) -> np.ndarray | None:
        """(k, 2) in pixels of the screen. None until the tongue is seen, or if the picture cannot show the phone."""
        if (placed := self._placement()) is None:
            return None
        if prompt not in placed.targets:
            placed.targets[prompt] = target_for(prompt.word, prompt.phone, placed.basis)
        return placed.targets[prompt]

    def place(self, palate: Palate) -> np.ndarray | None:
        """A palate from another day, in pixels of the screen."""
        if (placed := self._placement()) is None:
            return None
        window = frame_cache.window_for(placed.view)
        now = window.from_picture(mean_contour(placed.basis))
        return window.to_picture(moved_with_tongue(palate.points, palate.tongue, now))

    def chosen(self, prompt: Prompt, sound: str) -> np.ndarray | None:
        """The student's own try if one is chosen and the prompt is for its `sound`; else the model's."""
        own, usual, view = self.own, self.usual(), self._overlay.view
        if own is None or usual is None or view is None or prompt.sound != sound:
            return self.of_model(prompt)
        return moved_like(own, usual, view.window)


def mean_contour(contours: Contours) -> np.ndarray:
    return np.asarray(np.average(contours.points, 0, contours.confidence.mean(axis=1) + 1e-6))


def moved_like(own: Filmed, usual: np.ndarray, window: Window) -> np.ndarray:
    """A try's best contour, in a picture whose tongue now has this `usual` shape."""
    shape, before = (own.window.from_picture(points) for points in (own.contours.points[own.row], own.usual))
    return window.to_picture(moved_with_tongue(shape, before, window.from_picture(usual)))


def best_row(contours: Contours, phone: Phone, target: np.ndarray | None) -> int:
    """The frame of a phone that comes nearest to the target; with no target, its middle one."""
    rows = np.flatnonzero((contours.times >= phone.start - _EARLY) & (contours.times <= phone.end + _LATE))
    if target is None or not len(rows):
        return int(contours.nearest((phone.start + phone.end) / 2))
    return int(rows[np.linalg.norm(contours.points[rows] - target, axis=2).mean(axis=1).argmin()])
