"""Sorts a summary's sentences by shape, and asks an NLI model whether the source entails each.

It imports nothing from beamcli. The NLI model is a judge only, and no part of the product.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from quality_peers import sentences

JUDGE = "facebook/bart-large-mnli"
SHAPES = ("whole", "unbroken part", "words cut", "words added", "stitched")
# The judge learnt from short premises, so it is shown the nearest source sentences and not the document.
PREMISE_SENTENCES = 3
# A second sentence that gives this many more pairs of words was drawn on.
_STITCH = 3


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _pairs(text: str) -> set[tuple[str, str]]:
    words = _words(text)
    return set(zip(words, words[1:], strict=False))  # noqa: RUF007


def nearest(sentence: str, sources: Sequence[str]) -> list[int]:
    """The source sentences that it draws on, each the one that explains most of what is left."""
    left, found = _pairs(sentence), []
    while len(found) < PREMISE_SENTENCES:
        best = max(range(len(sources)), key=lambda index: len(left & _pairs(sources[index])))
        if found and len(left & _pairs(sources[best])) < _STITCH:
            break
        found.append(best)
        left -= _pairs(sources[best])
    return found


def shape(sentence: str, sources: Sequence[str]) -> str:
    found = nearest(sentence, sources)
    own, theirs = _words(sentence), _words(sources[found[0]])
    if own == theirs:
        return "whole"
    if f" {' '.join(own)} " in f" {' '.join(theirs)} ":
        return "unbroken part"
    remaining = iter(theirs)
    if all(word in remaining for word in own):
        return "words cut"
    return "stitched" if len(found) > 1 else "words added"


@cache
def _judge():
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    return AutoTokenizer.from_pretrained(JUDGE), AutoModelForSequenceClassification.from_pretrained(
        JUDGE
    ).eval()


def is_entailed(sentence: str, sources: Sequence[str]) -> bool:
    """By the sentences that it draws on, with the one before the first for the sake of its pronouns."""
    import torch

    found = nearest(sentence, sources)
    premise = " ".join(sources[index] for index in sorted({*found, max(0, min(found) - 1)}))
    tokenizer, network = _judge()
    with torch.inference_mode():
        logits = network(**tokenizer(premise, sentence, truncation="only_first", return_tensors="pt")).logits
    return network.config.id2label[int(logits.argmax())] == "entailment"


def truth_table(summaries: dict[str, list[str]], texts: Sequence[str]) -> list[list[str]]:
    rows = [["Sentences", "All", *SHAPES, "entailed"]]
    for name, own in summaries.items():
        pairs = [
            (sentence, sentences(text))
            for summary, text in zip(own, texts, strict=True)
            for sentence in sentences(summary)
            if _words(sentence)
        ]
        shapes = Counter(shape(*pair) for pair in pairs)
        entailed = sum(is_entailed(*pair) for pair in pairs) / max(1, len(pairs))
        rows.append([name, str(len(pairs)), *(str(shapes[kind]) for kind in SHAPES), f"{entailed:.1%}"])
    return rows
