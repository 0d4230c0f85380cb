"""Build the 8-bit ONNX encoder from wav2vec 2.0's published weights (Baevski et al. 2020).

Everything is laid out as (time, channels), so that the convolutions are matrix products and can be 8-bit too.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_HEADS, _WIDTH = 12, 768
_KERNELS = (3, 3, 3, 3, 2, 2)
"""Of the convolutions after the first, which all have a stride of 2."""
_END = 2**31


class _Graph:
    """Collects nodes. An input is the name of an earlier output, or an array, which becomes a constant."""

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = {name.removeprefix("wav2vec2."): array for name, array in weights.items()}
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, [self._name(value) for value in inputs], [output], **attributes))
        return output

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def product(self, rows: str, matrix: np.ndarray) -> str:
        """`rows @ matrix` in integers. Weights keep to 7 bits, which processors without VNNI need not to overflow."""
        step = np.maximum(abs(matrix).max(axis=0), 1e-12) / 63
        whole, scale, zero = (f"{part}{len(self.nodes)}" for part in ("whole", "scale", "zero"))
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [rows], [whole, scale, zero]))
        sums = self.op("MatMulInteger", whole, np.round(matrix / step).astype(np.int8), zero)
        return self.op("Mul", self.op("Cast", sums, to=TensorProto.FLOAT), self.op("Mul", scale, step))

    def linear(self, rows: str, *names: str) -> str:
        """The named layers side by side."""
        matrix = np.concatenate([self.weights[f"{name}.weight"] for name in names]).T
        bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])
        return self.op("Add", self.product(rows, matrix), bias)

    def layer_norm(self, rows: str, name: str) -> str:
        return self.op("LayerNormalization", rows, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def windows(self, rows: str, size: int, stride: int) -> str:
        """(time, channels) to (time / stride, size * channels)."""
        ends = [tap + 1 - size or _END for tap in range(size)]
        taps = [self.op("Slice", rows, [tap], [end], [0], [stride]) for tap, end in enumerate(ends)]
        return self.op("Concat", *taps, axis=1)


def convert(published: Path, layers: Sequence[int]) -> bytes:
    """A network from `audio` (samples,) to `features` (frames, 768 for each of `layers`, which count from 1)."""
    graph = _Graph(load_file(published))
    hidden = _positions(graph, _front_end(graph, "audio"))
    kept = []
    for layer in range(1, max(layers) + 1):
        hidden = _transformer(graph, hidden, f"encoder.layers.{layer - 1}")
        if layer in layers:
            kept.append(hidden)
    graph.nodes.append(helper.make_node("Concat", kept, ["features"], axis=1))
    audio = helper.make_tensor_value_info("audio", TensorProto.FLOAT, ["samples"])
    features = helper.make_tensor_value_info("features", TensorProto.FLOAT, ["frames", _WIDTH * len(layers)])
    whole = helper.make_graph(graph.nodes, "wav2vec2", [audio], [features], graph.constants)
    return bytes(
        helper.make_model(whole, opset_imports=[helper.make_opsetid("", 20)], ir_version=9).SerializeToString()
    )


def _front_end(graph: _Graph, audio: str) -> str:
    op, weights, name = graph.op, graph.weights, "feature_extractor.conv_layers"
    # The first convolution is linear, so its normalization over time follows from the covariance of its ten taps.
    taps = graph.windows(op("Unsqueeze", audio, [1]), 10, 5)
    taps = op("Sub", taps, op("ReduceMean", taps, [0]))
    covariance = op("Div", op("Gemm", taps, taps, transA=1), op("Cast", op("Shape", taps, end=1), to=TensorProto.FLOAT))
    filters = weights[f"{name}.0.conv.weight"][:, 0].T
    variance = op("ReduceSum", op("Mul", op("MatMul", covariance, filters), filters), [0])
    gain = op("Div", weights[f"{name}.0.layer_norm.weight"], op("Sqrt", op("Add", op("Abs", variance), 1e-5)))
    hidden = op("Gelu", op("Gemm", taps, op("Mul", filters, gain), weights[f"{name}.0.layer_norm.bias"]))
    for index, size in enumerate(_KERNELS, 1):
        kernel = weights[f"{name}.{index}.conv.weight"].transpose(2, 1, 0).reshape(size * 512, 512)
        windows = graph.windows(hidden, size, 2)
        # Each moment gets its own scale, or a quiet fricative would be rounded away beside a loud vowel.
        peak = op("Add", op("ReduceMax", op("Abs", windows), [1]), 1e-9)
        hidden = op("Gelu", op("Mul", graph.product(op("Div", windows, peak), kernel), peak))
    return graph.linear(graph.layer_norm(hidden, "feature_projection.layer_norm"), "feature_projection.projection")


def _positions(graph: _Graph, hidden: str) -> str:
    op, name = graph.op, "encoder.pos_conv_embed.conv"
    direction, length, bias = (graph.weights[f"{name}.{part}"] for part in ("weight_v", "weight_g", "bias"))
    kernel = length * direction / np.linalg.norm(direction, axis=(0, 1), keepdims=True)
    channels = op("Unsqueeze", op("Transpose", hidden), [0])
    positions = op("Transpose", op("Squeeze", op("Conv", channels, kernel, bias, group=16, pads=[64, 63]), [0]))
    return graph.layer_norm(op("Add", hidden, op("Gelu", positions)), "encoder.layer_norm")


def _transformer(graph: _Graph, hidden: str, name: str) -> str:
    op, size = graph.op, _WIDTH // _HEADS
    projected = graph.linear(hidden, *(f"{name}.attention.{part}_proj" for part in "qkv"))
    by_head = op("Transpose", op("Reshape", projected, [-1, 3, _HEADS, size]), perm=[1, 2, 0, 3])
    query, key, value = (op("Gather", by_head, part) for part in range(3))
    attention = op("Softmax", op("MatMul", op("Mul", query, size**-0.5), op("Transpose", key, perm=[0, 2, 1])))
    attended = op("Reshape", op("Transpose", op("MatMul", attention, value), perm=[1, 0, 2]), [-1, _WIDTH])
    hidden = op("Add", hidden, graph.linear(attended, f"{name}.attention.out_proj"))
    hidden = graph.layer_norm(hidden, f"{name}.layer_norm")
    wide = op("Gelu", graph.linear(hidden, f"{name}.feed_forward.intermediate_dense"))
    hidden = op("Add", hidden, graph.linear(wide, f"{name}.feed_forward.output_dense"))
    return graph.layer_norm(hidden, f"{name}.final_layer_norm")
