"""Build an ONNX encoder from Whisper's published weights."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_HEAD_SIZE = 64


class _Graph:
    """Collects nodes. An input is the name of an earlier output, or an array, which becomes a constant."""

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights = {name.removeprefix("model.encoder."): array for name, array in weights.items()}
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

    def linear(self, rows: str, *names: str) -> str:
        """The named layers side by side."""
        matrix = np.concatenate([self.weights[f"{name}.weight"] for name in names]).T
        zeros = np.zeros(matrix.shape[1] // len(names))  # the keys have no bias
        bias = np.concatenate([self.weights.get(f"{name}.bias", zeros) for name in names])
        return self.op("Add", self.op("MatMul", rows, matrix), bias)

    def layer_norm(self, rows: str, name: str) -> str:
        return self.op("LayerNormalization", rows, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])


def convert(published: Path, layers: Sequence[int]) -> bytes:
    """A network from `mel`, (80, 2 * frames), to `features`: the outputs of `layers` side by side, each normalized."""
    graph = _Graph(load_file(published))
    width = len(graph.weights["layer_norm.weight"])
    hidden, kept = _embedding(graph, "mel"), []
    for layer in range(1, max(layers) + 1):
        hidden = _transformer(graph, hidden, f"layers.{layer - 1}", width)
        if layer in layers:
            kept.append(graph.op("LayerNormalization", hidden, np.ones(width)))
    graph.nodes.append(helper.make_node("Concat", kept, ["features"], axis=1))
    mel = helper.make_tensor_value_info("mel", TensorProto.FLOAT, [80, "columns"])
    features = helper.make_tensor_value_info("features", TensorProto.FLOAT, ["rows", width * len(layers)])
    whole = helper.make_graph(graph.nodes, "whisper", [mel], [features], graph.constants)
    return bytes(
        helper.make_model(whole, opset_imports=[helper.make_opsetid("", 20)], ir_version=9).SerializeToString()
    )


def _embedding(graph: _Graph, mel: str) -> str:
    """Two convolutions, of which the second halves the frame rate, and the positions."""
    op, hidden = graph.op, graph.op("Unsqueeze", mel, [0])
    for name, stride in (("conv1", 1), ("conv2", 2)):
        kernel, bias = graph.weights[f"{name}.weight"], graph.weights[f"{name}.bias"]
        hidden = op("Gelu", op("Conv", hidden, kernel, bias, pads=[1, 1], strides=[stride]))
    hidden = op("Transpose", op("Squeeze", hidden, [0]))
    return op("Add", hidden, op("Slice", graph.weights["embed_positions.weight"], [0], op("Shape", hidden, end=1)))


def _transformer(graph: _Graph, hidden: str, name: str, width: int) -> str:
    op = graph.op
    normalized = graph.layer_norm(hidden, f"{name}.self_attn_layer_norm")
    projected = graph.linear(normalized, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
    by_head = op("Transpose", op("Reshape", projected, [-1, 3, width // _HEAD_SIZE, _HEAD_SIZE]), perm=[1, 2, 0, 3])
    query, key, value = (op("Gather", by_head, part) for part in range(3))
    scaled = op("Mul", query, _HEAD_SIZE**-0.5)
    attention = op("Softmax", op("MatMul", scaled, op("Transpose", key, perm=[0, 2, 1])))
    attended = op("Reshape", op("Transpose", op("MatMul", attention, value), perm=[1, 0, 2]), [-1, width])
    hidden = op("Add", hidden, graph.linear(attended, f"{name}.self_attn.out_proj"))
    wide = op("Gelu", graph.linear(graph.layer_norm(hidden, f"{name}.final_layer_norm"), f"{name}.fc1"))
    return op("Add", hidden, graph.linear(wide, f"{name}.fc2"))
