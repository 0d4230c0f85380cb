"""Dynamic time warping with the three-way recurrence and Euclidean local cost, in compiled code."""

import numpy as np
from dtaidistance import dtw

MAX_CELLS = 4_000_000
"""Longer pairs are cut at anchors from a coarse pass, so that time and memory grow with their length."""

_COARSER = 4


def warp(one: np.ndarray, other: np.ndarray, *, window: int | None = None, penalty: float = 0.0) -> np.ndarray:
    """The cheapest path through two sequences of vectors, as (steps, 2) indices.

    `window` keeps the path near the diagonal, and `penalty` is the extra cost of a step off it.
    """
    if len(one) * len(other) > MAX_CELLS and min(len(one), len(other)) > 16:
        sums = (np.add.reduceat(a, np.arange(0, len(a), _COARSER)) for a in (one, other))
        coarse = warp(*sums, window=window and max(1, window // _COARSER), penalty=penalty * _COARSER) * _COARSER
        cuts = [coarse[0]]
        for step in coarse[len(coarse) // 200 or 1 :: 200]:
            if (step > cuts[-1]).all():
                cuts.append(step)
        if len(cuts) > 1:
            pieces = zip(cuts, [*cuts[1:], np.array([len(one), len(other)])], strict=True)
            return np.vstack([_piece(one, other, first, last, window, penalty) for first, last in pieces])
    one, other = (np.array(a, np.float64, order="C") for a in (one, other))
    if window and 2 * window == len(other):  # dtaidistance 2.5 misplaces the last rows of exactly this band
        window += 1
    # warping_path_fast would be one call, but it squares the local cost whatever it is asked.
    _, totals = dtw.warping_paths_fast(
        one, other, window=window, penalty=penalty, inner_dist="euclidean", use_ndim=True
    )
    return np.array(dtw.best_path(totals, penalty=penalty))


def _piece(
    one: np.ndarray, other: np.ndarray, first: np.ndarray, last: np.ndarray, window: int | None, penalty: float
) -> np.ndarray:
    """The path between two anchors. Its band is narrowed by as much as they lie off the whole pair's diagonal."""
    if window:
        leads, longer = np.diff([first, last]).ravel(), len(other) - len(one)
        window = max(1, window - int(abs(leads - leads.clip(min(0, longer), max(0, longer))).max()))
    (top, left), (bottom, right) = first, last
    return np.asarray(warp(one[top:bottom], other[left:right], window=window, penalty=penalty) + first)


def per_frame(path: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The mean of `values`, one for each step of `path`, over the steps of each frame of the first sequence."""
    return np.asarray(np.bincount(path[:, 0], values) / np.bincount(path[:, 0]))
