"""Many documents at once, on every core."""
