"""Small array operations that NumPy lacks."""

import numpy as np


def mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of what is not NaN; NaN, with no warning, if there is nothing."""
    count = np.isfinite(values).sum(axis=axis)
    return np.asarray(np.nansum(values, axis=axis) / np.where(count, count, np.nan))
