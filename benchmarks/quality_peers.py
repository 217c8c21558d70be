"""The summarizers that beamcli is compared with. Each maps texts to summaries of about `words` words."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache

MODEL = "google-t5/t5-small"
WINDOW = 512
BATCH = 8
LEAD_SENTENCES = 3
TOKENS_A_WORD = 1.4

_ABBREVIATIONS = "Mr|Mrs|Ms|Dr|St|Jr|Sr|Prof|Gen|Sen|Rep|Gov|Lt|Col|Sgt|Capt|No|Inc|Co|Corp|vs|al|Figs?|FIGS?"
_NO_END = re.compile(rf"(?:\b(?:{_ABBREVIATIONS})|(?<![\w'’])[a-z])\.$", re.IGNORECASE)


def sentences(text: str) -> list[str]:
    """Case plays no part, so that lower-case output is split as fairly as any other."""
    found: list[str] = []
    for line in text.splitlines():
        words: list[str] = []
        for word in line.split():
            words.append(word)
            if word.rstrip("\"'’”)").endswith((".", "!", "?")) and not _NO_END.search(word):
                found.append(" ".join(words))
                words = []
        if words:
            found.append(" ".join(words))
    return found


def lead(texts: Sequence[str], words: int | None) -> list[str]:
    """The first `words` words, or else the first three sentences."""
    if words:
        return ["\n".join(sentences(re.match(rf"(?:\s*\S+){{0,{words}}}", text)[0])) for text in texts]
    return ["\n".join(sentences(text)[:LEAD_SENTENCES]) for text in texts]


def lexrank(texts: Sequence[str], words: int | None) -> list[str]:
    return [_lexrank(text, words) for text in texts]


def centroid(texts: Sequence[str], words: int | None) -> list[str]:
    return [_centroid(sentences(text), words) for text in texts]


def transformers_512(texts: Sequence[str], words: int | None) -> list[str]:
    """`generate` with the checkpoint's own summarization settings, on the first 512 tokens."""
    return _generate(texts, words)


def map_reduce(texts: Sequence[str], words: int | None) -> list[str]:
    """Summarize every window, then the summaries, until they fit one window."""
    reduced = []
    for text in texts:
        while len(chunks := _chunks(text)) > 1:
            text = " ".join(_generate(chunks, None))
        reduced.append(text)
    return _generate(reduced, words)


PEERS: dict[str, Callable[[Sequence[str], int | None], list[str]]] = {
    "transformers": transformers_512,
    "lead": lead,
    "lexrank": lexrank,
    "centroid": centroid,
    "map-reduce": map_reduce,
}


def _take(ranked: Iterable[int], candidates: Sequence[str], words: int | None) -> str:
    """The best sentences, in document order, up to the length nearest to `words`."""
    chosen: list[int] = []
    total = 0
    for index in ranked:
        length = len(candidates[index].split())
        if chosen and (total + length / 2 > words if words else len(chosen) == LEAD_SENTENCES):
            break
        chosen.append(index)
        total += length
    return "\n".join(candidates[index] for index in sorted(chosen))


class _SumyTokenizer:
    """Stands in for sumy's own, which downloads NLTK's data."""

    language = "english"
    to_sentences = staticmethod(sentences)

    @staticmethod
    def to_words(sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_]+", sentence)


def _lexrank(text: str, words: int | None) -> str:
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    class Ranker(LexRankSummarizer):
        @staticmethod
        def _get_best_sentences(found, count, rating):
            # sumy picks by count and in document order; a length in words needs the ranking itself.
            ranked = sorted(range(len(found)), key=lambda index: -rating[found[index]])
            return _take(ranked, [str(sentence) for sentence in found], words)

    ranker = Ranker(Stemmer("english"))
    ranker.stop_words = get_stop_words("english")
    paragraphs = "\n\n".join(text.splitlines())
    return ranker(PlaintextParser.from_string(paragraphs, _SumyTokenizer()).document, None) or ""


def _centroid(candidates: Sequence[str], words: int | None) -> str:
    """Add, each time, the sentence that brings the summary's tf-idf vector nearest to the document's."""
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectors = TfidfVectorizer(stop_words="english", norm=None).fit_transform(candidates)
    centre = np.asarray(vectors.sum(axis=0)).ravel()
    towards_centre, squares = vectors @ centre, np.asarray(vectors.multiply(vectors).sum(axis=1)).ravel()

    def ranked() -> Iterable[int]:
        summary, unused = np.zeros_like(centre), np.ones(len(candidates), bool)
        while unused.any():
            norms = np.sqrt(summary @ summary + 2 * (vectors @ summary) + squares + 1e-9)
            best = int(np.where(unused, (summary @ centre + towards_centre) / norms, -1).argmax())
            yield best
            unused[best] = False
            summary += vectors[best].toarray().ravel()

    return _take(ranked(), candidates, words)


@cache
def _load():
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    return AutoTokenizer.from_pretrained(MODEL), AutoModelForSeq2SeqLM.from_pretrained(MODEL).eval()


def _generate(texts: Sequence[str], words: int | None) -> list[str]:
    tokenizer, network = _load()
    settings = dict(network.config.task_specific_params["summarization"])
    prefix = settings.pop("prefix")
    if words:
        tokens = round(words * TOKENS_A_WORD)
        settings.update(min_length=tokens, max_length=tokens + tokens // 5)
    summaries = []
    for start in range(0, len(texts), BATCH):
        batch = [prefix + text for text in texts[start : start + BATCH]]
        inputs = tokenizer(batch, max_length=WINDOW, truncation=True, padding=True, return_tensors="pt")
        summaries += tokenizer.batch_decode(network.generate(**inputs, **settings), skip_special_tokens=True)
    return summaries


def _chunks(text: str) -> list[str]:
    """Whole sentences, packed into windows that leave room for the prompt."""
    tokenizer, _ = _load()
    chunks, room = [], 0
    for sentence in sentences(text):
        size = len(tokenizer.tokenize(sentence))
        if size > room:
            chunks.append("")
            room = WINDOW - 8
        chunks[-1] += sentence + " "
        room -= size
    return chunks
