"""Runs the same summarizer on the workers of a Ray cluster. Reading and writing stay on this machine."""

import logging
import os
import socket
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from beamcli import __version__
from beamcli.documents import Document
from beamcli.errors import BeamcliError, ModelError, OptionError, message_lines
from beamcli.options import Options
from beamcli.parallel.ordering import in_order
from beamcli.results import Failure, Summary
from beamcli.summarizer import Summarizer

_RETRIES = 3
_AHEAD_FOR_EACH_CPU = 8
_CONNECT_SECONDS = 5


@dataclass(frozen=True, kw_only=True)
class WorkerModel:
    """What each worker loads."""

    model: str
    engine: str
    device: str
    threads: int


def summarize_on_cluster(
    items: Iterable[Document | Failure], options: Options, model: WorkerModel, address: str
) -> Iterator[Summary | Failure]:
    if model.threads < 1:
        raise OptionError(f"--threads must be 1 or more, not {model.threads}")
    # Ray prints its news of lost workers on stdout, at any time until it has shut down.
    with redirect_stdout(sys.stderr), ExitStack() as stack:
        ray = _connect(address)
        stack.callback(ray.shutdown)
        # max_calls=0 keeps a worker, and so its model, between documents even on a GPU.
        task = ray.remote(
            num_cpus=model.threads,
            num_gpus=int(model.device.startswith("cuda")),
            max_retries=_RETRIES,
            max_calls=0,
        )(_summarize)

        def submit(item: Document | Failure) -> Future[Summary | Failure]:
            outcome: Future[Summary | Failure] = Future()
            remote = task.remote(item, options, model, __version__).future()
            remote.add_done_callback(lambda done: _settle(outcome, done, item.id, ray))
            return outcome

        cpus = max(1, int(ray.cluster_resources().get("CPU", 0)))
        yield from in_order(items, submit, ahead=_AHEAD_FOR_EACH_CPU * cpus)


def _connect(address: str) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError:
        raise BeamcliError("--ray needs Ray; install beamcli with its extra, as beamcli[ray]") from None
    try:
        if address != "auto":
            # Ray itself would try a wrong address for many minutes.
            socket.create_connection(_host_and_port(address), _CONNECT_SECONDS).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except OptionError:
        raise
    except Exception as error:
        raise BeamcliError(
            f"cannot join the Ray cluster at {address} ({_gist(error)}); check `ray status`"
        ) from None
    return ray


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if parts.hostname and parts.port:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise OptionError(f"--ray takes HOST:PORT, ray://HOST:PORT or auto, not {address!r}")


def _settle(outcome: Future[Summary | Failure], done: Future[Any], id: str, ray: Any) -> None:
    error = done.exception()
    if error is None:
        outcome.set_result(done.result())
    elif isinstance(error, ray.exceptions.WorkerCrashedError | ray.exceptions.OutOfMemoryError):
        outcome.set_result(
            Failure(id=id, error="its Ray worker died on every try; check the workers' memory")
        )
    else:
        cause = getattr(error, "cause", None) or error
        outcome.set_exception(ModelError(f"on the Ray cluster: {_gist(cause)}"))


def _gist(error: BaseException) -> str:
    return message_lines(error)[-1]


def _summarize(
    item: Document | Failure, options: Options, model: WorkerModel, version: str
) -> Summary | Failure:
    if version != __version__:
        raise ModelError(f"a worker has beamcli {__version__}, not {version}; install the same on every node")
    (result,) = _summarizer(model).summarize_many([item], options)
    return result


@cache
def _summarizer(model: WorkerModel) -> Summarizer:
    return Summarizer(model.model, model.engine, device=model.device, threads=model.threads)
