"""Turn trained weights into the ONNX file that the tracker runs, with 8-bit convolutions."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization

from tongue.training.keypoints.augment import Augmenter
from tongue.training.keypoints.network import KeypointNetwork


class _Windows(quantization.CalibrationDataReader):
    def __init__(self, data: Augmenter) -> None:
        self.batches = ({"windows": np.stack([data.sample()[0] for _ in range(8)])} for _ in range(24))

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.batches, None)


def export(network: KeypointNetwork, data: Augmenter, path: Path) -> None:
    class Outputs(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def forward(self, windows: torch.Tensor) -> tuple[torch.Tensor, ...]:
            return tuple(self.network(windows)[:3])

    torch.backends.mha.set_fastpath_enabled(False)
    with tempfile.TemporaryDirectory() as folder:
        plain, prepared = Path(folder, "plain.onnx"), Path(folder, "prepared.onnx")
        torch.onnx.export(
            Outputs().eval(),
            (torch.from_numpy(np.stack([data.sample()[0] for _ in range(2)])),),
            plain,
            input_names=["windows"],
            output_names=["points", "log_error", "presence"],
            dynamic_axes={"windows": {0: "batch"}},
            opset_version=18,
            dynamo=False,
        )
        quantization.quant_pre_process(plain, prepared, skip_symbolic_shape=True)
        nodes = onnx.load(prepared).graph.node
        inner = ("/layer", "/narrow", "/side", "/merge", "/Resize", "/Add_", "network/Relu")
        quantization.quantize_static(
            prepared,
            path,
            _Windows(data),
            nodes_to_quantize=[node.name for node in nodes if any(part in node.name for part in inner)],
            op_types_to_quantize=["Conv", "Add", "Relu"],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # 7-bit weights cannot overflow on processors without VNNI
        )
