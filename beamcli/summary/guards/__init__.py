"""The guards that need to know about words."""
