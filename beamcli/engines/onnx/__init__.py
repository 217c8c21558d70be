"""The T5 family on ONNX Runtime: graphs prepared once, then run without torch or transformers."""
