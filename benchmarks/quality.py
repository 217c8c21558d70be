"""Scores beamcli and its peers on a JSON Lines file of `text` and `reference`.

    python benchmarks/quality.py news.jsonl --half report
    python benchmarks/quality.py long.jsonl --half report --words 200 --cache summaries

It needs the `bench` extra. The table goes to stdout, in Markdown.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import click
import numpy as np
from quality_faults import FAULTS
from quality_peers import BATCH, PEERS, sentences
from quality_truth import truth_table

FIELDS = ("text", "reference")
METRICS = ("rouge1", "rouge2", "rougeLsum")
RESAMPLES = 10_000
LENGTH_TOLERANCE = 0.15
# Lines are counted from 1: settings are tuned on the even ones.
HALVES = {"all": slice(None), "tune": slice(1, None, 2), "report": slice(0, None, 2)}

System = Callable[[Sequence[str], int | None], list[str]]


@cache
def _summarizer():
    import beamcli

    return beamcli.Summarizer(_model)


def _beamcli(**flags: bool) -> System:
    def summarize(texts: Sequence[str], words: int | None) -> list[str]:
        # A refused document scores as an empty summary.
        results = _summarizer().summarize_many(texts, words=words, **flags)
        return [getattr(result, "summary", "") for result in results]

    return summarize


def _scorer_alone(texts: Sequence[str], words: int | None) -> list[str]:
    """The draft that the model's search is given, uncut."""
    from beamcli.summary.quoting.printing import cite

    def draft(text: str) -> str:
        plan = _summarizer().plan(text, words=words)
        sentences = [sentence for passage in plan.passages for sentence in passage.draft]
        quotes = [plan.survey.quoter(sentence.outline).fullest(sentence) for sentence in sentences]
        return " ".join(citation.sentence for citation in cite(quotes, plan.survey))

    return list(map(draft, texts))


SYSTEMS: dict[str, System] = {
    "beamcli": _beamcli(),
    "scorer": _scorer_alone,
    "paraphrase": _beamcli(paraphrase=True),
    "raw": _beamcli(raw=True),
    **PEERS,
}
_model = "google-t5/t5-small"


def read_records(path: Path) -> list[dict[str, str]]:
    records = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.strip():
            try:
                record = json.loads(line)
            except ValueError:
                record = None
            if not (isinstance(record, dict) and all(isinstance(record.get(field), str) for field in FIELDS)):
                raise click.ClickException(f"line {number} of {path} is not JSON with `text` and `reference`")
            records.append(record)
    return records


def summaries_by(name: str, texts: Sequence[str], words: int | None, folder: Path | None) -> list[str]:
    """With a folder, each summary is kept there as it is made, and is not made again."""
    if folder is None:
        return SYSTEMS[name](texts, words)
    folder.mkdir(parents=True, exist_ok=True)
    paths = [
        folder / f"{name}-{words}-{hashlib.sha256(text.encode()).hexdigest()[:24]}.txt" for text in texts
    ]
    missing = [index for index, path in enumerate(paths) if not path.exists()]
    for start in range(0, len(missing), BATCH):
        batch = missing[start : start + BATCH]
        for index, summary in zip(
            batch, SYSTEMS[name]([texts[index] for index in batch], words), strict=True
        ):
            paths[index].write_text(summary, "utf-8")
    return [path.read_text("utf-8") for path in paths]


def rouge(summaries: Sequence[str], references: Sequence[str]) -> np.ndarray:
    """F1 in points, a row for each document and a column for each of METRICS."""
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(METRICS, use_stemmer=True)
    rows = []
    for summary, reference in zip(summaries, references, strict=True):
        scores = scorer.score("\n".join(sentences(reference)), "\n".join(sentences(summary)))
        rows.append([100 * scores[metric].fmeasure for metric in METRICS])
    return np.array(rows)


def paired_interval(differences: np.ndarray) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean of one difference for each document."""
    draws = np.random.default_rng(0).choice(differences, (RESAMPLES, len(differences)))
    low, high = np.percentile(draws.mean(axis=1), [2.5, 97.5])
    return low, high


def score_table(
    summaries: dict[str, list[str]], references: Sequence[str], words: int | None
) -> list[list[str]]:
    scores = {name: rouge(own, references) for name, own in summaries.items()}
    first = next(iter(scores))
    rows = [
        [
            "System",
            "ROUGE-1",
            "ROUGE-2",
            "ROUGE-Lsum",
            *(f"{first} minus it, {m}" for m in ("1", "2", "Lsum")),
            "Words",
        ]
    ]
    for name, own in scores.items():
        gaps = [
            "{:+.1f} [{:+.1f}, {:+.1f}]".format(gap.mean(), *paired_interval(gap)) if name != first else ""
            for gap in (scores[first] - own).T
        ]
        lengths = np.array([len(summary.split()) for summary in summaries[name]])
        length = f"{lengths.mean():.0f} ({lengths.min()} to {lengths.max()})"
        if words:
            length += f", {(abs(lengths - words) > LENGTH_TOLERANCE * words).sum()} off"
        rows.append([name, *(f"{mean:.1f}" for mean in own.mean(axis=0)), *gaps, length])
    return rows


def fault_table(summaries: dict[str, list[str]], texts: Sequence[str], shown: str | None) -> list[list[str]]:
    rows = [["Summaries with a fault", *FAULTS]]
    for name, own in summaries.items():
        rows.append([name])
        for fault, find in FAULTS.items():
            found = [instances for pair in zip(own, texts, strict=True) if (instances := find(*pair))]
            rows[-1].append(str(len(found)))
            if found and name == shown:
                click.echo(f"{fault}: {found}", err=True)
    return rows


def markdown(rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--half", type=click.Choice(list(HALVES)), default="all", help="Even lines tune; odd lines report."
)
@click.option("--words", type=click.IntRange(10), help="Ask every system for this length.")
@click.option(
    "--system",
    "names",
    type=click.Choice(list(SYSTEMS)),
    multiple=True,
    help="Repeatable; the first is compared with the rest.  [default: beamcli and its peers]",
)
@click.option("--limit", type=click.IntRange(1), help="Only the first N documents.")
@click.option(
    "--cache",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep summaries here. Use a new one after changing beamcli.",
)
@click.option(
    "--show-faults", "shown", type=click.Choice(list(SYSTEMS)), help="List one system's faults on stderr."
)
@click.option("--truth", is_flag=True, help="Count sentences by shape, and ask an NLI model about each.")
@click.option("--model", default=_model, show_default=True, help="beamcli's model. The peers keep t5-small.")
@click.option(
    "--weights",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Another fit of the scorer, from scripts/fit_scorer.py.",
)
def main(path, half, words, names, limit, folder, shown, truth, model, weights):
    global _model
    _model = model
    if weights:
        from beamcli.summary.salience import weights as fitted

        fitted.FILE = weights
    records = read_records(path)[HALVES[half]][:limit]
    if not records:
        raise click.ClickException(f"{path} has no documents to score")
    texts, references = ([record[field] for record in records] for field in FIELDS)
    summaries = {name: summaries_by(name, texts, words, folder) for name in names or ("beamcli", *PEERS)}
    click.echo(f"{path.name}: {len(records)} documents ({half})\n")
    click.echo(markdown(score_table(summaries, references, words)) + "\n")
    click.echo(markdown(fault_table(summaries, texts, shown)))
    if truth:
        click.echo("\n" + markdown(truth_table(summaries, texts)))


if __name__ == "__main__":
    main()
