"""What runs a model: ONNX Runtime for exports, and torch for any archive."""
