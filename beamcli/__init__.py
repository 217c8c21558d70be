"""An offline summarizer whose beam search you can see, question and trust."""

__version__ = "0.1.0"
