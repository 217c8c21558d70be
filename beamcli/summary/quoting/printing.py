"""Prints quotations from the source's own characters."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from beamcli.results import Citation, Source, Span
from beamcli.summary.outline import Sentence
from beamcli.summary.quoting.quotes import Quote
from beamcli.summary.survey import Survey
from beamcli.text.words import PLAIN_WORD


def source_of(sentence: Sentence, *, is_combined: bool) -> Source:
    document = sentence.outline.document
    unit, number = document.locate(sentence.start)
    return Source(
        start=sentence.start,
        end=sentence.end,
        text=sentence.text,
        line=number if unit == "line" else None,
        page=number if unit == "page" else None,
        document=document.id if is_combined else None,
    )


def cite(quotes: Sequence[Quote], survey: Survey) -> Iterator[Citation]:
    """`quotes` are the whole summary, in source order. Only speakers and given names are added."""
    printed: list[str] = []
    for earlier, quote in pairwise([None, *quotes]):
        assert quote is not None
        sentence, text = quote.sentence, quote.sentence.outline.document.text
        if earlier and earlier.sentence.outline is not sentence.outline:
            printed.clear()
        kept = _with_given_names(quote, survey, " ".join(printed))
        words = "".join(text[start:end] for start, end in kept)
        if kept[0][0] > sentence.start and (first := PLAIN_WORD.search(words)) and first[0].islower():
            words = words[: first.start()] + first[0].capitalize() + words[first.end() :]
        if sentence.speaker and not (printed and earlier and earlier.sentence.speaker == sentence.speaker):
            words, kept = f"{text[slice(*sentence.speaker)]}: {words}", [sentence.speaker, *kept]
        printed.append(words)
        source = source_of(sentence, is_combined=survey.is_combined)
        yield Citation(sentence=words, sources=(source,), kept=tuple(kept))


def _with_given_names(quote: Quote, survey: Survey, printed: str) -> list[Span]:
    sentence, kept = quote.sentence, list(quote.kept)
    names, text = survey.quoter(sentence.outline).names, sentence.outline.document.text
    for mention in names.within(sentence):
        start, end = mention.span
        at = next((at for at, (first, last) in enumerate(kept) if first <= start < last), None)
        if at is None:
            continue
        given = names.given_names(mention)
        full = text[slice(*given)] + text[start:end] if given else ""
        if given and full not in printed and not survey.wishes.bans(full):
            parts = (kept[at][0], start), given, (start, kept[at][1])
            kept[at : at + 1] = [(first, last) for first, last in parts if first < last]
            printed += f" {full}"
        else:
            printed += f" {text[start:end]}"
    return kept
