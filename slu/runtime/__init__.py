"""Networks as ONNX files: running them with no torch, exporting them, and quantising them."""
