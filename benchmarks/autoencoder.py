"""The contour paper's tables, on the three videos that have hand-labelled frames."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import torch

from benchmarks.data import DATA, SAME_WORDS
from tongue.core.options import Setup, Training
from tongue.core.signals import Contours, silently
from tongue.io.files import open_recording
from tongue.tracking.autoencoder import HEIGHT, WIDTH, AutoencoderTracker, examples, labelled
from tongue.tracking.edges import EdgeTracker
from tongue.tracking.msd import distance_to, msd
from tongue.tracking.rbm import Autoencoder
from tongue.tracking.scan import observe_all, view_of
from tongue.training.keypoints.labels import Labelled, read_labelled

NEIGHBOURS = 3
"""Frames on each side of a hand-labelled one that are left out of training."""

BASE = Training(depth=3, width=1000, batch=100, epochs=50)
SWEEPS = {
    "depth": (replace(BASE, batch=1000), {2: 0.39, 3: 0.38, 4: 0.44}),
    "width": (BASE, {500: 0.41, 1000: 0.38, 2000: 0.37}),
    "batch": (BASE, {10: 0.65, 50: 0.53, 100: 0.38, 200: 0.40}),
    "epochs": (BASE, {5: 0.41, 50: 0.38, 250: 0.40}),
}
"""Tables 1 to 4: the settings held fixed, and the paper's validation error for each value."""


@dataclass(frozen=True, eq=False)
class Speaker:
    hand: dict[int, Labelled]
    edges: EdgeTracker
    ref: Contours
    joint: torch.Tensor
    held_out: np.ndarray


@cache
def speaker(stem: str) -> Speaker:
    frames = [frame for frame in read_labelled(DATA / "contours" / "train") if frame.path.parent.name == stem]
    hand = {int(frame.path.stem.removeprefix("img")): frame for frame in frames}
    recording = open_recording(DATA / "same-words" / f"{stem}.avi")
    assert recording.pictures is not None
    glimpses = recording.pictures.glimpse()
    view = view_of(recording, glimpses, Setup())
    edges = EdgeTracker(view, glimpses)
    times, seen, _ = observe_all(recording, view, AutoencoderTracker(edges, Training()))
    held_out = abs(np.arange(len(times))[:, None] - list(hand)).min(axis=1) <= NEIGHBOURS
    return Speaker(hand, edges, edges.trace(times, seen, silently), examples(seen), held_out)


def trained(one: Speaker, training: Training) -> Autoencoder:
    network = Autoencoder(WIDTH * HEIGHT, training)
    network.fit(labelled(one.joint[~one.held_out]))
    return network


def table_five(training: Training) -> Iterator[dict[str, object]]:
    """Millimetres, as means over the frames in which both contours exist."""
    pooled: list[list[float]] = []
    names = ("Hand:Ref", "Hand:DL", "Ref:DL", "five points to Ref", "five points to DL")

    def row(name: str, distances: list[list[float]]) -> dict[str, object]:
        traced = f"{np.isfinite(distances).all(axis=1).sum()} of {len(distances)}"
        return {"speaker": name, "frames": traced} | dict(zip(names, np.nanmean(distances, axis=0), strict=True))

    for stem in SAME_WORDS:
        one = speaker(stem)
        deep = AutoencoderTracker(one.edges, training).apply(trained(one, training), one.ref.times, one.joint)
        distances = []
        for number, frame in one.hand.items():
            hand, ref, dl = (
                p * frame.mm_per_px for p in (frame.points[:11], one.ref.points[number], deep.points[number])
            )
            whole = [msd(a, b, city_block=True) for a, b in ((hand, ref), (hand, dl), (ref, dl))]
            distances.append([*whole, distance_to(hand[3:8], ref), distance_to(hand[3:8], dl)])
        pooled += distances
        yield row(stem, distances)
    yield row("all", pooled)


def sweeps() -> Iterator[dict[str, object]]:
    """The reconstruction error on one speaker's held-out frames."""
    one = speaker(SAME_WORDS[-1])
    error = cache(lambda training: trained(one, training).error(one.joint[one.held_out]))
    for table, (name, (base, paper)) in enumerate(SWEEPS.items(), 1):
        for value, theirs in paper.items():
            ours = error(replace(base, **{name: value}))
            yield {"table": table, "setting": f"{name} {value}", "ours": f"{ours:.4f}", "paper": theirs}
