"""`python -m tongue.training.keypoints FOLDER`: train the keypoint network on labelled frames."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from tongue.core.on_demand import ensure_torch
from tongue.tracking.network import WEIGHTS
from tongue.training.keypoints.augment import Augmenter
from tongue.training.keypoints.labels import read_labelled


def main(
    folder: Annotated[Path, typer.Argument(help="Holds labels.csv and the images that it names.")],
    out: Path = WEIGHTS,
    steps: int = 16_000,
    rate: float = 1e-3,
    seed: int = 0,
    checkpoint: Annotated[Path, typer.Option(help="Where the torch weights are saved along the way.")] = Path(
        "keypoints.pt"
    ),
) -> None:
    ensure_torch()
    import torch

    from tongue.training.keypoints.export import export
    from tongue.training.keypoints.network import KeypointNetwork
    from tongue.training.keypoints.train import train

    torch.manual_seed(seed)
    data = Augmenter(read_labelled(folder), np.random.default_rng(seed))
    network = KeypointNetwork()
    network.load_pretrained()
    for step, loss, averaged in train(network, data, steps=steps, rate=rate):
        print(f"step {step} of {steps}: loss {loss:.3f}", flush=True)
        torch.save(averaged.state_dict(), checkpoint)
    export(averaged, data, out)


if __name__ == "__main__":
    typer.run(main)
