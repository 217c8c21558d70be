"""Runs rivals in processes of their own, taking turns. Peak memory comes from wait4, so it needs a Unix."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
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


class Run(NamedTuple):
    seconds: float
    outputs: list  # token ids under --raw, and otherwise texts
    mebibytes: float = 0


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
    outputs = answer.get("outputs") or [answer.get("token_ids" if "--raw" in command else "summary")]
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


def take_turns(runners, jobs):
    """Each runner's run of each job. The order rotates, so that nobody always follows the same rival."""
    runs, names = {name: [] for name in runners}, list(runners)
    for turn, job in enumerate(jobs):
        for name in names[turn % len(names) :] + names[: turn % len(names)]:
            time.sleep(SETTLE)
            runs[name].append(runners[name](**job))
    return runs


def ratio(runs, name, ours="beamcli"):
    return median(theirs.seconds / own.seconds for theirs, own in zip(runs[name], runs[ours], strict=True))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def fastest(setups, **job):
    def seconds(setup):
        with loaded(setup) as run:
            return min(run(**job).seconds for _ in range(3))

    best = min(setups, key=seconds)
    print(
        "\nCTranslate2's best setting:",
        {name: best[name] for name in best if name not in ("kind", "folder", "own")},
    )
    return best


def read_config(model):
    """Without transformers, since a child's peak memory counts what its parent holds."""
    from huggingface_hub import hf_hub_download

    return json.loads(Path(hf_hub_download(model, "config.json")).read_bytes())


def convert(model, scratch):
    """CTranslate2's setups, each with a folder saved in its own type so that loading converts nothing."""
    pieces = "spiece.model" if read_config(model)["model_type"] == "t5" else "tokenizer.json"
    setups = {}
    for kind in ("float32", "int8"):
        folder = str(scratch / kind)
        converter = shutil.which("ct2-transformers-converter", path=Path(sys.executable).parent)
        flags = ["--output_dir", folder, "--quantization", kind, "--copy_files", pieces]
        subprocess.run([converter, "--model", model, *flags], check=True, **QUIET)
        setups[f"CT2 {kind}"] = {"kind": "ctranslate2", "folder": folder, "compute_type": kind}
    return setups


def best_alone(setup, file):
    return fastest([setup | {"intra_threads": threads} for threads in {1, CORES}], files=[file], beam=4)


def best_on_corpus(setup, files):
    splits = [(CORES, 1, 1), (CORES, 1, 2), (CORES, 1, 4), (1, CORES, 4)]
    keys = ("inter_threads", "intra_threads", "max_batch_size")
    return fastest(
        [setup | dict(zip(keys, split, strict=True)) for split in splits], files=files[: 4 * CORES], beam=4
    )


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
            outputs=[json.loads(line)["summary"] for line in output.read_bytes().splitlines()]
        )

    return run


def write_files(texts, name, scratch):
    paths = [scratch / f"{name}-{index}.txt" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    return list(map(str, paths))
