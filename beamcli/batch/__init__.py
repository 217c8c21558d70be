"""A corpus to a JSON Lines file that can be carried on from wherever a run stopped."""
