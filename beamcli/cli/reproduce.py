"""`beamcli reproduce`."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from beamcli.cli import flags as shared
from beamcli.cli.inputs import naming
from beamcli.cli.lab import deliver
from beamcli.cli.messages import note
from beamcli.documents import Document, read_document
from beamcli.errors import InputError
from beamcli.lab.article.published import RUNS
from beamcli.options import DEFAULT_PROMPT, Options
from beamcli.render.summaries import json_line

_MODEL_FLAGS = ("model", "engine", "device")


@click.command()
@click.option(
    "--corpora",
    type=shared.PATH,
    metavar="DIR",
    help="The folder with the article's own texts. Each run is checked, and a mismatch gives status 1.",
)
@shared.model_flags
@shared.json_flag
@shared.quiet_flag
def reproduce(corpora: str | None, as_json: bool, **flags: Any) -> int:
    """Run the article's experiments.

    They run on the bundled samples, unless --corpora names what `beamcli samples --original` downloads.
    """
    documents = _read_texts(corpora)

    from beamcli.lab.article.reproduction import repeat_runs, temperature_figure, two_step_example
    from beamcli.render.reproduction import closing_text, opening_text, run_text

    summarizer = shared.summarizer_from(flags)
    example, figure = two_step_example(), temperature_figure()
    if not as_json:
        deliver(opening_text(example, figure) + "\n")
    runs = []
    for run in repeat_runs(summarizer, documents, check=corpora is not None):
        runs.append(run)
        command = _command(run.published.options, run.result.id, flags)
        deliver(
            json_line({**run.to_json(), "command": command}) if as_json else run_text(run, command) + "\n"
        )
    if as_json:
        for name, parts in (("two-step", example), ("temperature", figure)):
            for part in parts:
                deliver(json_line({"name": name, **asdict(part)}))
    else:
        deliver(closing_text(runs))
    return int(any(part.match is False for parts in (example, figure, runs) for part in parts))


def _read_texts(corpora: str | None) -> dict[str, Document]:
    from beamcli.lab.article.samples import is_original, samples_folder

    folder = samples_folder() if corpora is None else Path(corpora)
    if corpora is None and folder.is_relative_to(Path.cwd()):
        folder = folder.relative_to(Path.cwd())
    documents = {}
    for name in dict.fromkeys(run.file for run in RUNS):
        path = folder / name
        with naming(str(path)):
            if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a folder that is closed to us)
                raise InputError(
                    "no such file; `beamcli samples --original DIR` downloads the article's texts"
                )
            documents[name] = read_document(path, raw=True)
        if corpora is not None and not is_original(name, path.read_bytes()):
            note(f"{path} is not byte for byte the article's text, which `beamcli samples --original` gets")
    return documents


def _command(options: Options, path: str, flags: Mapping[str, Any]) -> str:
    words = [
        "beamcli",
        "summarize",
        "--raw",
        *(["--greedy"] if options.greedy else ["--beam", str(options.width)]),
    ]
    if options.temperature != 1:
        words += ["--temperature", f"{options.temperature:g}"]
    if options.decay:
        words.append("--decay")
    if options.prompt != DEFAULT_PROMPT:
        words += ["--prompt", options.prompt]
    for flag in reproduce.params:
        if flag.name in _MODEL_FLAGS and flags[flag.name] != flag.default:
            words += [f"--{flag.name}", flags[flag.name]]
    words += ["--input", path]
    if os.name == "nt":
        from subprocess import list2cmdline

        return list2cmdline(words)
    return shlex.join(words)
