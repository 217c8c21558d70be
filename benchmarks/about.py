"""Scores `--about` against BM25 on a JSON Lines file of `text` and `queries`.

    python benchmarks/about.py contracts.jsonl --half report --words 150
    python benchmarks/about.py meetings.jsonl --half report --words 100

A query with `lines` scores the share of the summary's sentences that are in those lines. Any other scores 1
if the summary has half of the three-word runs of its `reference`. It needs the `bench` extra.
"""

import json
import math
import re
from collections import Counter
from functools import cache
from pathlib import Path

import click
import numpy as np
from quality import HALVES, markdown, paired_interval
from quality_peers import sentences

import beamcli


@cache
def _stem(word: str) -> str:
    from nltk.stem import PorterStemmer

    return PorterStemmer().stem(word)


def _terms(text: str) -> list[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return [_stem(word) for word in re.findall(r"\w+", text.lower()) if word not in ENGLISH_STOP_WORDS]


def bm25(text: str, question: str, words: int) -> list[tuple[int, str]]:
    """The best sentences, each with its line from 0, until there are enough words."""
    lined = [
        (number, sentence) for number, line in enumerate(text.split("\n")) for sentence in sentences(line)
    ]
    bags = [Counter(_terms(sentence)) for _, sentence in lined]
    mean, asked = np.mean([bag.total() for bag in bags]), set(_terms(question))
    holders = {term: sum(term in bag for bag in bags) for term in asked}
    rarity = {
        term: math.log(1 + (len(bags) - count + 0.5) / (count + 0.5)) for term, count in holders.items()
    }
    scores = [
        sum(
            rarity[term] * bag[term] * 2.2 / (bag[term] + 1.2 * (0.25 + 0.75 * bag.total() / mean))
            for term in asked
        )
        for bag in bags
    ]
    chosen, total = [], 0
    for index in np.argsort(-np.array(scores), kind="stable"):
        length = len(lined[index][1].split())
        if chosen and total + length / 2 > words:
            break
        chosen.append(index)
        total += length
    return [lined[index] for index in sorted(chosen)]


def score(answer: list[tuple[int, str]], query: dict) -> float:
    if "lines" in query:
        marked = [any(first <= line <= last for first, last in query["lines"]) for line, _ in answer]
        return sum(marked) / max(1, len(marked))
    clause, written = (
        re.findall(r"\w+", text.lower()) for text in (query["reference"], " ".join(s for _, s in answer))
    )
    size = min(3, len(clause))
    wanted, found = (
        {tuple(own[at : at + size]) for at in range(len(own) - size + 1)} for own in (clause, written)
    )
    return float(2 * len(wanted & found) >= len(wanted))


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--half", type=click.Choice(list(HALVES)), default="all")
@click.option("--words", type=click.IntRange(10), default=150)
def main(path, half, words):
    summarizer, rows = beamcli.Summarizer(), []
    for record in map(json.loads, path.read_bytes().splitlines()[HALVES[half]]):
        for query in record["queries"]:
            summary = summarizer.summarize(record["text"], about=query["about"], words=words)
            ours = [(citation.sources[0].line - 1, citation.sentence) for citation in summary.citations]
            answers = ours, bm25(record["text"], query["about"], words)
            lengths = [sum(len(sentence.split()) for _, sentence in answer) for answer in answers]
            rows.append([*(score(answer, query) for answer in answers), *lengths, not ours])
    ours, theirs, our_words, their_words, empty = np.array(rows, float).T
    low, high = paired_interval(ours - theirs)
    heading = ["Queries", "beamcli", "BM25", "Difference", "Words", "BM25's words", "Found nothing"]
    figures = [
        f"{ours.mean():.2f}",
        f"{theirs.mean():.2f}",
        f"{(ours - theirs).mean():+.2f} [{low:+.2f}, {high:+.2f}]",
    ]
    sizes = [f"{our_words.mean():.0f}", f"{their_words.mean():.0f}", f"{empty.sum():.0f}"]
    click.echo(markdown([heading, [str(len(rows)), *figures, *sizes]]))


if __name__ == "__main__":
    main()
