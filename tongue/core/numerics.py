"""Small array operations that NumPy lacks."""

import numpy as np
from numpy.typing import ArrayLike


def mean(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of what is not NaN; NaN, with no warning, if there is nothing."""
    count = np.isfinite(values).sum(axis=axis)
    return np.asarray(np.nansum(values, axis=axis) / np.where(count, count, np.nan))


def auc(wrong: ArrayLike, good: ArrayLike) -> float:
    """The probability that a wrong word's score is above a good word's. A tie counts half."""
    below, not_above = (np.sort(good).searchsorted(wrong, side) for side in ("left", "right"))
    return float((below + not_above).mean() / 2 / np.size(good))
