"""Dynamic time warping with the three-way recurrence and Euclidean local cost, in compiled code."""

import numpy as np
from dtaidistance import dtw

MAX_CELLS = 4_000_000
"""Longer pairs are cut at anchors from a coarse pass, so that time and memory grow with their length."""


def warp(one: np.ndarray, other: np.ndarray, *, window: int | None = None, penalty: float = 0.0) -> np.ndarray:
    """The cheapest path through two sequences of vectors, as (steps, 2) indices.

    `window` keeps the path near the diagonal, and `penalty` is the extra cost of a step off it.
    """
    if len(one) * len(other) > MAX_CELLS and min(len(one), len(other)) > 16:
        coarse = warp(*(np.add.reduceat(a, np.arange(0, len(a), 4)) for a in (one, other))) * 4
        cuts = [coarse[0]]
        for step in coarse[len(coarse) // 200 or 1 :: 200]:
            if (step > cuts[-1]).all():
                cuts.append(step)
        if len(cuts) > 1:
            ends = [*cuts[1:], (len(one), len(other))]
            return np.vstack([warp(one[a[0] : b[0]], other[a[1] : b[1]]) + a for a, b in zip(cuts, ends, strict=True)])
    one, other = (np.array(a, np.float64, order="C") for a in (one, other))
    if window and 2 * window == len(other):  # dtaidistance 2.5 misplaces the last rows of exactly this band
        window += 1
    # warping_path_fast would be one call, but it squares the local cost whatever it is asked.
    _, totals = dtw.warping_paths_fast(
        one, other, window=window, penalty=penalty, inner_dist="euclidean", use_ndim=True
    )
    return np.array(dtw.best_path(totals, penalty=penalty))


def per_frame(path: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The mean of `values`, one for each step of `path`, over the steps of each frame of the first sequence."""
    return np.asarray(np.bincount(path[:, 0], values) / np.bincount(path[:, 0]))
