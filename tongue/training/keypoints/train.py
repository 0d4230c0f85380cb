"""The training loop and its loss."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel

from tongue.tracking.window import SIDE
from tongue.training.keypoints.augment import Augmenter
from tongue.training.keypoints.network import KeypointNetwork

BATCH = 16


def loss(network: KeypointNetwork, windows: Tensor, truth: Tensor, present: Tensor) -> Tensor:
    """Labellers agree on where the surface is far better than on where along it a point sits, so errors across the
    contour cost more than errors along it, except at its two ends."""
    points, log_error, presence, logits = network(windows)
    known = (present[:, None] & ((truth > -4) & (truth < SIDE + 3)).all(2)).float()
    truth = truth.nan_to_num()
    along = torch.zeros_like(truth)
    along[:, :11] = functional.normalize(torch.gradient(truth[:, :11], dim=1)[0], dim=2)
    along[:, 11:, 0] = 1
    axes = torch.stack([along, along.flip(2) * torch.tensor([-1, 1])], 3)
    costs = torch.tensor([[0.6, 1.0]] + [[0.25, 1.0]] * 9 + [[0.7, 1.0]] + [[0.2, 0.2]] * 3)
    miss = ((points - truth)[:, :, None] @ axes)[:, :, 0]
    distance = (((miss * costs) ** 2).sum(2) + 0.04).sqrt()

    offsets = (network.centres - truth[:, :, None]) @ axes
    widths = torch.tensor([[0.8, 0.55]] * 11 + [[0.75, 0.75]] * 3) * SIDE / logits.shape[2]
    target = (-0.5 * ((offsets / widths[:, None]) ** 2).sum(3)).softmax(2)
    heat = -(target * logits.flatten(2).log_softmax(2)).sum(2)

    error = (miss.detach() * costs / costs[:, 1:]).norm(dim=2)
    doubt = error * (-log_error).exp() + log_error
    placed = ((0.6 * distance + 0.6 * heat + 0.3 * doubt) * known).sum() / known.sum().clamp(min=1)
    return placed + 0.7 * functional.binary_cross_entropy_with_logits(presence, present.float() * 0.99 + 0.005)


def train(
    network: KeypointNetwork, data: Augmenter, *, steps: int, rate: float, report: Callable[[str], None]
) -> KeypointNetwork:
    """Give the mean of the weights over the second half of the steps, which suits new speakers better than the last."""
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    groups = [
        {"params": [p for p in network.parameters() if (p.ndim > 1) == decayed], "weight_decay": 0.05 * decayed}
        for decayed in (True, False)
    ]
    optimizer = torch.optim.AdamW(groups, rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 150, 0.02 + min(0.98, 1.4 * (1 - step / steps)))
    )
    average = AveragedModel(network, use_buffers=True)
    losses = []
    for step in range(1, steps + 1):
        batch = zip(*(data.sample() for _ in range(BATCH)), strict=True)
        value = loss(network, *(torch.from_numpy(np.stack(column)) for column in batch))
        optimizer.zero_grad()
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimizer.step()
        schedule.step()
        losses.append(value.item())
        if (step % 8 == 0 and step > steps / 2) or step == steps:
            average.update_parameters(network)
        if step % max(1, steps // 20) == 0:
            report(f"Step {step} of {steps}: loss {np.mean(losses):.3f}")
            losses.clear()
    assert isinstance(average.module, KeypointNetwork)
    return average.module.eval()
