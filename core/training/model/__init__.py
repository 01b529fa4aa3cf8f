"""Training the neural model in PyTorch, and exporting it for ONNX Runtime."""
