"""The deep autoencoder of Jaumard-Hakoun et al.: stacked RBMs, unrolled, with a translational first layer."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from tongue.core.options import Training
from tongue.core.signals import Progress, silently


class RBM:
    """A restricted Boltzmann machine with logistic units."""

    def __init__(self, data: Tensor, hidden: int, random: torch.Generator) -> None:
        self.weight = 0.02 * torch.randn(hidden, data.shape[1], generator=random)
        self.hidden_bias, self.visible_bias = torch.zeros(hidden), data.mean(0).logit(1e-3)
        self.centre, self.random = data.mean(0), random

    def up(self, visible: Tensor) -> Tensor:
        return functional.linear(visible - self.centre, self.weight, self.hidden_bias).sigmoid()

    def down(self, hidden: Tensor) -> Tensor:
        return ((hidden - 0.5) @ self.weight + self.visible_bias).sigmoid()

    def error(self, data: Tensor) -> float:
        return float((self.down(self.up(data)) - data).square().mean().sqrt())

    def train(self, data: Tensor, batch: int, epochs: int) -> Iterator[None]:
        """One-step contrastive divergence with momentum, on centred units; yields after each epoch."""
        parameters = [self.weight, self.hidden_bias, self.visible_bias]
        optimizer = torch.optim.SGD(parameters, len(self.weight) ** -0.5, momentum=0.9, weight_decay=2e-4, fused=True)
        for _ in range(epochs):
            for visible in _batches(data, batch, self.random):
                hidden = self.up(visible)
                dream = self.down(torch.bernoulli(hidden, generator=self.random))
                echo = self.up(dream)
                both = torch.cat([echo - 0.5, 0.5 - hidden]).T / len(visible)
                self.weight.grad = both @ (torch.cat([dream, visible]) - self.centre)
                self.hidden_bias.grad, self.visible_bias.grad = (echo - hidden).mean(0), (dream - visible).mean(0)
                optimizer.step()
            yield

    def unrolled(self, shift: float) -> tuple[nn.Linear, nn.Linear]:
        """The same two maps as an encoder layer and its mirror image. Hidden units come to a layer less a half,
        which keeps fine-tuning stable; `shift` is what the visible units come less."""
        up, down = nn.Linear(*self.weight.shape[::-1]), nn.Linear(*self.weight.shape)
        up.load_state_dict({"weight": self.weight, "bias": self.hidden_bias - self.weight @ (self.centre - shift)})
        down.load_state_dict({"weight": self.weight.T, "bias": self.visible_bias})
        return up, down


class Autoencoder(nn.Module):
    """Its input is an image and a contour mask of `pixels` values each, from 0 to 1."""

    def __init__(self, pixels: int, training: Training) -> None:
        super().__init__()
        sizes = [2 * pixels, *[training.width] * training.depth]
        self.encoder = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise(sizes))
        self.decoder = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise(sizes[::-1]))
        self.translational = nn.Linear(pixels, training.width)
        self.pixels, self.schedule, self.random = pixels, training, torch.Generator().manual_seed(0)

    def forward(self, first_layer: Tensor) -> Tensor:
        """The log-odds of the image and the mask, from the first layer's log-odds."""
        for layer in (*self.encoder[1:], *self.decoder):
            first_layer = layer(first_layer.sigmoid() - 0.5)
        return first_layer

    @torch.no_grad()
    def error(self, joint: Tensor) -> float:
        """The root mean squared difference between inputs and their reconstruction."""
        return float((self(self.encoder[0](joint)).sigmoid() - joint).square().mean().sqrt())

    @torch.no_grad()
    def masks(self, images: Tensor) -> Tensor:
        return torch.cat([self(self.translational(part))[:, self.pixels :].sigmoid() for part in images.split(1000)])

    def fit(self, joint: Tensor, progress: Progress = silently) -> None:
        phases = {
            "Pre-training the autoencoder": self.pretrain(joint),
            "Fine-tuning the autoencoder": self.fine_tune(joint),
            "Teaching the autoencoder to work from the picture alone": self.translate(joint),
        }
        done = 0
        for doing, epochs in phases.items():
            for _ in epochs:
                done += 1
                progress(done / (self.schedule.epochs * (self.schedule.depth + 2)), doing)

    def pretrain(self, data: Tensor) -> Iterator[None]:
        for level in range(self.schedule.depth):
            machine = RBM(data, self.schedule.width, self.random)
            yield from machine.train(data, self.schedule.batch, self.schedule.epochs)
            self.encoder[level], self.decoder[-1 - level] = machine.unrolled(0.5 if level else 0)
            data = machine.up(data)

    def fine_tune(self, joint: Tensor) -> Iterator[None]:
        layers = nn.ModuleList([self.encoder, self.decoder])
        return self._descend(nn.Sequential(self.encoder[0], self), layers, joint, joint, 0.15 / self.schedule.width)

    def translate(self, joint: Tensor) -> Iterator[None]:
        """The second phase: only the translational layer learns, to give the joint input's hidden features."""
        first, images = deepcopy(self.encoder[0]).requires_grad_(False), joint[:, : self.pixels]
        assert isinstance(first, nn.Linear)
        centre, scale = images.mean(0), images.std(0, correction=0).mean() + 1e-3
        layer = self.translational
        layer.load_state_dict({"weight": first.weight[:, : self.pixels] * scale, "bias": first(joint.mean(0))})
        yield from self._descend(layer, layer, (images - centre) / scale, first(joint).sigmoid(), 2e-3)
        weight = layer.weight.detach() / scale
        layer.load_state_dict({"weight": weight, "bias": layer.bias - weight @ centre})

    def _descend(
        self, model: nn.Module, learning: nn.Module, inputs: Tensor, targets: Tensor, rate: float
    ) -> Iterator[None]:
        optimizer = torch.optim.Adam(learning.parameters(), rate, fused=True)
        steps = self.schedule.epochs * -(-len(inputs) // self.schedule.batch)
        slowing = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.02, steps)
        for _ in range(self.schedule.epochs):
            for rows in _batches(torch.arange(len(inputs)), self.schedule.batch, self.random):
                optimizer.zero_grad()
                functional.binary_cross_entropy_with_logits(model(inputs[rows]), targets[rows]).backward()
                optimizer.step()
                slowing.step()
            yield


def _batches(data: Tensor, size: int, random: torch.Generator) -> Iterator[Tensor]:
    return (data[rows] for rows in torch.randperm(len(data), generator=random).split(size))
