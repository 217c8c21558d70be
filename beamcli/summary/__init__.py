"""From a document to the searches that it needs, and from their results to a summary."""
