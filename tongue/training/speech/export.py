"""Write the trained heads as ONNX."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn

from tongue.training.saving import write_onnx
from tongue.training.speech.classifier import Classifier
from tongue.training.speech.scorer import KEPT_COMPONENTS, Scorer
from tongue.training.speech.utterances import Projection


class _Acoustics(nn.Module):
    """Features to what `speech.acoustics.Frames` holds. The projection is stored at half precision."""

    def __init__(self, projection: Projection, classifier: Classifier) -> None:
        super().__init__()
        self.mean, self.matrix = torch.from_numpy(projection.mean), torch.from_numpy(projection.matrix).half()
        self.classifier = classifier

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        components = (features - self.mean) @ self.matrix.float()
        return torch.cat([self.classifier(components[None])[0].softmax(dim=1), components[:, :KEPT_COMPONENTS]], dim=1)


class _Ensemble(nn.Module):
    def __init__(self, scorers: Sequence[Scorer]) -> None:
        super().__init__()
        self.scorers = nn.ModuleList(scorers)

    def forward(self, descriptions: torch.Tensor) -> torch.Tensor:
        return torch.cat([scorer(descriptions[None]) for scorer in self.scorers]).mean(dim=0)


def write_classifier(projection: Projection, classifier: Classifier, target: Path) -> None:
    write_onnx(_Acoustics(projection, classifier), "features", torch.zeros(5, len(projection.mean)), target)


def write_scorers(scorers: Sequence[Scorer], size: int, target: Path) -> None:
    """As one network that gives the mean of their logits."""
    write_onnx(_Ensemble(scorers), "phones", torch.zeros(5, size), target)
