"""Times each command and flag, as a whole process and through the library with the model loaded.

    python benchmarks/commands.py SMALL LARGE [FILE]...

SMALL and LARGE get every command, and each FILE a plain `summarize`. It prints Markdown tables of medians.
"""

import argparse
import json
import tempfile
import timeit
from collections import Counter
from contextlib import redirect_stderr
from functools import cache, partial
from io import StringIO
from itertools import count
from pathlib import Path
from statistics import median

from speed_turns import BEAMCLI, print_heading, print_row, run_process, seconds

import beamcli
from beamcli.options import DEFAULT_COMPLETING_MODEL
from beamcli.render.trace import STYLES, open_trace

EXPECTED = "The police said nothing."
COPIES = 4  # of the input, for the commands that take many
ONE_PASS_WORDS = 600  # of the input, for the commands that must read all of theirs at once
FRESH = object()  # among a command's words, a path that no run has used

summarizer = cache(beamcli.Summarizer)


def as_words(flags):
    pairs = ((f"--{name.replace('_', '-')}", value) for name, value in flags.items())
    return [str(word) for pair in pairs for word in pair if word is not True]


def summarizing(path, **flags):
    def call():
        return summarizer().summarize(beamcli.read_document(path), **flags)

    return ["summarize", path, *as_words(flags)], call


def cases(path, scratch):
    """A label, the command's words, and the same work through the library."""
    read = partial(beamcli.read_document, path)
    text = read().text
    words = text.split()
    opening = " ".join(words[:ONE_PASS_WORDS])
    short, corpus = scratch / "opening.txt", scratch / "corpus.jsonl"
    short.write_text(opening, "utf-8")
    corpus.write_text("\n".join(json.dumps({"id": copy, "text": text}) for copy in range(COPIES)), "utf-8")
    copies = [scratch / f"{copy}.txt" for copy in range(COPIES)]
    for copy in copies:
        copy.write_text(text, "utf-8")
    # Words that the text has often, so that there is something to find.
    common = Counter(word for word in words if word.isalpha() and len(word) > 5)
    topic, required = (word for word, _ in common.most_common(2))

    def traced(style=None, file=None):
        with redirect_stderr(StringIO()), open_trace(style, file) as listener:
            listener.follow(summarizer().events(read()))

    def many():
        return list(summarizer().summarize_many([text] * COPIES))

    yield "`summarize`", *summarizing(path)
    yield "`--cite`", ["summarize", path, "--cite"], lambda: summarizer().summarize(read()).citations
    for flags in (
        {"paraphrase": True},
        {"about": topic},
        {"beam": 64},
        {"sample": True, "top_k": 50, "top_p": 0.9, "min_p": 0.01, "seed": 1},
        {"groups": 2, "diversity": 2},
        {"exact": True, "budget": 500},
        {"require": required},
        {"ban": topic},
        {"paraphrase": True, "prefix": "The"},
    ):
        label = " ".join(
            as_words({name: True if isinstance(value, str) else value for name, value in flags.items()})
        )
        yield f"`{label}`", *summarizing(path, **flags)
    yield "`--raw`, on the opening", *summarizing(short, raw=True)
    for style in STYLES:
        yield f"`--trace-style {style}`", ["summarize", path, "--trace-style", style], partial(traced, style)
    for file in (scratch / "trace.html", scratch / "trace.jsonl"):
        yield (
            f"`--trace-file {file.name}`",
            ["summarize", path, "--trace-file", file],
            partial(traced, file=file),
        )
    yield (
        f"`--combine`, {COPIES} copies",
        ["summarize", *copies, "--combine"],
        lambda: summarizer().combine([text] * COPIES),
    )
    yield (
        f"`--markdown`, {COPIES} copies",
        ["summarize", *copies, "--markdown"],
        lambda: beamcli.to_markdown(many()),
    )
    yield f"`batch`, {COPIES} copies", ["batch", corpus, "-o", FRESH], many
    yield (
        "`compare`, six settings",
        ["compare", path, "--beam", "1,4,8", "--temperature", "1,4"],
        lambda: beamcli.compare(summarizer(), read(), beam=[1, 4, 8], temperature=[1, 4]),
    )
    yield (
        "`explain`",
        ["explain", path, "--text", EXPECTED],
        lambda: beamcli.explain(summarizer(), read(), EXPECTED),
    )
    yield "`read`", ["read", path], read
    yield (
        "`complete`, on the opening",
        ["complete", opening, "--max-length", 16],
        lambda: summarizer(DEFAULT_COMPLETING_MODEL).complete(opening, max_length=16),
    )


def time_processes(words, repeats, fresh):
    return [
        run_process([BEAMCLI, *(str(next(fresh) if word is FRESH else word) for word in words)])
        for _ in range(repeats)
    ]


def figures(runs, call):
    cells = [f"{seconds(runs):.2f} s", f"{max(run.mebibytes for run in runs):.0f} MiB", ""]
    if call:
        cells[-1] = f"{median(timeit.repeat(call, repeat=len(runs), number=1)):.2f} s"
    return cells


def described(path):
    return f"`{path.name}`, {len(beamcli.read_document(path).text.split()):,} words"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("small", type=Path)
    parser.add_argument("large", type=Path)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument(
        "--repeats", type=int, default=3, help="with 3 or more, no median counts a model's loading"
    )
    arguments = parser.parse_args()
    sizes = (arguments.small, arguments.large)
    with tempfile.TemporaryDirectory() as scratch:
        tables = [list(cases(path, Path(tempfile.mkdtemp(dir=scratch)))) for path in sizes]
        inputless = (["--help"], ["cache"], ["samples", FRESH], ["reproduce"])
        tables.append(
            [(f"`{words[0]}`", words, None) for words in inputless]
            + [(path, *summarizing(path)) for path in arguments.files]
        )
        fresh = (Path(scratch, f"fresh-{number}") for number in count())
        # The processes go first, since a child's peak memory counts what its parent holds.
        timed = [
            [(label, time_processes(words, arguments.repeats, fresh), call) for label, words, call in table]
            for table in tables
        ]
        small, large, rest = timed
        print(f"\nSmall is {described(arguments.small)}, and large is {described(arguments.large)}.")
        print_heading("", "Small: process", "Memory", "Library", "Large: process", "Memory", "Library")
        for (label, *on_small), (_, *on_large) in zip(small, large, strict=True):
            print_row(label, *figures(*on_small), *figures(*on_large))
        print_heading("", "Process", "Memory", "Library")
        for label, runs, call in rest:
            print_row(described(label) if call else label, *figures(runs, call))


if __name__ == "__main__":
    main()
