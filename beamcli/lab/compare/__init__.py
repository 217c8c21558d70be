"""`compare`: one document, or a corpus, under several settings."""
