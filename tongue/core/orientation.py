"""Which way a tongue faces."""

import numpy as np


def tip_is_right(points: np.ndarray) -> bool:
    """Whether contours (..., k, 2) that run from root to tip have the tip on the right. Missing points are NaN."""
    return bool(np.nansum(np.diff(points[..., 0], axis=-1)) >= 0)
