"""What word processors and presentation programs save."""
