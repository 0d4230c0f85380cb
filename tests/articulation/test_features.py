from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from benchmarks.simulated import reader
from tests import made
from tongue.articulation.profile import profile, profile_of
from tongue.articulation.shape import shape_measures
from tongue.trajectories.mutis import DIMENSIONS, mutis

READING = reader(1, text=made.TEXT)


def test_mutis_agrees_with_a_plain_reading_of_the_paper():
    fan = cv2.resize(made.pictures(1, text="see")[0][5].picture, (640, 480))
    picture = (255 * np.log1p(ndimage.median_filter(fan, 3, mode="nearest").astype(float)) / np.log(256)).round()
    down, across = (ndimage.sobel(picture, axis, mode="mirror") for axis in (0, 1))
    direction = (np.arctan2(down, across) / (np.pi / 4)).round() % 8
    planes = np.dstack([np.hypot(down, across) * (direction == d) for d in range(8)])
    blocks = np.array(
        [planes[32 * y : 32 * y + 96 : 2, 32 * x : 32 * x + 96].sum(axis=(0, 1)) for y in range(13) for x in range(18)]
    )
    assert mutis(fan).shape == (DIMENSIONS,) == (1872,)
    np.testing.assert_allclose(mutis(fan), (blocks / (blocks.sum(axis=1, keepdims=True) + 1e-9)).ravel(), atol=0.005)


@given(st.floats(-0.6, 0.6), st.floats(0.2, 5), st.booleans(), st.floats(0.8, 1.2))
def test_the_profile_ignores_turn_size_side_and_pixel_shape(turn, scale, mirrored, aspect):
    moved = (READING.contours.points @ (1, 1j)) * scale * np.exp(1j * turn) + 30
    points = np.dstack([moved.real * (-1 if mirrored else 1) / aspect, moved.imag])
    heights = profile(replace(READING.contours, points=points), READING.spans, aspect).heights
    assert abs(heights - profile_of(READING).heights).mean() < 0.004


@given(st.floats(0.1, 100), st.floats(-3, 3))
def test_shape_measures_of_known_curves(scale, turn):
    def measures(curve):
        moved = curve * scale * np.exp(1j * turn)
        return shape_measures(np.column_stack([moved.real, moved.imag]))

    along = np.linspace(0, 1, 30)
    line, half = measures(along + 0j), measures(np.exp(1j * np.pi * along))
    assert list(line.values()) == pytest.approx([0, 1, 0], abs=1e-6)
    assert [half["curvature_index"], half["dorsum_excursion"]] == pytest.approx([np.pi, 0.5], rel=0.03)
    assert measures(along + 0.2j * np.sin(2 * np.pi * along))["inflections"] == 2
