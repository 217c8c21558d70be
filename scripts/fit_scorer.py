"""Fits the sentence scorer, and writes beamcli/summary/salience/weights.npz.

    python scripts/fit_scorer.py FOLDER

FOLDER holds news.jsonl, long.jsonl, calls.jsonl, meetings.jsonl and contracts.jsonl, which docs/quality.md
describes and credits. Only their even-numbered lines are read. It needs the `bench` extra.
"""

import json
from collections import Counter
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

import click
import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge

from beamcli.documents import document_from_text
from beamcli.summary.outline import Outline
from beamcli.summary.salience.counts import BUCKETS, Counts
from beamcli.summary.salience.features import describe, describe_terms
from beamcli.summary.salience.scorer import chance_of, coverage_of
from beamcli.summary.salience.weights import DEPTH, FILE, Weights, predict
from beamcli.text.words import PLAIN_WORD, term_of, terms_of

KINDS = ("news", "long", "calls", "meetings", "contracts")
EXAMPLES = Path(__file__).with_name("data")
FOLDS = 4


@dataclass
class Example:
    kind: str
    record: dict
    outline: Outline
    counts: Counts
    target: np.ndarray | None


def read_examples(folder, kinds, other_fold):
    for kind in kinds:
        lines = (folder / f"{kind}.jsonl").read_bytes().splitlines()
        for line in lines[0 if kind in other_fold else 1 :: 2]:
            record = json.loads(line)
            outline = Outline(document_from_text(record["text"]))
            counts = Counts([sentence.text for sentence in outline.sentences])
            target = overlaps(outline, record["reference"]) if record.get("reference") else None
            yield Example(kind, record, outline, counts, target)


def grams(text):
    words = [term_of(word) or word for word in PLAIN_WORD.findall(text.lower())]
    return Counter(words), Counter(pairwise(words))


def overlaps(outline, reference):
    """The share of each sentence's words and pairs that the reference has, scaled to 1 for the best few."""
    words, pairs = grams(reference)
    shares = []
    for sentence in outline.sentences:
        own_words, own_pairs = grams(sentence.text)
        shared = sum(count * (1 if term_of(word) else 0.5) for word, count in (own_words & words).items())
        shares.append((shared + (own_pairs & pairs).total()) / (own_words.total() + 10))
    shares = np.array(shares)
    # Only the top of the ranking matters, so the differences there are stretched.
    return (shares / (np.sort(shares)[-3:].mean() + 1e-9)) ** 1.5


def hashed(counts):
    rows, buckets, values = counts.hashed
    return sparse.csr_matrix((values, (rows, buckets)), (counts.size, BUCKETS))


def packed(model):
    return np.append(model.coef_.ravel(), model.intercept_).astype(np.float16)


def shares_of(examples, size=lambda example: example.counts.size):
    """Each kind counts alike, and within it each document."""
    documents = Counter(example.kind for example in examples)
    shares = np.concatenate([np.full(size(own), 1 / size(own) / documents[own.kind]) for own in examples])
    return shares / shares.mean()


