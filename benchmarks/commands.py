"""Times each command with default flags, as a whole process and through the library with the model loaded.

    python benchmarks/commands.py ARTICLE [FILE]...

ARTICLE gets every command, and each FILE a plain `summarize`. It prints a Markdown table of medians.
"""

import sys
import tempfile
import timeit
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path
from statistics import median

from speed_turns import BEAMCLI, print_row, run_process

REPEATS = 3
EXPECTED = "The police said nothing."
TOPIC = "What did the police say?"


def cases(article, files, scratch):
    """A label, the command's words, and the same work as a function of a summarizer."""
    import beamcli
    from beamcli.render.trace import open_trace

    def plain(path, *words, **flags):
        return ["summarize", path, *words], lambda it: it.summarize(beamcli.read_document(path), **flags)

    def traced(style=None, file=None):
        def call(summarizer):
            with redirect_stderr(StringIO()), open_trace(style, file) as show:
                for event in summarizer.events(beamcli.read_document(article)):
                    show(event)

        return ["summarize", article, *(["--trace-style", style] if style else ["--trace-file", file])], call

    text = beamcli.read_document(article)
    yield "`summarize`", *plain(article)
    yield "`--cite`", *plain(article, "--cite")
    yield "`--paraphrase`", *plain(article, "--paraphrase", paraphrase=True)
    yield "`--about`", *plain(article, "--about", TOPIC, about=TOPIC)
    for style in ("compact", "full", "log"):
        yield f"`--trace-style {style}`", *traced(style)
    yield "`--trace-file X.html`", *traced(file=scratch / "trace.html")
    yield "`--beam 64`", *plain(article, "--beam", "64", beam=64)
    yield (
        "`compare`, six settings",
        ["compare", "--input", article, "--beam", "1,4,8", "--temperature", "1,4"],
        lambda it: beamcli.compare(it, text, beam=[1, 4, 8], temperature=[1, 4]),
    )
    yield (
        "`explain`",
        ["explain", "--input", article, "--text", EXPECTED],
        lambda it: beamcli.explain(it, text, EXPECTED),
    )
    for path in files:
        yield f"`{Path(path).name}`, {len(beamcli.read_document(path).text.split()):,} words", *plain(path)


def main(article, *files):
    import beamcli

    with tempfile.TemporaryDirectory() as scratch:
        listed = list(cases(article, files, Path(scratch)))
        # The processes go first, since a child's peak memory counts what its parent holds.
        processes = [
            [run_process([BEAMCLI, *map(str, words)]) for _ in range(REPEATS)] for _, words, _ in listed
        ]
        summarizer = beamcli.Summarizer()
        print_row("", "Whole process", "Peak memory", "Library")
        print_row(*["---"] * 4)
        for (label, _, call), runs in zip(listed, processes, strict=True):
            loaded = median(timeit.repeat(partial(call, summarizer), repeat=REPEATS, number=1))
            whole, peak = median(run.seconds for run in runs), max(run.mebibytes for run in runs)
            print_row(label, f"{whole:.2f} s", f"{peak:.0f} MiB", f"{loaded:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
