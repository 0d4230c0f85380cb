import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from tongue.core import dtw
from tongue.core.numerics import auc
from tongue.trajectories.peaks import error_curves, windowed_correlation
from tongue.trajectories.streams import normalize, shared_axes

seeds = st.integers(0, 10_000).map(np.random.default_rng)


def textbook_cost(one, other, window=99, penalty=0):
    local = cdist(one, other)
    local[abs(np.subtract(*np.indices(local.shape))) >= window] = np.inf
    total = np.pad(np.zeros_like(local), (1, 0), constant_values=np.inf)
    total[0, 0] = 0
    for i, j in np.ndindex(local.shape):
        total[i + 1, j + 1] = local[i, j] + min(total[i, j], total[i, j + 1] + penalty, total[i + 1, j] + penalty)
    return total[-1, -1]


def cost(one, other, path):
    assert (path[0].tolist(), path[-1].tolist()) == ([0, 0], [len(one) - 1, len(other) - 1])
    assert {tuple(step) for step in np.diff(path, axis=0)} <= {(0, 1), (1, 0), (1, 1)}
    return np.linalg.norm(one[path[:, 0]] - other[path[:, 1]], axis=1).sum()


@given(seeds, st.integers(1, 30), st.integers(1, 30), st.integers(1, 6))
def test_dtw_agrees_with_the_textbook_recurrence(rng, rows, columns, dimensions):
    one, other = rng.normal(size=(rows, dimensions)), rng.normal(size=(columns, dimensions))
    assert cost(one, other, dtw.warp(one, other)) == pytest.approx(textbook_cost(one, other))


@given(seeds, st.integers(4, 30), st.integers(2, 10), st.floats(0, 2))
def test_and_with_a_band_and_a_penalty(rng, rows, window, penalty):
    one, other = rng.normal(size=(2, rows, 4))
    path = dtw.warp(one, other, window=window, penalty=penalty)
    total = cost(one, other, path) + penalty * 2 * (len(path) - rows)
    assert total == pytest.approx(textbook_cost(one, other, window + (2 * window == rows), penalty))


def test_a_long_pair_is_warped_in_pieces_at_nearly_the_least_cost(monkeypatch):
    rng = np.random.default_rng(0)
    one = rng.normal(size=(1800, 3)).cumsum(axis=0)
    other = one[np.sort(rng.integers(0, 1800, 1500))] + rng.normal(size=(1500, 3))
    least = cost(one, other, dtw.warp(one, other))
    monkeypatch.setattr(dtw, "MAX_CELLS", 1_000_000)
    assert least <= cost(one, other, dtw.warp(one, other)) < 1.02 * least


def test_a_long_pair_keeps_its_band_and_its_penalty(monkeypatch):
    walk = np.random.default_rng(0).normal(size=(1300, 3)).cumsum(axis=0)
    one, other = walk[:1200], walk[100:]
    monkeypatch.setattr(dtw, "MAX_CELLS", 500_000)

    def furthest(**limits):
        return abs(np.diff(dtw.warp(one, other, **limits))).max()

    assert (furthest() >= 100, furthest(window=40) <= 40, furthest(penalty=1e5)) == (True, True, 0)


@given(seeds, st.sampled_from([5, 15, 25]))
def test_correlation_agrees_with_numpy(rng, width):
    one, other, half = rng.random(60), rng.random(60), width // 2
    windows = [slice(max(0, i - half), i + half + 1) for i in range(60)]
    np.testing.assert_allclose(
        windowed_correlation(one, other, width), [np.corrcoef(one[w], other[w])[0, 1] for w in windows], atol=1e-9
    )


def test_a_flat_window_gives_zero():
    assert not windowed_correlation(np.full(40, 0.1), np.arange(40.0)).any()


@given(seeds)
def test_the_error_is_mean_distance_times_correlation_in_any_order(rng):
    times, distances = np.arange(50) / 50, rng.random((3, 50))

    def error(rows):
        return error_curves(times, distances[rows], distances[rows]).error

    np.testing.assert_allclose(error([0, 1]), distances[:2].mean(axis=0) * windowed_correlation(*distances[:2]))
    np.testing.assert_allclose(error([2, 0, 1]), (error([0, 1]) + error([0, 2]) + error([1, 2])) / 3, atol=1e-12)
    np.testing.assert_allclose(error([1]), distances[1])


@given(seeds, st.sampled_from(["DL", "KL-DL", "DL-KL"]))
def test_nm_before_a_difference_changes_nothing(rng, stream):
    frames = rng.normal(5, 1, (40, 6)) * np.arange(1, 7)
    np.testing.assert_allclose(normalize(frames, f"NM-{stream}"), normalize(frames, stream), atol=1e-8)
    assert len(normalize(frames, stream)) == 40


def test_the_shared_axes_hold_what_an_exact_pca_holds():
    frames = np.random.default_rng(0).normal(size=(600, 400)) * 0.97 ** np.arange(400)
    _, axes, contribution = shared_axes([frames[:300], frames[300:]])
    exact = np.linalg.svd(frames - frames.mean(axis=0), compute_uv=False) ** 2
    assert axes.shape == (400, 128)
    np.testing.assert_allclose(contribution, exact.cumsum()[:128] / exact.sum(), atol=0.002)


@given(seeds)
def test_auc_is_the_share_of_pairs_in_order_with_ties_as_half(rng):
    wrong, good = (rng.choice([-np.inf, 0, 1, 2], rng.integers(1, 9)) for _ in range(2))
    assert auc(wrong, good) == pytest.approx((wrong[:, None] > good).mean() + (wrong[:, None] == good).mean() / 2)
