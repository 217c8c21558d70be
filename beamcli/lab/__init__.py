"""Experiments on the search: repeat the article's, compare settings, explain a text's fate."""
