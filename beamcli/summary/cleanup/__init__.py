"""From the model's tokens to text as a person would write it."""
