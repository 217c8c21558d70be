"""The `beamcli` command, and the one place where errors become messages and exit statuses."""

import io
import os
import sys
from typing import NoReturn

import click

from beamcli import __version__
from beamcli.cli.messages import report
from beamcli.cli.read import read
from beamcli.cli.summarize import summarize
from beamcli.errors import BeamcliError, OptionError

FAILED, MISUSED, INTERRUPTED = 1, 2, 130


@click.group(commands=[summarize, read], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="beamcli")
def cli() -> None:
    """Summarize documents offline, with a beam search that you can see and question."""


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.exit(_run())


def _run() -> int:
    try:
        status = cli.main(prog_name="beamcli", standalone_mode=False)
        sys.stdout.flush()
        return int(status or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return MISUSED
    except click.ClickException as error:
        report(error.format_message())
        return error.exit_code
    except BeamcliError as error:
        report(str(error))
        return MISUSED if isinstance(error, OptionError) else FAILED
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
