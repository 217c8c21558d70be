"""The `beamcli` command, and the one place where errors become messages and exit statuses."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress
from typing import Any, NoReturn

import click

from beamcli import __version__
from beamcli.cli.batch import batch
from beamcli.cli.cache import cache
from beamcli.cli.compare import compare
from beamcli.cli.complete import complete
from beamcli.cli.explain import explain
from beamcli.cli.messages import report
from beamcli.cli.read import read
from beamcli.cli.reproduce import reproduce
from beamcli.cli.samples import samples
from beamcli.cli.summarize import summarize
from beamcli.errors import BeamcliError, OptionError

FAILED, MISUSED, INTERRUPTED = 1, 2, 130


class _ClosedPipe(Exception):
    """Carries a BrokenPipeError past click, which would make it status 1."""


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise _ClosedPipe from None


@click.group(
    cls=_Commands,
    commands=[summarize, complete, compare, explain, reproduce, batch, read, samples, cache],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="beamcli")
def cli() -> None:
    """Summarize documents offline, with a beam search that you can see and question."""


def main() -> NoReturn:
    # Imports make many objects and no garbage, and the collector's default pace slows the start.
    gc.set_threshold(50_000)
    # A lane that is back from the model would otherwise idle for 5 ms while another plans its documents.
    sys.setswitchinterval(0.0005)
    # NumPy does no large products here, and its threads would spin on the cores that the model needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = int(cli.main(prog_name="beamcli", standalone_mode=False) or 0)
        if sys.stdout:
            sys.stdout.flush()
    except (click.Abort, KeyboardInterrupt):
        _stop(INTERRUPTED)
    except (_ClosedPipe, BrokenPipeError):
        _stop(0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        _stop(MISUSED)
    except click.ClickException as error:
        _stop(error.exit_code, " ".join(error.format_message().split()))
    except BeamcliError as error:
        _stop(MISUSED if isinstance(error, OptionError) else FAILED, str(error))
    except MemoryError:
        _stop(FAILED, "out of memory; try a smaller --beam or --model, or fewer --threads")
    except OSError as error:
        _stop(FAILED, f"{error.filename or 'cannot go on'}: {error.strerror or error}")
    # Libraries such as Ray, and tools such as coverage, leave their cleaning up until now.
    atexit._run_exitfuncs()
    _stop(status)


def _stop(status: int, message: str | None = None) -> NoReturn:
    """Python's own shutdown is slow, flushes a broken stdout again, and trips over a thread reading stdin."""
    if message:
        report(message)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
