"""`explain`: why a search did, or did not, write a given text."""
