"""The types that pass between stages, options, errors, geometry, DTW, threads and ONNX Runtime."""

import os

# Each library reads its variable as it is imported, and importing any part of Tongue runs this first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Our matrices are small. OpenBLAS's threads wait for each other, which is three times as slow on a busy computer.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
