"""Build an 8-bit ONNX transformer from wav2vec 2.0's published weights (Baevski et al. 2020)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

HEADS, _WIDTH = 12, 768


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


def convert(published: Path, layers: Sequence[int]) -> bytes:
    """A network from the front end's `frames` to `features`, which has 768 for each of `layers`. They count from 1."""
    graph = _Graph(load_file(published))
    hidden = _positions(graph, _projection(graph, "frames"))
    kept = []
    for layer in range(1, max(layers) + 1):
        hidden = _transformer(graph, hidden, f"encoder.layers.{layer - 1}")
        if layer in layers:
            kept.append(hidden)
    graph.nodes.append(helper.make_node("Concat", kept, ["features"], axis=1))
    frames = helper.make_tensor_value_info("frames", TensorProto.FLOAT, ["rows", None])
    features = helper.make_tensor_value_info("features", TensorProto.FLOAT, ["rows", _WIDTH * len(layers)])
    whole = helper.make_graph(graph.nodes, "wav2vec2", [frames], [features], graph.constants)
    return bytes(
        helper.make_model(whole, opset_imports=[helper.make_opsetid("", 20)], ir_version=9).SerializeToString()
    )


def _projection(graph: _Graph, frames: str) -> str:
    """The front end has normalized its frames already."""
    gain, bias = (graph.weights[f"feature_projection.layer_norm.{part}"] for part in ("weight", "bias"))
    return graph.linear(graph.op("Add", graph.op("Mul", frames, gain), bias), "feature_projection.projection")


def _positions(graph: _Graph, hidden: str) -> str:
    op, name = graph.op, "encoder.pos_conv_embed.conv"
    direction, length, bias = (graph.weights[f"{name}.{part}"] for part in ("weight_v", "weight_g", "bias"))
    kernel = length * direction / np.linalg.norm(direction, axis=(0, 1), keepdims=True)
    channels = op("Unsqueeze", op("Transpose", hidden), [0])
    positions = op("Transpose", op("Squeeze", op("Conv", channels, kernel, bias, group=16, pads=[64, 63]), [0]))
    return graph.layer_norm(op("Add", hidden, op("Gelu", positions)), "encoder.layer_norm")


def _transformer(graph: _Graph, hidden: str, name: str) -> str:
    op, size = graph.op, _WIDTH // HEADS
    projected = graph.linear(hidden, *(f"{name}.attention.{part}_proj" for part in "qkv"))
    by_head = op("Transpose", op("Reshape", projected, [-1, 3, HEADS, size]), perm=[1, 2, 0, 3])
    query, key, value = (op("Gather", by_head, part) for part in range(3))
    attention = op("Softmax", op("MatMul", op("Mul", query, size**-0.5), op("Transpose", key, perm=[0, 2, 1])))
    attended = op("Reshape", op("Transpose", op("MatMul", attention, value), perm=[1, 0, 2]), [-1, _WIDTH])
    hidden = op("Add", hidden, graph.linear(attended, f"{name}.attention.out_proj"))
    hidden = graph.layer_norm(hidden, f"{name}.layer_norm")
    wide = op("Gelu", graph.linear(hidden, f"{name}.feed_forward.intermediate_dense"))
    hidden = op("Add", hidden, graph.linear(wide, f"{name}.feed_forward.output_dense"))
    return graph.layer_norm(hidden, f"{name}.final_layer_norm")
