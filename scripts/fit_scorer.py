"""Fits the sentence scorer, and writes beamcli/summary/salience/weights.npz.

    python scripts/fit_scorer.py FOLDER

FOLDER holds news.jsonl, long.jsonl, calls.jsonl, meetings.jsonl and contracts.jsonl, which docs/quality.md
describes and credits. Only their even-numbered lines are read. The model-written examples in scripts/data are
read too. It needs the `bench` extra.
"""

from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np
from examples import KINDS, MARKED, TURNING, lines, read_examples
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge

from beamcli.summary.salience.counts import BUCKETS, Counts
from beamcli.summary.salience.features import describe, describe_terms, describe_turns
from beamcli.summary.salience.scorer import chance_of, coverage_of
from beamcli.summary.salience.weights import DEPTH, FILE, Weights, predict
from beamcli.text.words import terms_of

FOLDS, NEWS_OPENING = 4, 3
# Beside a kind with real references. With more, the scorer does worse on those.
MARKED_SHARE = 0.3
# For the main point it is the other way round: only the marked documents say outright which it is.
MAIN_SHARES = {MARKED: 1, "news": 0.4}
# The other kinds have turns too, which nobody marked, so they count for less against them.
TURN_SHARES = {TURNING: 1, "news": 0.5, MARKED: 0.25, "long": 0.1}


def hashed(counts):
    rows, buckets, values = counts.hashed
    return sparse.csr_matrix((values, (rows, buckets)), (counts.size, BUCKETS))


def packed(model):
    return np.append(model.coef_.ravel(), model.intercept_).astype(np.float16)


def shares_of(examples, size=lambda example: example.counts.size):
    """Each kind counts alike, and within it each document."""
    documents = Counter(example.kind for example in examples)
    shares = np.concatenate(
        [
            np.full(
                size(own), 1 / size(own) / documents[own.kind] * (MARKED_SHARE if own.kind == MARKED else 1)
            )
            for own in examples
        ]
    )
    return shares / shares.mean()


def fit_point(examples):
    points, details = lines("points.txt"), lines("details.txt") + lines("clutter.txt")[::3]
    marked = [example for example in examples if example.kind == MARKED]
    rows = sparse.vstack([hashed(Counts(points + details)), *(hashed(example.counts) for example in marked)])
    labels = np.concatenate(
        [[1] * len(points) + [0] * len(details), *(example.is_main for example in marked)]
    )
    weights = np.where(np.arange(len(labels)) < len(points + details), 1, np.where(labels, 3, 0.4))
    return packed(LogisticRegression(C=6, max_iter=500).fit(rows, labels, weights))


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
    """Of a yes or no, it gives the log-odds."""
    is_choice = target.dtype == bool
    model = (HistGradientBoostingClassifier if is_choice else HistGradientBoostingRegressor)(
        max_iter=trees,
        max_depth=DEPTH,
        learning_rate=(10 if is_choice else 7) / trees,
        min_samples_leaf=30 if is_choice else 100,
        max_features=0.3,
        l2_regularization=10 if is_choice else 100,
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
    expected = (model.decision_function if is_choice else model.predict)(rows[:2000])
    assert np.median(abs(predict(forest, rows[:2000]) - expected)) < 1e-4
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


def describe_all(examples, clutter, coverages):
    """The trees see the linear models' scores as on new text: from fits that left the document out."""
    rows = [None] * len(examples)
    for fold in range(FOLDS):
        others = [example for at, example in enumerate(examples) if at % FOLDS != fold]
        wording, point = fit_wording(others), fit_point(others)
        for at in range(fold, len(examples), FOLDS):
            outline, counts = examples[at].outline, examples[at].counts
            chances = chance_of(counts, clutter), chance_of(counts, point)
            rows[at] = describe(outline, counts, counts.linear(wording), *chances, coverages[at])
    return rows


def fit_main(examples, rows):
    """Where nothing is marked, it is the sentence most like the reference; in news, an early one."""
    target = [
        own.is_main
        if own.kind == MARKED
        else np.arange(own.counts.size) == own.target[: NEWS_OPENING if own.kind == "news" else None].argmax()
        for own in examples
    ]
    weights = np.concatenate([np.full(own.counts.size, MAIN_SHARES.get(own.kind, 0.15)) for own in examples])
    return fit_forest(np.vstack(rows), np.concatenate(target), weights, 120)


def fit_turns(examples, clutter):
    """The linear models of a turn's and a frame's wording, and the forests that weigh its neighbours."""
    examples = [example for example in examples if example.kind in TURN_SHARES]
    none = [np.zeros(own.counts.size, bool) for own in examples]
    marks = [
        [getattr(own, name) if own.kind == TURNING else no for own, no in zip(examples, none, strict=True)]
        for name in ("is_main", "is_frame")
    ]
    # A marked document's main point may well be a turn.
    shares = [
        TURN_SHARES[own.kind] * ~(own.is_main if own.kind == MARKED else no)
        for own, no in zip(examples, none, strict=True)
    ]
    singles = [hashed(Counts(lines(name))) for name in ("turns.txt", "frames.txt")]

    def wordings(chosen):
        for single, marked in zip(singles, marks, strict=True):
            rows = sparse.vstack([single, *(hashed(examples[at].counts) for at in chosen)])
            ones = np.ones(single.shape[0])
            labels = np.concatenate([ones, *(marked[at] for at in chosen)])
            weights = np.concatenate([ones, *(shares[at] * (1 + marked[at]) for at in chosen)])
            yield packed(LogisticRegression(C=8, max_iter=500).fit(rows, labels, weights))

    rows, everyone = [None] * len(examples), range(len(examples))
    for fold in range(FOLDS):
        models = [clutter, *wordings([at for at in everyone if at % FOLDS != fold])]
        for at in everyone[fold::FOLDS]:
            counts = examples[at].counts
            rows[at] = describe_turns(counts, *(chance_of(counts, model) for model in models))
    forests = [fit_forest(np.vstack(rows), np.concatenate(own), np.concatenate(shares), 60) for own in marks]
    return dict(
        zip(("turn_wording", "frame_wording", "turn", "frame"), [*wordings(everyone), *forests], strict=True)
    )


def fit_rarity(examples):
    """Each term's inverse document frequency, with every kind of document counting alike."""
    documents, shares = Counter(example.kind for example in examples), np.zeros(BUCKETS)
    for example in examples:
        shares[example.counts.term_buckets] += 1 / documents[example.kind]
    return np.log(1.2 / (shares / len(documents) + 0.01)).astype(np.float16)


def fit(examples):
    whole = [example for example in examples if example.kind != TURNING]
    summarized = [example for example in whole if example.target is not None]
    clutter, rarity = fit_clutter(summarized), fit_rarity(whole)
    terms, coverages = fit_terms(summarized, clutter, rarity)
    rows = describe_all(summarized, clutter, coverages)
    target = np.concatenate([example.target for example in summarized])
    return Weights(
        wording=fit_wording(summarized),
        clutter=clutter,
        point=fit_point(summarized),
        rarity=rarity,
        terms=terms,
        salience=fit_forest(np.vstack(rows), target, shares_of(summarized), 150),
        main=fit_main(summarized, rows),
        **fit_turns(examples, clutter),
    )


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
