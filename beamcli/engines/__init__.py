"""Tokenizers and models, behind the search's `Engine` protocol."""

import os

# Both libraries read these once, when they are first imported, and only this package imports them.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
