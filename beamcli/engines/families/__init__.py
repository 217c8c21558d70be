"""What each kind of model expects and writes. Nothing outside this folder asks for a model's type."""
