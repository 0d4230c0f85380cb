"""`python -m tongue.training.keypoints DATA`: train the keypoint network. See models/README.md."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from tongue.core.on_demand import ensure_torch
from tongue.tracking.network import WEIGHTS
from tongue.training.keypoints.augment import Augmenter
from tongue.training.keypoints.guesses import guessed
from tongue.training.keypoints.labels import Labelled, read_labelled

_LARGE_STEPS, _SMALL_STEPS, _LAST_STEPS = 16_000, 15_000, 2_000
_RATE, _LAST_RATE = 1e-3, 3e-4


def main(
    data: Annotated[Path, typer.Argument(help="Holds contours/train, contours/val and sentences/.")],
    work: Annotated[Path, typer.Option(help="Gets the networks on the way. A large.pt there is used.")] = Path("work"),
    out: Path = WEIGHTS,
    length: Annotated[float, typer.Option(help="Multiplies the number of steps.")] = 1.0,
) -> None:
    """Train a large network, let it label the videos, shrink it, and train the small one on all of that."""
    ensure_torch()
    import torch

    from tongue.training.keypoints.export import export
    from tongue.training.keypoints.network import KeypointNetwork
    from tongue.training.keypoints.shrink import shrink
    from tongue.training.keypoints.train import train

    def windows(frames: list[Labelled]) -> Augmenter:
        return Augmenter(frames, np.random.default_rng(0))

    def trained(network: KeypointNetwork, frames: list[Labelled], steps: int, rate: float) -> KeypointNetwork:
        return train(network, windows(frames), steps=max(1, round(length * steps)), rate=rate, report=typer.echo)

    torch.manual_seed(0)
    work.mkdir(parents=True, exist_ok=True)
    frames, large = read_labelled(data / "contours" / "train"), KeypointNetwork(small=False)
    if not (work / "large.pt").exists():
        large.load_pretrained()
        torch.save(trained(large, frames, _LARGE_STEPS, _RATE).state_dict(), work / "large.pt")
    large.load_state_dict(torch.load(work / "large.pt"))
    export(large, windows(frames), work / "large.onnx")

    for video in sorted((data / "sentences").glob("*.mp4")):
        frames += guessed(video, work / "large.onnx")
    small = trained(shrink(large, windows(frames)), frames, _SMALL_STEPS, _RATE)
    export(small, windows(frames), work / "keypoints-without-val.onnx")

    frames += read_labelled(data / "contours" / "val")
    export(trained(small, frames, _LAST_STEPS, _LAST_RATE), windows(frames), out)


if __name__ == "__main__":
    typer.run(main)
