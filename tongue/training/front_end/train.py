"""Teach the small front end to give the published one's features, above all where the transformer minds."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

from tongue.training.front_end.network import FrontEnd, windows_of

PIECES_TO_START = 48
"""Enough for the statistics that are taken before training."""

_BATCH, _RATE = 4, 0.02


def emphasis(transformer: Callable[[Tensor], Tensor], features: Tensor) -> Tensor:
    """A matrix that stretches an error in the features by the square root of how far it moves the transformer's output.

    The full stretch would leave the other directions free to drift.
    """
    spread, gradients = transformer(features[:8]).flatten(0, 1).std(0), []
    for batch in features.split(_BATCH):
        batch = batch.clone().requires_grad_()
        output = transformer(batch) / spread
        gradients.append(torch.autograd.grad(output, batch, torch.randn_like(output))[0].flatten(0, 1))
    rows = torch.cat(gradients)
    variances, axes = torch.linalg.eigh(rows.T @ rows)
    return torch.as_tensor(axes * (variances.clamp(min=0) / variances.mean()) ** 0.25)


class _Whitened(nn.Module):
    """A kernel as its start plus a change in units of whitened inputs and standard outputs. The layers' scales differ
    fortyfold and their inputs are much alike, which plain Adam could not follow."""

    def __init__(self, conv: nn.Conv1d, hidden: Tensor) -> None:
        super().__init__()
        inputs = windows_of(conv, hidden).double()
        size = inputs.square().mean(0).sqrt() + 1e-9
        variances, axes = torch.linalg.eigh((inputs / size).T @ (inputs / size) / len(inputs))
        self.whitening = ((axes * (variances + 0.01) ** -0.5) @ axes.T / size / len(size) ** 0.5).float()
        self.start, self.spread = conv.weight.clone(), conv(hidden).std((0, 2))[:, None]

    def forward(self, change: Tensor) -> Tensor:
        return torch.as_tensor(self.start + (self.spread * change.flatten(1) @ self.whitening).view_as(change))


def train(
    network: FrontEnd, audio: Tensor, targets: Tensor, stretch: Tensor, *, steps: int, report: Callable[[str], None]
) -> None:
    """`audio` is (pieces, samples), and `targets` (pieces, frames, features). Only kernels after the first learn."""
    network.requires_grad_(False)
    hidden = functional.gelu(network.layers[0](audio[:PIECES_TO_START, None]))
    for conv in network.convs[1:]:
        whitened = _Whitened(conv, hidden)
        conv.weight.zero_().requires_grad_()
        parametrize.register_parametrization(conv, "weight", whitened)
        hidden = functional.gelu(conv(hidden)).detach()
    changes = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(changes, _RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 40, 1 - step / steps))
    losses = []
    for step in range(1, steps + 1):
        batch = torch.randint(len(audio), (_BATCH,))
        loss = ((network(audio[batch]) - targets[batch]) @ stretch).square().mean()
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(changes, 1)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if step % max(1, steps // 20) == 0:
            report(f"Step {step} of {steps}: loss {np.mean(losses):.4f}")
            losses.clear()
    for conv in network.convs[1:]:
        parametrize.remove_parametrizations(conv, "weight")
