"""Labelled frames: a folder with `labels.csv` and the images that it names."""

import csv
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np


@dataclass(frozen=True)
class Labelled:
    speaker: str
    path: Path
    picture: np.ndarray
    points: np.ndarray
    """(14, 2) pixels: the tongue from vallecula to tip, then hyoid, mandible, short tendon; NaN if unlabelled."""
    mm_per_px: float
    guessed: bool = False
    """Whether a network placed the points, and not a person."""


def read_labelled(folder: Path) -> list[Labelled]:
    """Every frame that `folder/labels.csv` lists."""
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [
        Labelled(
            speaker,
            folder / image,
            np.asarray(cv2.imread(str(folder / image), cv2.IMREAD_GRAYSCALE)),
            np.array([float(cell or "nan") for cell in cells]).reshape(-1, 2),
            float(scale),
        )
        for speaker, image, scale, *cells in rows
    ]
