"""Take jitter and jumps out of tracked points, and leave quick gestures in."""

import numpy as np

from tongue.tracking.network import Keypoints

SMOOTHING = 0.005
"""Seconds: the Gaussian's width for a sure point. It keeps nine tenths of a 30 ms gesture."""

_SURE_ERROR = 1.6
_FASTEST = 700
"""Window pixels a second, about 0.4 m/s: few gestures are quicker."""


def smooth(times: np.ndarray, seen: Keypoints, pixel: np.ndarray) -> Keypoints:
    """Average each point with its neighbours in time, more widely the less sure it is. `pixel` is the size of a window
    pixel in the picture. A point that leaps away and back while less sure than its neighbours is replaced."""
    points, error = seen.points.copy(), seen.error.copy()
    if len(times) > 2:
        before, here, after = points[:-2], points[1:-1], points[2:]
        out, back, across = (
            np.linalg.norm(step / pixel, axis=2) for step in (here - before, after - here, after - before)
        )
        reach = 3 + _FASTEST * (times[2:] - times[:-2])[:, None] / 2
        doubted = error[1:-1] > 1.3 * np.maximum(error[:-2], error[2:])
        jumped = np.minimum(out, back) > np.maximum(across, np.where(doubted, reach / 4, reach))
        here[jumped] = ((before + after) / 2)[jumped]
        error[1:-1][jumped] *= 1.5

    width = SMOOTHING * np.clip(error / _SURE_ERROR, 1, 3)
    trust = (seen.presence[:, None] + 1e-3) / error**2
    total, weights = np.zeros_like(points), np.zeros_like(error)
    index = np.arange(len(times))
    most = int((np.searchsorted(times, times + 8 * SMOOTHING) - index).max())
    for shift in range(-most, most + 1):
        other = (index + shift).clip(0, len(times) - 1)
        weight = trust[other] * np.exp(-0.5 * ((times[other] - times)[:, None] / width) ** 2)
        weight[other != index + shift] = 0
        total += weight[..., None] * points[other]
        weights += weight
    return Keypoints(total / weights[..., None], error, seen.presence)
