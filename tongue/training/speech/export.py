"""Write the trained networks as ONNX."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn

from tongue.training.saving import write_onnx
from tongue.training.speech.dataset import Projection
from tongue.training.speech.recogniser import Ensemble
from tongue.training.speech.scorer import Scorer
from tongue.training.speech.verifier import Verifier


class _Acoustics(nn.Module):
    """The encoder's features to the rows of `speech.acoustics.Frames`. The projection is stored at half precision."""

    def __init__(self, projection: Projection, recognisers: Ensemble) -> None:
        super().__init__()
        self.mean, self.matrix = torch.from_numpy(projection.mean), torch.from_numpy(projection.matrix).half()
        self.recognisers = recognisers

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return torch.as_tensor(self.recognisers((features - self.mean) @ self.matrix.float()))


class MeanScorer(nn.Module):
    def __init__(self, scorers: Sequence[Scorer]) -> None:
        super().__init__()
        self.scorers = nn.ModuleList(scorers)

    def forward(self, descriptions: torch.Tensor) -> torch.Tensor:
        return torch.stack([scorer(descriptions) for scorer in self.scorers]).mean(dim=0)


def write_recognisers(projection: Projection, recognisers: Ensemble, target: Path) -> None:
    write_onnx(_Acoustics(projection, recognisers), "features", torch.zeros(9, len(projection.mean)), target)


def write_scorers(scorers: MeanScorer, size: int, target: Path) -> None:
    write_onnx(scorers, "phones", torch.zeros(5, size), target)


def write_verifier(verifier: Verifier, target: Path) -> None:
    write_onnx(verifier, "sayings", torch.zeros(5, len(verifier.mean)), target)
