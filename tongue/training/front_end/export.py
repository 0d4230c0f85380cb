"""Write the front end as ONNX."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from tongue.speech.wav2vec2 import RATE
from tongue.training.front_end.network import FrontEnd


class _OnePiece(nn.Module):
    def __init__(self, network: FrontEnd) -> None:
        super().__init__()
        self.network = network

    def forward(self, audio: Tensor) -> Tensor:
        return torch.as_tensor(self.network(audio[None])[0])


def export(network: FrontEnd, target: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _OnePiece(network).eval(),
            (torch.randn(RATE),),
            target,
            input_names=["audio"],
            output_names=["frames"],
            dynamic_axes={"audio": {0: "samples"}, "frames": {0: "rows"}},
            opset_version=20,
            dynamo=False,
        )
