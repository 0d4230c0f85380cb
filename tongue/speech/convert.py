"""Convert the downloaded speech model to 8-bit ONNX. It runs as its own process, which gives the memory back."""

import sys
import tempfile
from pathlib import Path

import torch
from onnxruntime import quantization
from transformers import Wav2Vec2ForCTC


def convert(folder: Path, target: Path) -> None:
    model = Wav2Vec2ForCTC.from_pretrained(folder, attn_implementation="eager", local_files_only=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        plain, small = Path(scratch, "plain.onnx"), Path(scratch, "small.onnx")
        torch.onnx.export(
            model.eval(),
            (torch.zeros(1, 16_000),),
            plain,
            input_names=["sound"],
            dynamic_axes={"sound": {1: "samples"}},
            opset_version=20,
            dynamo=False,
        )
        quantization.quantize_dynamic(
            plain, small, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
        )
        small.replace(target)


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
