"""The commands. Each parses its flags, calls the library, and sets the exit status.

`--help` imports every command, so each imports the model, NumPy and rich inside its function.
"""

from beamcli.cli.main import main

__all__ = ["main"]
