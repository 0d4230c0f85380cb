"""The types that pass between stages, options, errors, geometry, DTW, threads and ONNX Runtime."""

import os

# Each library reads its variable as it is imported, and importing any part of Tongue runs this first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
