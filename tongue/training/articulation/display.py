"""Fit what is only shown: the two kinds of r, and how high natives' peaks stand against the built-in models."""

from collections.abc import Sequence

import numpy as np

from tongue.explanation.contrast import PARTS, tokens_of
from tongue.explanation.mouth import posed
from tongue.explanation.targets import RShape
from tongue.feedback.references import stand_ins
from tongue.training.articulation.corpus import Clip
from tongue.trajectories.curves import curves_of, relative_distance
from tongue.trajectories.peaks import NATIVE_PERCENTILE
from tongue.trajectories.results import Method


def r_shapes(clips: Sequence[Clip]) -> dict[RShape, list[list[float]]]:
    """Natives' r before a vowel, sorted by how high the tip is beside the middle of the tongue. Each kind is the mean
    departure from the model of the quarter of the tokens at one end."""
    tongues = filter(None, (posed(clip.reading) for clip in clips if clip.spoken))
    departures = np.vstack([r.shapes - r.natives for tongue in tongues if (r := tokens_of(tongue, "r"))])
    tip_down = (departures[:, PARTS["tip"]] - departures[:, PARTS["middle"]]).imag.mean(axis=1)
    tip_up, *_, bunched = (part.mean(axis=0) for part in np.array_split(departures[np.argsort(tip_down)], 4))
    kinds: dict[RShape, np.ndarray] = {"bunched": bunched, "tip-up": tip_up}
    return {name: np.column_stack([shape.real, shape.imag]).round(1).tolist() for name, shape in kinds.items()}


def peak_limit(clips: Sequence[Clip]) -> float:
    curves = (curves_of(clip.reading, stand_ins(clip.reading, ()), Method()) for clip in clips if clip.spoken)
    return round(float(np.nanpercentile(np.concatenate(list(map(relative_distance, curves))), NATIVE_PERCENTILE)), 2)
