"""wav2vec 2.0's convolutions at any widths, and the published network that teaches them."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from tongue.speech.convert import HEADS
from tongue.speech.wav2vec2 import LAYERS

WIDTH = 512
"""Of every published convolution, and of the output."""
_KERNELS, _STRIDES = (10, 3, 3, 3, 3, 2, 2), (5, 2, 2, 2, 2, 2, 2)

Weights = dict[str, Tensor]
"""The published ones, by their names less "wav2vec2."."""


class FrontEnd(nn.Module):
    """From audio (n, samples) to normalized features (n, frames, WIDTH). `widths` are of all layers but the last."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        self.convs = list(map(nn.Conv1d, (1, *widths), (*widths, WIDTH), _KERNELS, _STRIDES))
        self.norm = nn.InstanceNorm1d(widths[0], affine=True)
        self.layers = nn.Sequential(nn.Sequential(self.convs[0], self.norm), *self.convs[1:])

    def forward(self, audio: Tensor) -> Tensor:
        hidden = audio[:, None]
        for layer in self.layers:
            hidden = functional.gelu(layer(hidden))
        return functional.layer_norm(hidden.transpose(1, 2), (WIDTH,))


def some_moments(hidden: Tensor, about: int = 20_000) -> Tensor:
    """(n, channels, time, ...) as a row for each of some moments, evenly spread."""
    every = (len(hidden) * hidden.shape[2] // about) | 1
    return hidden[:, :, ::every].transpose(1, 2).flatten(2).flatten(0, 1)


def windows_of(conv: nn.Conv1d, hidden: Tensor) -> Tensor:
    """(moments, channels * taps): what a convolution reads for `some_moments` of its output."""
    return some_moments(hidden.unfold(2, conv.kernel_size[0], conv.stride[0]))


def published_front_end(weights: Weights) -> FrontEnd:
    network = FrontEnd([WIDTH] * (len(_KERNELS) - 1)).requires_grad_(False)
    name = "feature_extractor.conv_layers"
    for index, conv in enumerate(network.convs):
        kernel = weights[f"{name}.{index}.conv.weight"]
        conv.load_state_dict({"weight": kernel, "bias": torch.zeros(WIDTH)})
    network.norm.load_state_dict({part: weights[f"{name}.0.layer_norm.{part}"] for part in ("weight", "bias")})
    return network


def published_transformer(weights: Weights, features: Tensor) -> Tensor:
    """What `speech.convert` builds, with gradients: (n, frames, WIDTH) to the kept layers side by side."""

    def pair(name: str) -> tuple[Tensor, Tensor]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def linear(rows: Tensor, name: str) -> Tensor:
        return functional.linear(rows, *pair(name))

    def normalized(rows: Tensor, name: str) -> Tensor:
        return functional.layer_norm(rows, rows.shape[-1:], *pair(name))

    gain, bias = pair("feature_projection.layer_norm")
    hidden = linear(features * gain + bias, "feature_projection.projection")
    direction, length, bias = (weights[f"encoder.pos_conv_embed.conv.{p}"] for p in ("weight_v", "weight_g", "bias"))
    kernel = length * direction / direction.norm(dim=(0, 1), keepdim=True)
    positions = functional.conv1d(hidden.mT, kernel, bias, padding=64, groups=16)[..., :-1].mT
    hidden, kept = normalized(hidden + functional.gelu(positions), "encoder.layer_norm"), []
    for layer in range(1, max(LAYERS) + 1):
        name = f"encoder.layers.{layer - 1}"
        query, key, value = (
            linear(hidden, f"{name}.attention.{part}_proj").unflatten(2, (HEADS, -1)).transpose(1, 2) for part in "qkv"
        )
        attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        hidden = normalized(hidden + linear(attended, f"{name}.attention.out_proj"), f"{name}.layer_norm")
        wide = functional.gelu(linear(hidden, f"{name}.feed_forward.intermediate_dense"))
        hidden = normalized(hidden + linear(wide, f"{name}.feed_forward.output_dense"), f"{name}.final_layer_norm")
        if layer in LAYERS:
            kept.append(hidden)
    return torch.cat(kept, dim=2)
