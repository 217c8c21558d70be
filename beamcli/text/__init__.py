"""Sentences and words. It knows no file and no model."""
