"""The default mode: what may be cut, what a sentence needs, and the guard that holds a search to both."""
