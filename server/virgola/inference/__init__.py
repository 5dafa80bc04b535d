"""Models on disk, ONNX Runtime sessions and decoding."""
