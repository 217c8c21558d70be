"""Fits the model that finds run-on sentences, and writes beamcli/text/run_ons.bin.

    python scripts/fit_run_ons.py FOLDER

FOLDER is as for fit_scorer.py, and only even-numbered lines are read. It learns from the run-ons that
data/run_ons.txt marks, and from made ones: real sentences with the stop between them taken out. It needs the
`bench` extra.
"""

import json
import random
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from beamcli.documents import document_from_text
from beamcli.text.run_ons import BUCKETS, FILE, candidates
from beamcli.text.sentences import split_at_stops

MARKS = Path(__file__).with_name("data") / "run_ons.txt"
# What a made run-on counts for beside a real one, and how many of each kind's stops are taken out.
MADE_WEIGHT = 0.12
SHARES = {"news": 1, "long": 0.2, "calls": 0.05, "contracts": 0.05}
CHARACTERS = 12_000


def examples(text, marked, share, chance):
    """The hashes, label and weight of each place, and where it is."""
    spans = split_at_stops(text)
    for start, end in spans:
        yield from ((buckets, place in marked, 1, place) for place, buckets in candidates(text, start, end))
    for (start, end), (following, last) in pairwise(spans):
        if text[end - 1] == "." and chance.random() < share:
            found = candidates(f"{text[: end - 1]} {text[following:]}", start, end + last - following)
            yield from ((buckets, True, MADE_WEIGHT, None) for place, buckets in found if place == end)


def read_examples(folder):
    lines = (line.split() for line in MARKS.read_text("utf-8").splitlines() if not line.startswith("#"))
    marks, chance = {name: set(map(int, places)) for name, *places in lines}, random.Random(0)
    for kind, share in SHARES.items():
        for line in Path(folder, f"{kind}.jsonl").read_bytes().splitlines()[1::2]:
            record = json.loads(line)
            text = document_from_text(record["text"]).text[:CHARACTERS]
            yield record["id"], list(examples(text, marks.get(record["id"], ()), share, chance))


def matrix_of(rows):
    rows = np.array(rows)
    starts = np.arange(0, rows.size + 1, rows.shape[1])
    return sparse.csr_matrix((np.ones(rows.size), rows.ravel(), starts), (len(rows), BUCKETS))


def fit(found):
    rows, labels, weights, _ = zip(*found, strict=True)
    model = LogisticRegression(C=0.7, fit_intercept=False, max_iter=1000)
    return model.fit(matrix_of(rows), labels, weights).coef_.ravel()


if __name__ == "__main__":
    found = [example for _, own in read_examples(*sys.argv[1:]) for example in own]
    FILE.write_bytes(fit(found).astype("<f4").tobytes())
