"""Our ROUGE is held to the package that papers use."""

import re
from itertools import product
from pathlib import Path

import pytest
from nltk.stem import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from beamcli.lab.compare.rouge import rouge
from beamcli.lab.compare.stemming import stem
from beamcli.text.sentences import split_sentences

ROOT = Path(__file__).resolve().parents[2]
ENDINGS = "s ies ied eed ed ing y ally ational ization fully logy bility icate ness ement sion ll e"


def test_stems_are_nltks():
    prose = " ".join(page.read_text("utf-8") for page in [*ROOT.glob("samples/*"), *ROOT.glob("docs/*.md")])
    roots = set(re.findall("[a-z0-9]+", prose.lower())) | {"d", "sk", "ow", "fizz", "hopp", "yy", "geo"}
    words = [
        word for root, ending in product(roots, ["", *ENDINGS.split()]) if len(word := root + ending) > 3
    ]
    theirs = PorterStemmer().stem
    assert [word for word in words if stem(word) != theirs(word)] == []


def test_scores_are_the_packages(samples):
    paragraphs = [
        part for path in samples.glob("*.txt") for part in path.read_text("utf-8").split("\n\n")[:4]
    ]
    texts = [*paragraphs, "", "…", "Fox.", "The fox, the fox.\nThe dog. Naïve dogs; the fox"]
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL", "rougeLsum"], use_stemmer=True)
    for pair in product(texts, repeat=2):
        lines = ("\n".join(text[start:end] for start, end in split_sentences(text)) for text in pair)
        expected = {kind: score.fmeasure for kind, score in scorer.score(*lines).items()}
        assert rouge(*pair) == pytest.approx(expected), pair
