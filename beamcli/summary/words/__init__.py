"""The words and sentences of a document, and what the model can make of them."""
