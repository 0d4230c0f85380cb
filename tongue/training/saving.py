"""Write a trained network as ONNX."""

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn


def write_onnx(module: nn.Module, name: str, example: Tensor, target: Path) -> None:
    """With one input, called `name`, and one output. Each may have any length."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            (example,),
            target,
            input_names=[name],
            output_names=["output"],
            dynamic_axes={name: {0: "length"}, "output": {0: "rows"}},
            opset_version=20,
            do_constant_folding=False,
            dynamo=False,
        )
