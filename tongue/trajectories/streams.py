"""The normalization streams of Moriya, Yaguchi and Wilson. Each step takes one utterance as (frames, dimensions)."""

from collections.abc import Sequence

import numpy as np

SHARED_DIMENSIONS = 128
_SPEAKER_AXES = 8


def subtract_mean(frames: np.ndarray) -> np.ndarray:
    """NM."""
    return np.asarray(frames - frames.mean(axis=0))


def difference(frames: np.ndarray) -> np.ndarray:
    """DL. The first frame's difference is zero, which keeps the numbering."""
    return np.diff(frames, axis=0, prepend=frames[:1])


def own_axes(frames: np.ndarray) -> np.ndarray:
    """KL: scores on the utterance's own principal axes, scaled to unit total variance.

    Each axis points the way that makes its largest loading positive.
    """
    centred = subtract_mean(frames)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    axes = axes * np.sign(axes[abs(axes).argmax(axis=0), np.arange(len(axes))])
    return np.asarray(centred @ axes / (np.sqrt(centred.var(axis=0).sum()) + 1e-12))


_STEPS = {"NM": subtract_mean, "DL": difference, "KL": own_axes}


def normalize(frames: np.ndarray, stream: str) -> np.ndarray:
    """Apply one of the paper's streams, such as NM-KL."""
    for step in stream.split("-") if stream != "none" else ():
        frames = _STEPS[step](frames)
    return frames


def turned_onto(frames: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `speaker` stream for MUTIS: both on their own first axes, with `frames` rotated to lie closest to
    `target`."""
    frames, target = (own_axes(a)[:, :_SPEAKER_AXES] for a in (frames, target))
    left, _, right = np.linalg.svd(frames[np.linspace(0, len(frames) - 1, len(target)).astype(int)].T @ target)
    return frames @ left @ right, target


def shared_axes(speakers: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The K-L expansion: one PCA of all the speakers' frames, by seeded subspace iteration.

    Gives the mean, the axes (dimensions, up to 128) and their cumulative contribution.
    """
    frames = np.vstack([rows[:: 1 + len(rows) * len(speakers) // 2400] for rows in speakers], dtype=np.float32)
    centre = frames.mean(axis=0)
    frames -= centre
    basis = np.random.default_rng(0).standard_normal(
        (frames.shape[1], min(SHARED_DIMENSIONS + 24, *frames.shape)), np.float32
    )
    for _ in range(2):
        basis = np.linalg.qr(frames.T @ (frames @ basis))[0]
    scores = frames @ basis
    variances, axes = (a[..., ::-1][..., :SHARED_DIMENSIONS] for a in np.linalg.eigh(scores.T @ scores))
    return centre, basis @ axes, variances.cumsum() / (np.einsum("ij,ij->", frames, frames) + 1e-12)
