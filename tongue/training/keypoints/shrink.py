"""Start the small network from what the large one has learnt."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tongue.training.keypoints.augment import Augmenter
from tongue.training.keypoints.network import KeypointNetwork, Residual
from tongue.training.pruning import most_telling

_WINDOWS = 128


@torch.no_grad()
def shrink(large: KeypointNetwork, data: Augmenter) -> KeypointNetwork:
    small, weights = KeypointNetwork(small=True), large.state_dict()
    blocks = {name: block for name, block in large.named_modules() if isinstance(block, Residual)}
    inner: dict[object, Tensor] = {}
    hooks = [b.conv2.register_forward_pre_hook(lambda conv, x: inner.update({conv: x[0]})) for b in blocks.values()]
    large.eval()(torch.from_numpy(np.stack([data.sample()[0] for _ in range(_WINDOWS)])))
    for hook, (name, block) in zip(hooks, blocks.items(), strict=True):
        hook.remove()
        kept, mixture = telling_half(inner[block.conv2], block.conv2.weight)
        for part in ("conv1.weight", "bn1.weight", "bn1.bias", "bn1.running_mean", "bn1.running_var"):
            weights[f"{name}.{part}"] = weights[f"{name}.{part}"][kept]
        weights[f"{name}.conv2.weight"] = torch.einsum("oiyx,ki->okyx", block.conv2.weight, mixture)
    grid = large.position.T.reshape(1, -1, large.coarse_side, large.coarse_side)
    weights["position"] = functional.interpolate(grid, small.coarse_side, mode="bilinear")[0].flatten(1).T
    small.load_state_dict(weights)
    return small


def telling_half(activations: Tensor, following: Tensor) -> tuple[Tensor, Tensor]:
    """The channels that best predict all that the following convolution reads, and the weights of that prediction."""
    rows = activations.movedim(1, -1).flatten(0, 2)[::5]
    rows = rows - rows.mean(0)  # the batch normalization that follows takes up any offset
    kept = most_telling(rows, following)[: rows.shape[1] // 2]
    return kept, torch.linalg.lstsq(rows[:, kept], rows).solution
