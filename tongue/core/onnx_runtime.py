"""Open the networks that run in ONNX Runtime. It and OpenCV get one thread a call: callers spread whole pieces of work
over the cores, which wastes less."""

import threading
from collections import defaultdict
from functools import cache
from pathlib import Path

import cv2
import onnxruntime

cv2.setNumThreads(1)
_opening: dict[Path, threading.Lock] = defaultdict(threading.Lock)


def session(weights: Path) -> onnxruntime.InferenceSession:
    """A network is opened once, however many threads ask for it at the same moment."""
    with _opening[weights]:
        return _opened(weights)


@cache
def _opened(weights: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # besides the variable that core/__init__.py sets
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
