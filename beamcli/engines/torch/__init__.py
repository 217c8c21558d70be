"""Whatever transformers loads, on any device that torch has."""
