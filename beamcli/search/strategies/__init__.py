"""The ways to choose which candidates live on. A strategy chooses; a rule constrains."""
