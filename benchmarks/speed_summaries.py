"""For speed.py: the time to a summary, against CTranslate2 with the checkpoint's own settings."""

import json
from contextlib import ExitStack

from quality import HALVES, rouge
from speed_turns import (
    ALONE,
    ON_CORPUS,
    batch_command,
    command_line,
    loaded,
    named,
    print_heading,
    print_row,
    ratio,
    read_config,
    rivals,
    script,
    seconds,
    take_turns,
    write_files,
)

BEAM = 4
FLAGS = {"default": [], "paraphrase": ["--paraphrase"]}


def own_settings(model):
    config = read_config(model)
    window = config.get("n_positions") or config["max_position_embeddings"]
    return {"prefix": "", "window": window} | config["task_specific_params"]["summarization"]


def report(label, runs, references, modes):
    """A row for each runner: its median time, its ROUGE, and its time over each mode's."""
    for name, own in runs.items():
        outputs = [output for run in own for output in run.outputs][: len(references)]
        peak = max(run.mebibytes for run in own)
        print_row(
            label,
            named(name, own),
            f"{seconds(own):.2f} s",
            f"{peak:.0f} MiB" if peak else "",
            f"{rouge(outputs, references)[:, -1].mean():.1f}",
            *("" if name in modes else f"**{ratio(runs, name, mode):.2f}x**" for mode in modes),
        )


def compare_summaries(arguments, modes, converted, scratch):
    model, own = arguments.model, own_settings(arguments.model)
    sets = {}
    for kind, path in (("News", arguments.news), ("Long", arguments.long)):
        if path:
            # The half that the scorer was not fitted on.
            records = list(map(json.loads, path.read_bytes().splitlines()[HALVES["report"]]))
            files = write_files([record["text"] for record in records], kind, scratch)
            sets[kind] = files, [record["reference"] for record in records]
    news = sets["News"][0]
    warm_up = {"files": news[-1:], "beam": BEAM}
    commands = {mode: command_line(model, *FLAGS[mode]) for mode in modes}
    take_turns(commands, [warm_up])  # prepares the model, and compiles the bytecode
    converted = {name: setup | {"own": own} for name, setup in converted.items()}

    def one_by_one(label, runners):
        for kind, (files, references) in sets.items():
            jobs = [{"files": [file], "beam": BEAM} for file in files[: arguments.repeats]]
            report(f"{kind}, {label}", take_turns(runners, jobs), references[: len(jobs)], modes)

    print_heading("", "Runner", "Time", "Peak memory", "ROUGE-Lsum", *(f"Over {mode}" for mode in modes))
    if "loaded" in arguments.only:
        with ExitStack() as stack:

            def start(setup):
                return stack.enter_context(loaded(setup))

            runners = {mode: start({"kind": "beamcli", "model": model, "mode": mode}) for mode in modes}
            runners |= rivals(converted, ALONE, start)
            take_turns(runners, [warm_up])
            one_by_one("loaded", runners)
    if "process" in arguments.only:
        one_by_one("whole process", commands | rivals(converted, ALONE, script))
    if "corpus" in arguments.only:
        runners = {mode: batch_command(model, scratch, *FLAGS[mode]) for mode in modes}
        runners |= rivals(converted, ON_CORPUS, script)
        for kind, (files, references) in sets.items():
            job = {"files": files[: arguments.corpus_size], "beam": BEAM}
            runs = take_turns(runners, [job] * arguments.corpus_repeats)
            report(f"{kind}, corpus of {len(job['files'])}", runs, references[: len(job["files"])], modes)
