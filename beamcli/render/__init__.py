"""Views of the same events and results: terminal, log, JSON Lines and HTML."""
