"""The trace as rich draws it on stderr, in the `compact` and `full` styles."""
