"""Times beamcli, CTranslate2 and transformers, taking turns, on the same inputs with `--raw`'s settings.

    python benchmarks/speed.py --news NEWS.jsonl --article wiki-fox.txt [--only loaded process corpus]

NEWS.jsonl holds a `text` a line. It prints Markdown tables. Peak memory comes from wait4, so it needs a Unix.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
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
    tokens: list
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
    answer = json.loads(output) if output.startswith("{") else {}
    tokens = answer.get("tokens") or [answer.get("token_ids")]
    return Run(seconds, tokens, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def script(setup):
    return lambda **job: run_process([*RUNNERS, json.dumps(setup), json.dumps(job)])


def command_line(model, *flags):
    words = [BEAMCLI, "summarize", "--raw", "--json", "--model", model, *flags]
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


def print_table(title, runners, cells, slow_cells):
    """transformers, ten times slower than the rest, runs only in `slow_cells`."""
    rivals = [name for name in runners if name not in ("beamcli", "traced")]
    print(f"\n### {title}\n")
    header = ["Input", "Beam", "Tokens out", "beamcli", "With trace", *rivals, "Same tokens as CT2 float32"]
    print_row(*header)
    print_row(*["---"] * len(header))
    peaks = {}
    for (label, beam), files in cells.items():
        present = {
            name: run
            for name, run in runners.items()
            if name != "transformers" or (label, beam) in slow_cells
        }
        runs = take_turns(present, [{"files": [file], "beam": beam} for file in files])
        seconds = {name: f"{median(run.seconds for run in runs[name]):.2f} s" for name in runs}
        same = sum(a.tokens == b.tokens for a, b in zip(runs["beamcli"], runs["CT2 float32"], strict=True))
        print_row(
            label,
            beam,
            " / ".join(
                f"{median(len(run.tokens[0]) for run in runs[name]):.0f}"
                for name in ("beamcli", "CT2 float32")
            ),
            seconds["beamcli"],
            f"{ratio(runs, 'traced') - 1:+.0%}",
            *(f"{seconds[name]}, **{ratio(runs, name):.2f}x**" if name in runs else "" for name in rivals),
            f"{same} of {len(files)}",
        )
        if (label, beam) == ("article", 4):
            peaks = {name: max(run.mebibytes for run in runs[name]) for name in runs}
    if any(peaks.values()):
        listed = ", ".join(f"{name} {peak:.0f} MiB" for name, peak in peaks.items())
        print(f"\nPeak memory on the article at beam 4: {listed}.")


def fastest(setups, **job):
    def seconds(setup):
        with loaded(setup) as run:
            return min(run(**job).seconds for _ in range(2))

    best = min(setups, key=seconds)
    print(
        "\nCTranslate2's best setting:", {name: best[name] for name in best if name not in ("kind", "folder")}
    )
    return best


def compare_corpus(model, converted, files, scratch, repeats):
    records = scratch / "corpus.jsonl"
    lines = [json.dumps({"id": file, "text": Path(file).read_text("utf-8")}) for file in files]
    records.write_text("\n".join(lines), "utf-8")

    def batch(files, beam):
        output = Path(tempfile.mkdtemp(dir=scratch), "out.jsonl")
        flags = ["--raw", "--beam", str(beam), "--model", model, "--output", str(output)]
        return run_process([BEAMCLI, "batch", str(records), *flags])

    runners = {"beamcli": batch}
    for name, setup in converted.items():
        splits = [(CORES, 1, 1), (CORES, 1, 2), (CORES, 1, 4), (1, CORES, 4)]
        keys = ("inter_threads", "intra_threads", "max_batch_size")
        setups = [setup | dict(zip(keys, split, strict=True)) for split in splits]
        runners[name] = script(fastest(setups, files=files[: 4 * CORES], beam=4))
    runs = take_turns(runners, [{"files": files, "beam": 4}] * repeats)
    print(f"\n### {len(files)} articles at beam 4, as whole processes\n")
    print_row("", "Documents a second", "beamcli's ratio", "Peak memory")
    print_row(*["---"] * 4)
    for name, own in runs.items():
        rate, peak = len(files) / median(run.seconds for run in own), max(run.mebibytes for run in own)
        print_row(name, f"{rate:.2f}", f"**{ratio(runs, name):.2f}x**", f"{peak:.0f} MiB")


def convert(model, scratch):
    """CTranslate2's setups, each with a folder saved in its own type so that loading converts nothing."""
    setups = {}
    for kind in ("float32", "int8"):
        folder = str(scratch / kind)
        converter = shutil.which("ct2-transformers-converter", path=Path(sys.executable).parent)
        flags = ["--output_dir", folder, "--quantization", kind, "--copy_files", "spiece.model"]
        subprocess.run([converter, "--model", model, *flags], check=True, **QUIET)
        setups[f"CT2 {kind}"] = {"kind": "ctranslate2", "folder": folder, "compute_type": kind}
    return setups


