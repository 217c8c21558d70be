"""Runs rivals in processes of their own, taking turns. Peak memory comes from wait4, so it needs a Unix."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import NamedTuple

RUNNERS = [sys.executable, str(Path(__file__).with_name("speed_runners.py"))]
BEAMCLI = str(Path(sys.executable).with_name("beamcli"))
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
# Settings that would slow one side or spoil the comparison. The trace is drawn as for a real terminal.
UNSET = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE", "NO_COLOR")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in UNSET}
ENVIRONMENT |= {
    "FORCE_COLOR": "1",
    "TERM": "xterm-256color",
    "COLUMNS": "120",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}
QUIET = {"stderr": subprocess.DEVNULL, "env": ENVIRONMENT, "encoding": "utf-8"}
SETTLE = 0.05  # seconds for the last runner's idle threads to stop spinning
# CTranslate2 is timed under each of these, and its fastest is reported. A short trial could pick wrongly.
ALONE = {f"{count} thread{'s' * (count > 1)}": {"intra_threads": count} for count in sorted({1, CORES})}
ON_CORPUS = {
    f"batches of {size}": {"inter_threads": CORES, "intra_threads": 1, "max_batch_size": size}
    for size in (1, 2, 4, 8, 16)
}


class Run(NamedTuple):
    seconds: float
    outputs: list  # token ids under --raw, and otherwise texts
    mebibytes: float = 0
    setting: str = ""


def output_of(result, flags):
    return result.get("token_ids" if "--raw" in flags else "summary")


def run_process(command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, **QUIET) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"failed: {command}")
    answer = json.loads(output.partition("\n")[0]) if output.startswith("{") else {}
    outputs = answer.get("outputs") or [output_of(answer, command)]
    return Run(seconds, outputs, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def script(setup):
    return lambda **job: run_process([*RUNNERS, json.dumps(setup), json.dumps(job)])


def command_line(model, *flags):
    words = [BEAMCLI, "summarize", "--json", "--model", model, *flags]
    return lambda files, beam: run_process([*words, "--beam", str(beam), *files])


@contextmanager
def loaded(setup):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*RUNNERS, json.dumps(setup)], **pipes, **QUIET) as process:

        def run(**job):
            print(json.dumps(job), file=process.stdin, flush=True)
            return Run(**json.loads(process.stdout.readline()))

        yield run


def rivals(converted, settings, start):
    """For each of CTranslate2's types, a runner for each setting. `start` makes one from its setup."""
    return {
        name: {label: start(setup | setting) for label, setting in settings.items()}
        for name, setup in converted.items()
    }


def take_turns(runners, jobs):
    """Each runner's run of each job; of a rival with several settings, those of the fastest.

    The order rotates, so that nobody always follows the same rival.
    """
    entrants = [
        (name, setting, runner)
        for name, own in runners.items()
        for setting, runner in (own if isinstance(own, dict) else {"": own}).items()
    ]
    runs = {name: defaultdict(list) for name in runners}
    for job in jobs:
        for name, setting, runner in entrants:
            time.sleep(SETTLE)
            runs[name][setting].append(runner(**job)._replace(setting=setting))
        entrants.append(entrants.pop(0))
    return {name: min(by_setting.values(), key=seconds) for name, by_setting in runs.items()}


def seconds(runs):
    return median(run.seconds for run in runs)


def named(name, runs):
    return ", ".join(filter(None, (name, runs[0].setting)))


def ratio(runs, name, ours="beamcli"):
    return median(theirs.seconds / own.seconds for theirs, own in zip(runs[name], runs[ours], strict=True))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def read_config(model):
    """Without transformers, since a child's peak memory counts what its parent holds."""
    from huggingface_hub import hf_hub_download

    return json.loads(Path(hf_hub_download(model, "config.json")).read_bytes())


def convert(model, kept):
    """CTranslate2's setups, each with a folder saved in its own type so that loading converts nothing."""
    pieces = "spiece.model" if read_config(model)["model_type"] == "t5" else "tokenizer.json"
    setups = {}
    for kind in ("float32", "int8"):
        folder = kept / f"{model.replace('/', '--')}-{kind}-{version('ctranslate2')}"
        if not folder.exists():
            draft = folder.with_name(f"{folder.name}.part")
            converter = shutil.which("ct2-transformers-converter", path=Path(sys.executable).parent)
            flags = ["--output_dir", draft, "--force", "--quantization", kind, "--copy_files", pieces]
            subprocess.run([converter, "--model", model, *flags], check=True, **QUIET)
            draft.rename(folder)
        setups[f"CT2 {kind}"] = {"kind": "ctranslate2", "folder": str(folder), "compute_type": kind}
    return setups


def batch_command(model, scratch, *flags):
    def run(files, beam):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        records, output = folder / "corpus.jsonl", folder / "out.jsonl"
        lines = [json.dumps({"id": file, "text": Path(file).read_text("utf-8")}) for file in files]
        records.write_text("\n".join(lines), "utf-8")
        done = run_process(
            [BEAMCLI, "batch", records, *flags, "--beam", str(beam), "--model", model, "-o", output]
        )
        return done._replace(
            outputs=[output_of(json.loads(line), flags) for line in output.read_bytes().splitlines()]
        )

    return run


def write_files(texts, name, scratch):
    paths = [scratch / f"{name}-{index}.txt" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    return list(map(str, paths))
