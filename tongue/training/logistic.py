"""Logistic regression, for the few calibrations that need it."""

import numpy as np
from scipy.optimize import minimize


def logistic_regression(inputs: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """The weights of `inputs`, (n, k), that best give the log odds of `wrong`, (n,)."""
    signs = np.where(wrong, 1, -1)
    found = minimize(lambda weights: np.logaddexp(0, -signs * (inputs @ weights)).mean(), np.zeros(inputs.shape[1]))
    return np.asarray(found.x)