def write_inputs(news, pieces, count, scratch):
    """Files of about 100, 500 and 1,000 tokens: whole articles where there are such, or else openings."""

    def write(name, text):
        (scratch / name).write_text(text, "utf-8")
        return str(scratch / name)

    lengths = {text: len(pieces.encode(text)) for text in news}
    inputs = {}
    for size in (100, 500, 1000):
        texts = sorted(news, key=lambda text: abs(lengths[text] - size))[:count]
        texts = [
            text if lengths[text] < 1.1 * size else pieces.decode(pieces.encode(text)[:size])
            for text in texts
        ]
        inputs[f"{size:,} tokens"] = [write(f"{size}-{index}.txt", text) for index, text in enumerate(texts)]
    return inputs, [write(f"corpus-{index}.txt", text) for index, text in enumerate(news[:100])]


def measure(arguments, scratch):
    import sentencepiece

    model, article = arguments.model, str(arguments.article)
    converted = convert(model, scratch)
    pieces = sentencepiece.SentencePieceProcessor(str(scratch / "int8" / "spiece.model"))
    news = [json.loads(line)["text"] for line in arguments.news.read_bytes().splitlines()]
    inputs, corpus = write_inputs(news, pieces, arguments.repeats, scratch)
    inputs["article"] = [article] * arguments.repeats
    cells = {(label, beam): files for beam in arguments.beams for label, files in inputs.items()}
    slow_cells = [cell for cell in cells if arguments.all_transformers or cell == ("article", 4)]
    warm_up = {"files": [article], "beam": 4}
    command_line(model, "--trace")(**warm_up)  # prepares the model, and compiles the bytecode

    setups = {"beamcli": {"kind": "beamcli", "model": model}}
    for name, setup in converted.items():
        setups[name] = fastest([setup | {"intra_threads": threads} for threads in {1, CORES}], **warm_up)
    setups["transformers"] = {"kind": "transformers", "model": model}
    if "loaded" in arguments.only:
        with ExitStack() as stack:
            runners = {name: stack.enter_context(loaded(setup)) for name, setup in setups.items()}
            runners["traced"] = lambda **job: runners["beamcli"](**job, trace="compact")
            take_turns(runners, [warm_up])
            print_table("Model loaded, through the library", runners, cells, slow_cells)
    if "process" in arguments.only:
        runners = {name: script(setup) for name, setup in setups.items()}
        runners |= {"beamcli": command_line(model), "traced": command_line(model, "--trace")}
        print_table("Whole process, through the command line", runners, cells, slow_cells)
    if "corpus" in arguments.only:
        compare_corpus(model, converted, corpus, scratch, arguments.corpus_repeats)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = ["loaded", "process", "corpus"]
    parser.add_argument("--news", type=Path, required=True)
    parser.add_argument("--article", type=Path, required=True)
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--beams", nargs="+", type=int, default=[1, 4, 16])
    parser.add_argument("--repeats", type=int, default=7, help="runs a cell, each on another news article")
    parser.add_argument("--corpus-repeats", type=int, default=1)
    parser.add_argument("--all-transformers", action="store_true", help="run it in every cell, not just one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments, Path(scratch))


if __name__ == "__main__":
    main()
