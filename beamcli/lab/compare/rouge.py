"""ROUGE as summarization papers report it."""

from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from beamcli.text.sentences import split_sentences

KINDS = ("rouge1", "rouge2", "rougeL", "rougeLsum")


def rouge(reference: str, summary: str) -> dict[str, float]:
    """F1 from 0 to 1, with stemming."""
    # Left to pick its own tokenizer, the scorer logs a line, which sets up the program's root logger.
    scorer = RougeScorer(KINDS, tokenizer=DefaultTokenizer(use_stemmer=True))
    scores = scorer.score(_sentence_a_line(reference), _sentence_a_line(summary))
    return {kind: float(scores[kind].fmeasure) for kind in KINDS}


def _sentence_a_line(text: str) -> str:
    return "\n".join(text[start:end] for start, end in split_sentences(text))
