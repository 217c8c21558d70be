"""What each kind of model expects and writes."""
