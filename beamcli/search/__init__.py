"""Beam search over token ids. It knows no text, no files and no model."""
