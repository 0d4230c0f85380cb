"""Write the front end as ONNX."""

from pathlib import Path

import torch
from torch import Tensor, nn

from tongue.speech.wav2vec2 import RATE
from tongue.training.front_end.network import FrontEnd
from tongue.training.saving import write_onnx


class _OnePiece(nn.Module):
    def __init__(self, network: FrontEnd) -> None:
        super().__init__()
        self.network = network

    def forward(self, audio: Tensor) -> Tensor:
        return torch.as_tensor(self.network(audio[None])[0])


def export(network: FrontEnd, target: Path) -> None:
    write_onnx(_OnePiece(network), "audio", torch.randn(RATE), target)
