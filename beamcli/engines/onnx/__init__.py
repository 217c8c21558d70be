"""T5 and BART on ONNX Runtime: graphs prepared once, then run without torch or transformers."""
