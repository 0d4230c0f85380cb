"""Contours in millimetres, on a simulated speaker."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.simulated import reader
from tongue.trajectories.posing import axes_of, polar, shapes_at

READING = reader(1, text="red rain rock look late car see")


@given(st.floats(-0.6, 0.6), st.floats(0.5, 2), st.booleans(), st.sampled_from([1.0, 0.9]))
def test_millimetres_do_not_depend_on_the_probes_angle_the_zoom_or_the_screen(turn, zoom, mirrored, aspect):
    def in_mm(contours, aspect, mm_per_unit):
        axes = axes_of(contours, READING.spans, aspect, mm_per_unit)
        return axes.to_mm(shapes_at(contours, READING.spans.mean(axis=1), aspect).points)

    turned = READING.contours.points @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    points = turned * zoom * ((-1 if mirrored else 1) / aspect, 1) + (40, -7)
    moved = in_mm(replace(READING.contours, points=points), aspect, 0.2 / zoom)
    assert moved == pytest.approx(in_mm(READING.contours, 1, 0.2), abs=1e-6)
    assert (np.diff(polar(moved.mean(axis=0))[0]) < 0).all()


def test_a_moment_far_from_any_frame_is_unseen_and_other_contours_get_eleven_points():
    contours = READING.contours
    sparse = replace(contours, points=contours.points[:, ::2].copy(), confidence=contours.confidence[:, ::2] * 0.5)
    sparse.points[0, 2:] = np.nan
    shapes = shapes_at(sparse, np.array([0, 1, contours.times[-1] + 1]), 1)
    assert list(shapes.seen) == [False, True, False]
    assert shapes.points[1, [0, -1]] == pytest.approx(contours.points[60, [0, -1]])
    assert list(shapes.confidence[1]) == [0.5] * 11
