"""The tracker that learns one speaker's contours from the edge labeller, with no hand labels."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file, save_file

from tongue.core.options import Training
from tongue.core.signals import Contours, Progress
from tongue.io.recording import spread
from tongue.tracking.edges import COLUMNS, EdgeTracker, candidates, contours, label
from tongue.tracking.rbm import Autoencoder

WIDTH, HEIGHT = 33, 30
MOST_EXAMPLES = 3000

_FEWEST_EXAMPLES = 10
_FAINTEST = 0.2
_STILL_FITS = 1.0
"""Mask rows: a kept model is used if it lies this near the edge labels of the new recording."""


class AutoencoderTracker:
    def __init__(self, edges: EdgeTracker, training: Training, kept: Path | None = None) -> None:
        self.edges, self.training, self.kept = edges, training, kept
        self.name = "autoencoder 1 " + "x".join(map(str, astuple(training)))

    def observe(self, pictures: Sequence[np.ndarray]) -> tuple[np.ndarray, ...]:
        lines = [self.edges.lines(picture) for picture in pictures]
        small = [cv2.resize(bright, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for bright in lines]
        return np.array([candidates(bright) for bright in lines]), np.array(small, np.float16)

    def trace(self, times: np.ndarray, seen: Sequence[np.ndarray], progress: Progress) -> Contours:
        joint, network = examples(seen), Autoencoder(WIDTH * HEIGHT, self.training)
        usable = labelled(joint)
        if len(usable) < _FEWEST_EXAMPLES:
            return self.edges.trace(times, [np.full_like(seen[0], np.nan)], progress)
        if not self._recall(network, usable):
            network.fit(usable, progress)
            if self.kept:
                save_file(network.state_dict(), self.kept)
        return self.apply(network, times, joint)

    def apply(self, network: Autoencoder, times: np.ndarray, joint: torch.Tensor) -> Contours:
        rows, confidence = read_masks(network.masks(joint[:, : network.pixels]))
        return contours(times, (rows + 0.5) * COLUMNS / HEIGHT - 0.5, confidence, self.edges.window)

    def _recall(self, network: Autoencoder, joint: torch.Tensor) -> bool:
        """Load the speaker's kept model, unless it is of another size or the probe has since moved."""
        weights = load_file(self.kept) if self.kept and self.kept.exists() else {}
        if {k: v.shape for k, v in weights.items()} != {k: v.shape for k, v in network.state_dict().items()}:
            return False
        network.load_state_dict(weights)
        found, wanted = (
            read_masks(m)[0] for m in (network.masks(joint[:, : network.pixels]), joint[:, network.pixels :])
        )
        return bool((abs(found - wanted) < _STILL_FITS).sum() > 0.8 * np.isfinite(wanted).sum())


def examples(seen: Sequence[np.ndarray]) -> torch.Tensor:
    """(frames, 1980): each small image beside the mask of its edge labels. The mask's line has soft
    edges, which is what lets a contour be read back to a fraction of a pixel."""
    images = seen[1].reshape(len(seen[1]), -1).astype(np.float32)
    rows = ((label(seen[0])[0] + 0.5) * HEIGHT / COLUMNS - 0.5).reshape(len(images), WIDTH, -1)
    count = np.isfinite(rows).sum(axis=2, dtype=np.float32)
    middle = np.nansum(rows, axis=2) / np.maximum(count, 1)
    masks = (1.5 - abs(np.arange(HEIGHT, dtype=np.float32)[:, None] - middle[:, None])).clip(0, 1) * (count > 0)[
        :, None
    ]
    images = (images / (0.4 * images.max(axis=1, keepdims=True).clip(0) + 2) - 0.25).clip(0, 1)
    return torch.from_numpy(np.hstack([images, masks.reshape(len(images), -1)]))


def labelled(joint: torch.Tensor) -> torch.Tensor:
    """The examples to learn from: those with a contour, evenly thinned in a long recording."""
    rows = torch.nonzero(joint[:, WIDTH * HEIGHT :].sum(1) >= 4)[:, 0]
    return joint[rows[spread(len(rows), MOST_EXAMPLES)]]


def read_masks(masks: torch.Tensor) -> tuple[np.ndarray, np.ndarray]:
    """Each column's row, as the centre of mass around the brightest continuous line, and that mass."""
    mask = np.pad(0.5 * masks.numpy().reshape(-1, HEIGHT, WIDTH), ((0, 0), (1, 1), (0, 0)))
    mass = mask[:, :-2] + mask[:, 1:-1] + mask[:, 2:]
    centre = np.arange(HEIGHT)[:, None] + (mask[:, 2:] - mask[:, :-2]) / (mass + 1e-9)
    rows, sure = np.full((len(mask), WIDTH), np.nan), np.zeros((len(mask), WIDTH))
    for index, (weights, centres) in enumerate(zip(mass, centre, strict=True)):
        _, parts = cv2.connectedComponents((weights > _FAINTEST).astype(np.uint8))
        sizes = np.bincount(parts.ravel(), weights.ravel() ** 2)[1:]
        if len(sizes):
            line = weights * (parts == sizes.argmax() + 1)
            top = (line + mask[index, 1:-1] * (line > 0)).argmax(axis=0), np.arange(WIDTH)
            rows[index], sure[index] = np.where(line[top] > 0, centres[top], np.nan), line[top].clip(0, 1)
    return rows, sure
