"""How much each sentence matters, by a fitted scorer."""
