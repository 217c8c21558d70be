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
from functools import partial
from pathlib import Path
from statistics import median

import platformdirs
from speed_summaries import compare_summaries
from speed_turns import (
    ALONE,
    ON_CORPUS,
    batch_command,
    command_line,
    convert,
    loaded,
    named,
    print_heading,
    print_row,
    ratio,
    rivals,
    script,
    seconds,
    take_turns,
    write_files,
)

SAME = "Same tokens as CT2 float32"


def same_tokens(runs):
    ours, theirs = (
        [output for run in runs[name] for output in run.outputs] for name in ("beamcli", "CT2 float32")
    )
    return f"{sum(own == other for own, other in zip(ours, theirs, strict=True))} of {len(ours)}"


def print_table(title, runners, cells, slow_cells):
    """transformers, ten times slower than the rest, runs only in `slow_cells`."""
    others = [name for name in runners if name not in ("beamcli", "traced")]
    print(f"\n### {title}")
    print_heading("Input", "Beam", "Tokens out", "beamcli", "With trace", *others, SAME)
    peaks = {}
    for (label, beam), files in cells.items():
        present = {
            name: run
            for name, run in runners.items()
            if name != "transformers" or (label, beam) in slow_cells
        }
        runs = take_turns(present, [{"files": [file], "beam": beam} for file in files])
        times = {name: named(f"{seconds(own):.2f} s", own) for name, own in runs.items()}
        print_row(
            label,
            beam,
            " / ".join(
                f"{median(len(run.outputs[0]) for run in runs[name]):.0f}"
                for name in ("beamcli", "CT2 float32")
            ),
            times["beamcli"],
            f"{ratio(runs, 'traced') - 1:+.0%}",
            *(f"{times[name]}, **{ratio(runs, name):.2f}x**" if name in runs else "" for name in others),
            same_tokens(runs),
        )
        if (label, beam) == ("article", 4):
            peaks = {name: max(run.mebibytes for run in runs[name]) for name in runs}
    if any(peaks.values()):
        listed = ", ".join(f"{name} {peak:.0f} MiB" for name, peak in peaks.items())
        print(f"\nPeak memory on the article at beam 4: {listed}.")


def compare_corpus(model, converted, files, scratch, repeats):
    runners = {"beamcli": batch_command(model, scratch, "--raw")} | rivals(converted, ON_CORPUS, script)
    runs = take_turns(runners, [{"files": files, "beam": 4}] * repeats)
    print(f"\n### {len(files)} articles at beam 4, as whole processes")
    print_heading("", "Documents a second", "Over beamcli", "Peak memory")
    for name, own in runs.items():
        over = "" if name == "beamcli" else f"**{ratio(runs, name):.2f}x**"
        peak = max(run.mebibytes for run in own)
        print_row(named(name, own), f"{len(files) / seconds(own):.2f}", over, f"{peak:.0f} MiB")
    print(f"\n{SAME}: {same_tokens(runs)}.")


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
    pieces = sentencepiece.SentencePieceProcessor(str(Path(converted["CT2 int8"]["folder"], "spiece.model")))
    news = [json.loads(line)["text"] for line in arguments.news.read_bytes().splitlines()]
    inputs = write_inputs(news, pieces, arguments.repeats, scratch)
    corpus = write_files(news[: arguments.corpus_size], "corpus", scratch)
    inputs["article"] = [article] * arguments.repeats
    cells = {(label, beam): files for beam in arguments.beams for label, files in inputs.items()}
    slow_cells = [cell for cell in cells if arguments.all_transformers or cell == ("article", 4)]
    warm_up = {"files": [article], "beam": 4}
    command_line(model, "--raw", "--trace")(**warm_up)  # prepares the model, and compiles the bytecode

    transformers = {"kind": "transformers", "model": model}
    if "loaded" in arguments.only:
        with ExitStack() as stack:

            def start(setup):
                return stack.enter_context(loaded(setup))

            ours = start({"kind": "beamcli", "model": model})
            runners = {"beamcli": ours, "traced": partial(ours, trace="compact")}
            runners |= rivals(converted, ALONE, start) | {"transformers": start(transformers)}
            take_turns(runners, [warm_up])
            print_table("Model loaded, through the library", runners, cells, slow_cells)
    if "process" in arguments.only:
        runners = {"beamcli": command_line(model, "--raw"), "traced": command_line(model, "--raw", "--trace")}
        runners |= rivals(converted, ALONE, script) | {"transformers": script(transformers)}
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
    parser.add_argument(
        "--converted",
        type=Path,
        default=platformdirs.user_cache_path("beamcli-benchmarks", appauthor=False),
        help="where CTranslate2's copies of the model are kept between runs",
    )
    arguments = parser.parse_args()
    if "raw" in arguments.modes and not arguments.article:
        parser.error("--modes raw needs --article")
    with tempfile.TemporaryDirectory() as scratch:
        converted = convert(arguments.model, arguments.converted)
        if modes := [mode for mode in arguments.modes if mode != "raw"]:
            compare_summaries(arguments, modes, converted, Path(scratch))
        if "raw" in arguments.modes:
            compare_raw(arguments, converted, Path(scratch))


if __name__ == "__main__":
    main()
