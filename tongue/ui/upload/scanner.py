"""Show what was found in a recording's picture, and let the teacher correct it."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
import streamlit as st

from tongue.core.options import Options, Setup, Side
from tongue.io.movie import BLUE, draw
from tongue.io.recording import Recording
from tongue.school import scanners
from tongue.store.database import Store
from tongue.tracking.msd import spline
from tongue.tracking.network import predict
from tongue.tracking.scan import NotUltrasound, check_view, view_of
from tongue.tracking.scanners import signature
from tongue.tracking.view import View
from tongue.ui.shared.clips import picture_url
from tongue.ui.shared.parts import notice, reporting

Drawing = Callable[[], None]


class Preview:
    """A recording's glimpses, kept between reruns of the page."""

    def __init__(self, recording: Recording) -> None:
        assert recording.pictures is not None
        self.recording, self.glimpses = recording, recording.pictures.glimpse()
        self.screen = signature(self.glimpses)
        self._views: dict[Setup, tuple[View, str]] = {}

    def found(self, setup: Setup) -> tuple[View, str]:
        """The view, and the clearest frame with the crop and the contour drawn."""
        setup = replace(setup, depth_mm=None)
        if setup not in self._views:
            view = view_of(self.recording, self.glimpses, setup)
            seen = predict([view.clean(picture) for picture in self.glimpses], [view.window] * len(self.glimpses))
            best = int(seen.confidence.mean(axis=1).argmax())
            left, top, right, bottom = view.box
            frame = np.array([(left, top), (right - 1, top), (right - 1, bottom - 1), (left, bottom - 1), (left, top)])
            picture = draw(draw(self.glimpses[best], spline(seen.points[best, :11])), frame, BLUE)
            size = round(400 * view.window.aspect * picture.shape[1] / len(picture)), 400
            self._views[setup] = view, picture_url(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
        return self._views[setup]


def correct_setup(store: Store, preview: Preview, options: Options, key: str) -> Options:
    """The picture and its controls, for a stored recording. They start from the set-up in `options`."""
    setup, draw_picture = setup_controls(store, preview, options.setup, key)
    draw_picture()
    return replace(options, setup=setup)


def setup_controls(
    store: Store, preview: Preview, start: Setup, key: str, *, use_remembered: bool = False
) -> tuple[Setup, Drawing]:
    """The teacher's corrections, and the slow step that draws the picture above them.

    With `use_remembered`, the picture shows the set-up kept for this scanner until something is corrected.
    """
    (height, width), top = preview.glimpses[0].shape, st.container()
    with st.expander("Correct the crop, side or depth"):
        tip, box = _side(start.tip, key), None
        if st.checkbox("Crop by hand", bool(start.box), key=f"crop-{key}"):
            known = start.box or preview.found(Setup())[0].box
            across = st.slider("Left and right", 0, width, known[::2], key=f"across-{key}")
            down = st.slider("Top and bottom", 0, height, known[1::2], key=f"down-{key}")
            box = across[0], down[0], across[1], down[1]
        depth = st.number_input(
            "Depth of the box in mm",
            20.0,
            300.0,
            start.depth_mm,
            5.0,
            placeholder="from the file, else 80",
            key=f"depth-{key}",
        )
    setup = Setup(box, tip, depth)

    def draw_picture() -> None:
        with top:
            kept = scanners.remembered(store, preview.screen) if use_remembered and setup == Setup() else Setup()
            _show(preview, setup if kept == Setup() else _offer_to_forget(store, preview, kept, key))

    return setup, draw_picture


def _offer_to_forget(store: Store, preview: Preview, kept: Setup, key: str) -> Setup:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Shown with the corrections remembered for this scanner.", width="content")
        if st.button("Forget them", key=f"forget-{key}"):
            scanners.remember(store, preview.screen, Setup())
            st.rerun()
    return kept


def _show(preview: Preview, setup: Setup) -> None:
    view, picture = preview.found(setup)
    st.html(f'<img class="preview" alt="A frame with the crop and the contour drawn" src="{picture}">')
    with reporting():
        try:
            check_view(preview.recording, view, setup)
        except NotUltrasound as refusal:
            if preview.recording.sound is None:
                raise
            notice("info", f"{refusal} If it has speech, it will be a lesson of audio alone.")
            return
        side = "left" if view.window.mirrored else "right"
        st.caption(f"The blue box is the crop, and the orange line the tongue, with its tip on the {side}.")


def side_control(start: Setup, key: str) -> Setup:
    """For contours that have no pictures."""
    return Setup(tip=_side(start.tip, key))


def _side(start: Side | None, key: str) -> Side | None:
    sides: list[Side | None] = [None, "left", "right"]
    return st.radio(
        "The tongue’s tip is on the",
        sides,
        sides.index(start),
        lambda s: s or "side found",
        f"tip-{key}",
        horizontal=True,
    )