def lines(name):
    text = (EXAMPLES / name).read_text("utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def fit_point():
    points, details = lines("points.txt"), lines("details.txt") + lines("clutter.txt")[::3]
    labels = [1] * len(points) + [0] * len(details)
    return packed(LogisticRegression(C=10, max_iter=500).fit(hashed(Counts(points + details)), labels))


def fit_clutter(examples):
    """From the project's own examples, and as further content the sentences that references draw on."""
    clutter, content = lines("clutter.txt"), lines("content.txt")
    drawn_on = [
        example.outline.sentences[index].text
        for example in examples
        for index in np.argsort(-example.target)[: min(60, max(4, example.counts.size // 12))]
    ]
    drawn_on += [
        own.text for example in examples if example.kind == "news" for own in example.outline.sentences[:3]
    ]
    labels = [1] * len(clutter) + [0] * (len(content) + len(drawn_on))
    weights = [1.0] * (len(clutter) + len(content)) + [0.5] * len(drawn_on)
    rows = hashed(Counts(clutter + content + drawn_on))
    return packed(LogisticRegression(C=10, max_iter=500).fit(rows, labels, weights))


def fit_wording(examples):
    rows = sparse.vstack([hashed(example.counts) for example in examples])
    target = np.concatenate([example.target - example.target.mean() for example in examples])
    return packed(Ridge(alpha=70).fit(rows, target, shares_of(examples)))


def fit_forest(rows, target, weights, trees):
    model = HistGradientBoostingRegressor(
        max_iter=trees,
        max_depth=DEPTH,
        learning_rate=7 / trees,
        min_samples_leaf=100,
        max_features=0.3,
        l2_regularization=100,
        early_stopping=False,
        random_state=0,
    ).fit(rows, target, weights)
    forest = np.zeros((trees, 2 ** (DEPTH + 1) - 1, 2), np.float32)

    def fill(tree, nodes, node, place, offset):
        own = nodes[node]
        if place >= 2**DEPTH - 1:
            tree[place, 1] = own["value"] + offset
            return
        tree[place] = (0, 0) if own["is_leaf"] else (own["feature_idx"], own["num_threshold"])
        for side, child in enumerate(("left", "right"), 1):
            fill(tree, nodes, node if own["is_leaf"] else own[child], 2 * place + side, offset)

    # scikit-learn has no public view of these trees, so the copy is checked against its predictions.
    for tree, (predictor,) in zip(forest, model._predictors, strict=True):
        fill(tree, predictor.nodes, 0, 0, model._baseline_prediction.item() / trees)
    assert np.median(abs(predict(forest, rows[:2000]) - model.predict(rows[:2000]))) < 1e-4
    return forest


def fit_terms(examples, clutter, rarity):
    """Also gives what the forest makes of each example's sentences."""
    rows, targets = [], []
    for example in examples:
        counts, wanted = example.counts, terms_of(example.record["reference"])
        own_rarity = rarity[counts.term_buckets].astype(float)
        rows.append(describe_terms(example.outline, counts, chance_of(counts, clutter), own_rarity))
        # Scaled so that a long reference counts no more than a short one.
        found = np.array([term in wanted for term in counts.term_ids])
        targets.append(found * np.sqrt(25 / max(found.sum(), 10)))
    shares = shares_of(examples, lambda example: len(example.counts.term_ids))
    forest = fit_forest(np.vstack(rows), np.concatenate(targets), shares, 60)
    return forest, [
        coverage_of(own.counts, predict(forest, described))
        for own, described in zip(examples, rows, strict=True)
    ]


def fit_salience(examples, clutter, coverages):
    """The trees see the wording's score as it is on new text: from a fit that left the document out."""
    rows = [None] * len(examples)
    for fold in range(FOLDS):
        wording = fit_wording([example for at, example in enumerate(examples) if at % FOLDS != fold])
        for at in range(fold, len(examples), FOLDS):
            outline, counts = examples[at].outline, examples[at].counts
            rows[at] = describe(
                outline, counts, counts.linear(wording), chance_of(counts, clutter), coverages[at]
            )
    target = np.concatenate([example.target for example in examples])
    return fit_forest(np.vstack(rows), target, shares_of(examples), 150)


def fit_rarity(examples):
    """Each term's inverse document frequency, with every kind of document counting alike."""
    documents, shares = Counter(example.kind for example in examples), np.zeros(BUCKETS)
    for example in examples:
        shares[example.counts.term_buckets] += 1 / documents[example.kind]
    return np.log(1.2 / (shares / len(documents) + 0.01)).astype(np.float16)


def fit(examples):
    summarized = [example for example in examples if example.target is not None]
    clutter, rarity = fit_clutter(summarized), fit_rarity(examples)
    terms, coverages = fit_terms(summarized, clutter, rarity)
    salience = fit_salience(summarized, clutter, coverages)
    return Weights(fit_wording(summarized), clutter, fit_point(), rarity, terms, salience)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--without", type=click.Choice(KINDS), multiple=True, help="Leave this kind out.")
@click.option("--other-fold", type=click.Choice(KINDS), multiple=True, help="Read this kind's odd lines.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=FILE)
def main(folder, without, other_fold, output):
    examples = list(read_examples(folder, [kind for kind in KINDS if kind not in without], other_fold))
    np.savez(output, **asdict(fit(examples)))


if __name__ == "__main__":
    main()
