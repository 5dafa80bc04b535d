"""Training, scoring and ONNX export of Virgola's models."""
