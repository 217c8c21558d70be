"""Turns finished searches into a summary."""

import re
from collections.abc import Sequence
from dataclasses import replace

from beamcli.documents import Document
from beamcli.engines.model import Model
from beamcli.results import Citation, PassageSummary, Source, Span, Summary
from beamcli.search.loop import Beam, Search
from beamcli.summary.choosing.joining import choose_sentences, miss
from beamcli.summary.cleanup.writing import Sentence, write
from beamcli.summary.plan import Passage, Plan
from beamcli.summary.words.sentences import count_words, split_sentences

_SPACE_BEFORE_PUNCTUATION = re.compile(r" +(?=[.,!?;:](?!\w))")


def assemble(plan: Plan, searches: Sequence[Search], model: Model) -> Summary:
    """`searches` holds one finished search for each of the plan's passages."""
    if not searches:
        return _unchanged(plan)
    ranked = [search.results() for search in searches]
    summaries = []
    for rank in range(max(map(len, ranked))):
        beams = [results[min(rank, len(results) - 1)] for results in ranked]
        finishes = [_finish(search, beam) for search, beam in zip(searches, beams, strict=True)]
        if plan.kind == "summary":
            summaries.append(_summary(plan, beams, finishes))
        else:
            summaries.append(_answer(plan, beams[0], finishes[0], model))
    if plan.words and len(searches) == 1:
        summaries.sort(key=lambda summary: miss(count_words(summary.summary), plan.words or 0))
    best, *others = summaries[: plan.options.n_best]
    return replace(best, alternatives=tuple(others)) if plan.options.n_best > 1 else best


def _finish(search: Search, beam: Beam) -> str:
    return "eos" if beam.finished else "blocked" if search.blocked else "length"


def _unchanged(plan: Plan) -> Summary:
    document = plan.document
    citations = [
        Citation(sentence=document.text[start:end], sources=(_source(document, (start, end)),))
        for start, end in split_sentences(document.text)
    ]
    return Summary(
        id=document.id,
        summary=document.text.strip(),
        score=None,
        token_ids=None,
        finish="too_short",
        warnings=list(plan.warnings),
        citations=tuple(citations),
        alternatives=() if plan.options.n_best > 1 else None,
    )


def _answer(plan: Plan, beam: Beam, finish: str, model: Model) -> Summary:
    """The model's own text."""
    warnings = list(plan.warnings)
    if plan.kind == "task" and finish == "length":
        warnings.append(f"the answer was cut off after {len(beam.tokens)} tokens; raise --max-length")
    text = _SPACE_BEFORE_PUNCTUATION.sub("", model.tokenizer.decode(beam.tokens)).strip()
    if not text:
        warnings.append("the best-scoring sequence has no text; try --min-length or --length-penalty 1")
    return Summary(
        id=plan.document.id,
        summary=text,
        score=beam.score,
        token_ids=list(beam.tokens),
        finish=finish,
        warnings=warnings,
    )


def _summary(plan: Plan, beams: Sequence[Beam], finishes: Sequence[str]) -> Summary:
    written = [_written(passage, beam) for passage, beam in zip(plan.passages, beams, strict=True)]
    kept, warnings = _fit_to_keep(written)
    if plan.words and plan.centroid:
        kept = choose_sentences(kept, plan.centroid, plan.words)
    citations = tuple(
        _citation(plan.document, passage, sentence)
        for passage, sentences in zip(plan.passages, kept, strict=True)
        for sentence in sentences
    )
    text = " ".join(citation.sentence for citation in citations)
    length, wanted = count_words(text), plan.options.words
    if wanted and miss(length, wanted):
        warnings.append(f"whole sentences came to {length} words, not the {wanted} wanted")
    # Among several passages, one that is cut at a full sentence does the summary no harm.
    is_whole = any(sentence.is_whole for sentences in kept for sentence in sentences)
    if finishes[0] != "eos" and (len(beams) == 1 or not is_whole):
        warnings.append(_why_cut(finishes[0], beams[0], is_whole))
    summary = Summary(
        id=plan.document.id,
        summary=text,
        score=None,
        token_ids=None,
        finish="joined",
        warnings=[*plan.warnings, *warnings],
        citations=citations,
    )
    if len(beams) == 1:
        summary = replace(summary, score=beams[0].score, token_ids=list(beams[0].tokens), finish=finishes[0])
        if not plan.is_excerpted:
            return summary
    passages = tuple(
        PassageSummary(
            spans=passage.spans,
            summary=" ".join(sentence.text for sentence in sentences),
            score=beam.score,
            token_ids=list(beam.tokens),
            finish=finish,
        )
        for passage, sentences, beam, finish in zip(plan.passages, kept, beams, finishes, strict=True)
    )
    return replace(summary, passages=passages)


def _written(passage: Passage, beam: Beam) -> list[Sentence]:
    assert passage.excerpt is not None
    return write(beam.tokens, passage.excerpt)


def _fit_to_keep(written: list[list[Sentence]]) -> tuple[list[list[Sentence]], list[str]]:
    """Whole sentences that the source supports; failing that, the nearest thing, with a warning."""
    whole = [[sentence for sentence in passage if sentence.is_whole] for passage in written]
    supported = [[sentence for sentence in passage if sentence.is_supported] for passage in whole]
    if any(supported):
        return supported, []
    if any(whole):
        return whole, ["few of the summary's words are in the text; check it against the source"]
    return written, []


def _why_cut(finish: str, beam: Beam, is_whole: bool) -> str:
    cause = f"reached --max-length {len(beam.tokens)}" if finish == "length" else "had no allowed word left"
    if is_whole:
        return f"the search {cause}, so the summary ends at its last full sentence"
    return f"the search {cause} before it finished a sentence"


def _citation(document: Document, passage: Passage, sentence: Sentence) -> Citation:
    assert passage.excerpt is not None
    spans = [passage.excerpt.sentences[index] for index in sentence.sources]
    return Citation(sentence=sentence.text, sources=tuple(_source(document, span) for span in spans))


def _source(document: Document, span: Span) -> Source:
    start, end = span
    unit, number = document.locate(start)
    return Source(start=start, end=end, text=document.text[start:end], **{unit: number})
