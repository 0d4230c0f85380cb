"""Carry a line from one day's picture to another's, in which the probe lies differently."""

import numpy as np

from tongue.articulation.observation import pose_onto
from tongue.articulation.probe import as_complex, as_points


def moved_with_tongue(points: np.ndarray, before: np.ndarray, now: np.ndarray) -> np.ndarray:
    """`points` (k, 2), moved, turned and scaled as the tongue's mean contour has been from `before` to `now`.

    All are seen through a `Window`, which turns a tongue upright with its tip on the right.
    """
    turn, shift = pose_onto(as_complex(before, 1), as_complex(now, 1))
    return as_points(turn * as_complex(points, 1) + shift, 1)
