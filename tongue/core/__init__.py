"""The types that pass between stages, options, errors, geometry, DTW, threads and ONNX Runtime."""
