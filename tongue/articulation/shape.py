"""Measures of one contour's shape, which do not depend on its size or position."""

import numpy as np
from scipy.signal import butter, filtfilt

from tongue.core.geometry import resample
from tongue.tracking.msd import spline

_LOW_PASS = butter(5, 0.25)


def shape_measures(points: np.ndarray) -> dict[str, float]:
    """For a contour (n, 2) with square pixels:

    `curvature_index`, of Dawson, Tiede and Whalen (2016): 0 for a line, and about π for a half circle.
    `inflections`, the NINFL of Preston et al. (2019): one more than the changes of sign of strong curvature.
    `dorsum_excursion`: the height over the middle of the chord, in chords.
    """
    curve = resample(spline(points, 400)[None], 100)[0]
    step = float(np.linalg.norm(np.diff(curve, axis=0), axis=1).mean())
    heading = np.unwrap(np.arctan2(*np.gradient(curve, axis=0, edge_order=2).T[::-1]))
    curvature = filtfilt(*_LOW_PASS, np.gradient(heading, step), padtype="even")
    signs = np.sign(curvature[abs(curvature) * 0.3 * 99 * step > 1])
    posed = ((curve - curve[0]) @ (1, 1j)) / ((curve[-1] - curve[0]) @ (1, 1j))
    return {
        "curvature_index": float(np.trapezoid(abs(curvature), dx=step)),
        "inflections": float(np.count_nonzero(np.diff(signs)) + 1),
        "dorsum_excursion": float(abs(np.interp(0.5, np.maximum.accumulate(posed.real), posed.imag))),
    }
