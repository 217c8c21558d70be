"""Weighs sentences: which to read, where to look, and which of those written to keep."""
