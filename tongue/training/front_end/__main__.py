"""`python -m tongue.training.front_end DATA`: train the speech model's front end. See models/speech.md."""

from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from tongue.core.on_demand import ensure_torch
from tongue.speech.wav2vec2 import FRONT_END, REPOSITORY, REVISION
from tongue.training.front_end.material import pieces

_WIDTHS = (96, 128, 192, 256, 320, 384)


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds rated-learners/ and native-audio/.")],
    out: Path = FRONT_END,
    count: Annotated[int, typer.Option(help="Pieces of two seconds to learn from.")] = 5000,
    steps: int = 5000,
) -> None:
    """Prune wav2vec 2.0's convolutions, and train what is left to give the same features."""
    ensure_torch()
    import torch
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    from tongue.training.front_end.export import export
    from tongue.training.front_end.network import published_front_end, published_transformer
    from tongue.training.front_end.shrink import shrink
    from tongue.training.front_end.train import PIECES_TO_START, emphasis, train

    torch.manual_seed(0)
    published = load_file(hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION))
    weights = {name.removeprefix("wav2vec2."): tensor for name, tensor in published.items()}
    large = published_front_end(weights)

    typer.echo("Encoding the recordings")
    audio = torch.from_numpy(np.stack(list(pieces(data, count, np.random.default_rng(1)))))
    targets = torch.cat([large(piece).half() for piece in audio.split(1)])
    small = shrink(large, _WIDTHS, audio[:PIECES_TO_START])
    stretch = emphasis(partial(published_transformer, weights), targets[:PIECES_TO_START].float())
    train(small, audio, targets, stretch, steps=steps, report=typer.echo)
    export(small, out)


if __name__ == "__main__":
    typer.run(main)
