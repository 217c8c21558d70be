"""Failures that the user can mend. Each message is one line that names the cause and the fix."""


class BeamcliError(Exception):
    """The base of every error that beamcli raises on purpose."""


class InputError(BeamcliError):
    """A document cannot be read or summarized. The message leaves naming it to the caller."""


class ModelError(BeamcliError):
    """The model cannot be found, loaded or run."""


class OutputError(BeamcliError):
    """A result cannot be written where it was asked for."""


class OptionError(BeamcliError, ValueError):
    """A setting is out of range, or contradicts another."""


def message_lines(error: BaseException) -> list[str]:
    """Another library's message, to quote one line of. Never empty."""
    return str(error).strip().splitlines() or [type(error).__name__]
