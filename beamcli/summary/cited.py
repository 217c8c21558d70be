"""Makes a summary of sentences, each with its source."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from beamcli.engines.model import Model
from beamcli.errors import InputError
from beamcli.results import Citation, PassageSummary, Summary
from beamcli.search.settings import Beam
from beamcli.summary.excerpts import excerpts
from beamcli.summary.outline import Outline
from beamcli.summary.paraphrase.writing import write
from beamcli.summary.passages import TOLERANCE
from beamcli.summary.plan import Plan
from beamcli.summary.quoting.printing import cite, source_of
from beamcli.summary.vocabulary import vocabulary_of
from beamcli.text.words import count_words, runs_of

# A run of this many words in two passages' sentences is an echo.
_ECHO = 5

Placed = tuple[int, Citation]  # with its place in the summary


def cited_summary(plan: Plan, beams: Sequence[Beam], finishes: Sequence[str], model: Model) -> Summary:
    """From a beam for each of the plan's passages, if it has any."""
    if not beams:
        return _without_search(plan)
    given = _quoted(plan, beams) if plan.kind == "quote" else _paraphrased(plan, beams, model)
    citations = tuple(sorted(chain(*given), key=lambda placed: placed[0]))
    text = _joined(citations)
    summary = plan.result(text, "joined", _warnings(plan, text, beams, finishes))
    summary = replace(summary, citations=tuple(citation for _, citation in citations))
    if len(beams) == 1:
        return replace(summary, score=beams[0].score, token_ids=list(beams[0].tokens), finish=finishes[0])
    passages = tuple(
        PassageSummary(
            spans=passage.spans,
            summary=_joined(own),
            score=beam.score,
            token_ids=list(beam.tokens),
            finish=finish,
        )
        for passage, own, beam, finish in zip(plan.passages, given, beams, finishes, strict=True)
    )
    return replace(summary, passages=passages)


def _without_search(plan: Plan) -> Summary:
    assert plan.survey is not None
    if plan.kind == "nothing_found":
        return plan.result("", plan.kind)
    if plan.kind == "too_short":
        parts = [(sentence, sentence.end) for sentence in Outline(plan.document).sentences]
    elif not (parts := excerpts(plan.survey)):
        raise InputError("has no sentences or phrases to summarize; give a document with some prose in it")
    citations = tuple(
        Citation(
            sentence=sentence.text[: end - sentence.start] + "…" * (end < sentence.end),
            sources=(source_of(sentence, is_combined=plan.survey.is_combined),),
            kept=((sentence.start, end),),
        )
        for sentence, end in parts
    )
    lines = "\n".join(citation.sentence for citation in citations)
    text = plan.document.text.strip() if plan.kind == "too_short" else lines
    return replace(plan.result(text, plan.kind), citations=citations)


def _joined(citations: Iterable[Placed]) -> str:
    return " ".join(citation.sentence for _, citation in citations)


def _quoted(plan: Plan, beams: Sequence[Beam]) -> list[list[Placed]]:
    assert plan.survey is not None
    chosen = [
        (quote, number)
        for number, (passage, beam) in enumerate(zip(plan.passages, beams, strict=True))
        for quote in (passage.quoting.quotes_in(beam.tokens) if passage.quoting else ())
    ]
    chosen.sort(key=lambda own: own[0].sentence.place)
    given: list[list[Placed]] = [[] for _ in beams]
    for place, citation in enumerate(cite([quote for quote, _ in chosen], plan.survey)):
        given[chosen[place][1]].append((place, citation))
    return given


def _paraphrased(plan: Plan, beams: Sequence[Beam], model: Model) -> list[list[Placed]]:
    """Whole sentences that no earlier passage has said; failing any, what there is."""
    assert plan.survey is not None
    written = [
        list(write(model.tokenizer.decode(beam.tokens), passage.sentences, vocabulary_of(model.tokenizer)))
        for passage, beam in zip(plan.passages, beams, strict=True)
    ]
    any_whole = any(own.is_whole for own in chain(*written))
    given: list[list[Placed]] = []
    said: set[tuple[str, ...]] = set()
    for number, sentences in enumerate(written):
        kept = [
            own
            for own in sentences
            if own.is_whole == any_whole and said.isdisjoint(runs_of(own.text, _ECHO))
        ]
        said.update(*(runs_of(own.text, _ECHO) for own in kept))
        sources = [
            (source_of(own.source, is_combined=plan.survey.is_combined),) if own.source else ()
            for own in kept
        ]
        given.append(
            [
                (number, Citation(sentence=own.text, sources=near))
                for own, near in zip(kept, sources, strict=True)
            ]
        )
    return given


def _warnings(plan: Plan, text: str, beams: Sequence[Beam], finishes: Sequence[str]) -> Iterator[str]:
    length, wanted = count_words(text), plan.options.words
    # A short answer is no fault: the document may say little on the topic.
    if wanted and (length - wanted if plan.options.about else abs(length - wanted)) > TOLERANCE * wanted:
        yield f"whole sentences came to {length} words, not the {wanted} wanted"
    cut = next((index for index, finish in enumerate(finishes) if finish != "eos"), None)
    if cut is not None:
        steps = len(beams[cut].tokens)
        cause = f"reached --max-length {steps}" if finishes[cut] == "length" else "had no allowed word left"
        if text.endswith("…") and plan.kind == "paraphrase":
            yield f"the search {cause} before it finished a sentence"
        elif plan.kind == "quote":
            yield f"the search {cause}; the summary has what it finished and what must come"
        else:
            yield f"the search {cause}, so the summary ends at its last full sentence"
