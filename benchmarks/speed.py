"""Times beamcli against CTranslate2, taking turns on the same inputs.

    python benchmarks/speed.py --news NEWS.jsonl --long LONG.jsonl --modes default paraphrase
    python benchmarks/speed.py --news NEWS.jsonl --article wiki-fox.txt --modes raw

`raw` is the comparison on equal work, with transformers too. The other modes are the time to a summary,
against CTranslate2 with the checkpoint's own settings, and each side's ROUGE is given. The JSON Lines files
hold a `text` and a `reference` a line. It prints Markdown tables.
"""

import argparse
import json
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from speed_summaries import compare_summaries
from speed_turns import (
    batch_command,
    best_alone,
    best_on_corpus,
    command_line,
    convert,
    loaded,
    print_row,
    ratio,
    script,
    take_turns,
    write_files,
)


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
        same = sum(a.outputs == b.outputs for a, b in zip(runs["beamcli"], runs["CT2 float32"], strict=True))
        print_row(
            label,
            beam,
            " / ".join(
                f"{median(len(run.outputs[0]) for run in runs[name]):.0f}"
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


def compare_corpus(model, converted, files, scratch, repeats):
    runners = {"beamcli": batch_command(model, scratch, "--raw")}
    runners |= {name: script(best_on_corpus(setup, files)) for name, setup in converted.items()}
    runs = take_turns(runners, [{"files": files, "beam": 4}] * repeats)
    print(f"\n### {len(files)} articles at beam 4, as whole processes\n")
    print_row("", "Documents a second", "beamcli's ratio", "Peak memory")
    print_row(*["---"] * 4)
    for name, own in runs.items():
        rate, peak = len(files) / median(run.seconds for run in own), max(run.mebibytes for run in own)
        print_row(name, f"{rate:.2f}", f"**{ratio(runs, name):.2f}x**", f"{peak:.0f} MiB")


def write_inputs(news, pieces, count, scratch):
    """Files of about 100, 500 and 1,000 tokens: whole articles where there are such, or else openings."""

    lengths = {text: len(pieces.encode(text)) for text in news}
    inputs = {}
    for size in (100, 500, 1000):
        texts = sorted(news, key=lambda text: abs(lengths[text] - size))[:count]
        texts = [
            text if lengths[text] < 1.1 * size else pieces.decode(pieces.encode(text)[:size])
            for text in texts
        ]
        inputs[f"{size:,} tokens"] = write_files(texts, size, scratch)
    return inputs


def compare_raw(arguments, converted, scratch):
    import sentencepiece

    model, article = arguments.model, str(arguments.article)
    pieces = sentencepiece.SentencePieceProcessor(str(scratch / "int8" / "spiece.model"))
    news = [json.loads(line)["text"] for line in arguments.news.read_bytes().splitlines()]
    inputs = write_inputs(news, pieces, arguments.repeats, scratch)
    corpus = write_files(news[: arguments.corpus_size], "corpus", scratch)
    inputs["article"] = [article] * arguments.repeats
    cells = {(label, beam): files for beam in arguments.beams for label, files in inputs.items()}
    slow_cells = [cell for cell in cells if arguments.all_transformers or cell == ("article", 4)]
    warm_up = {"files": [article], "beam": 4}
    command_line(model, "--raw", "--trace")(**warm_up)  # prepares the model, and compiles the bytecode

    setups = {"beamcli": {"kind": "beamcli", "model": model}}
    for name, setup in converted.items():
        setups[name] = best_alone(setup, article)
    setups["transformers"] = {"kind": "transformers", "model": model}
    if "loaded" in arguments.only:
        with ExitStack() as stack:
            runners = {name: stack.enter_context(loaded(setup)) for name, setup in setups.items()}
            runners["traced"] = lambda **job: runners["beamcli"](**job, trace="compact")
            take_turns(runners, [warm_up])
            print_table("Model loaded, through the library", runners, cells, slow_cells)
    if "process" in arguments.only:
        runners = {name: script(setup) for name, setup in setups.items()}
        runners |= {
            "beamcli": command_line(model, "--raw"),
            "traced": command_line(model, "--raw", "--trace"),
        }
        print_table("Whole process, through the command line", runners, cells, slow_cells)
    if "corpus" in arguments.only:
        compare_corpus(model, converted, corpus, scratch, arguments.corpus_repeats)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = ["loaded", "process", "corpus"]
    parser.add_argument("--news", type=Path, required=True)
    parser.add_argument("--long", type=Path, help="long documents, for the modes other than raw")
    parser.add_argument("--article", type=Path, help="one more text, which raw needs")
    parser.add_argument("--modes", nargs="+", choices=["default", "paraphrase", "raw"], default=["default"])
    parser.add_argument("--corpus-size", type=int, default=100)
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--beams", nargs="+", type=int, default=[1, 4, 16])
    parser.add_argument("--repeats", type=int, default=7, help="runs a cell, each on another news article")
    parser.add_argument("--corpus-repeats", type=int, default=1)
    parser.add_argument("--all-transformers", action="store_true", help="run it in every cell, not just one")
    arguments = parser.parse_args()
    if "raw" in arguments.modes and not arguments.article:
        parser.error("--modes raw needs --article")
    with tempfile.TemporaryDirectory() as scratch:
        converted = convert(arguments.model, Path(scratch))
        if modes := [mode for mode in arguments.modes if mode != "raw"]:
            compare_summaries(arguments, modes, converted, Path(scratch))
        if "raw" in arguments.modes:
            compare_raw(arguments, converted, Path(scratch))


if __name__ == "__main__":
    main()
