"""Decides which searches a document needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from beamcli.documents import Document
from beamcli.engines.model import Model
from beamcli.errors import InputError
from beamcli.options import Options
from beamcli.summary import passages
from beamcli.summary.choosing import choose
from beamcli.summary.combining import Combined
from beamcli.summary.outline import Outline
from beamcli.summary.passages import Passage
from beamcli.summary.survey import Survey
from beamcli.summary.vocabulary import vocabulary_of

_MULTILINGUAL_MODEL = "Qwen/Qwen2.5-0.5B-Instruct"
_TOO_SHORT_WORDS, _TOO_SHORT_SENTENCES, _LONG_SENTENCE_WORDS = 20, 2, 50
_FEWEST_WORDS, _MOST_WORDS, _WORDS_A_FILE = 75, 250, 35
# Sections and messages each have something to say, and their headings and names take room.
_FEWEST_WITH_PARTS, _PARTS = 100, 3
# A word of a quotation takes about this many tokens, at the least and at the most.
_FEWEST_TOKENS_A_WORD, _MOST_TOKENS_A_WORD = 1.1, 1.8

# The first four run searches. A "task" is a prompt that asks for something other than a summary.
Kind = Literal["quote", "paraphrase", "raw", "task", "too_short", "excerpts", "nothing_found"]


@dataclass(frozen=True)
class Plan:
    document: Document
    options: Options
    kind: Kind
    passages: tuple[Passage, ...] = ()
    warnings: tuple[str, ...] = ()
    survey: Survey | None = None


def make_plan(document: Document, options: Options, model: Model) -> Plan:
    if isinstance(document, Combined):
        options.check_summarizing("--combine")
        if not document.parts:
            raise InputError("there are no documents to combine")
    if options.raw:
        document = document.as_written()
        plan = Plan(document, options, "raw", (passages.unguarded(document.text, options, model),))
    else:
        check_language(document, model)
        if options.asks_for_summary:
            plan = _plan_summary(document, options, model)
        else:
            plan = Plan(document, options, "task", (passages.unguarded(document.text, options, model),))
    if plan.kind != "quote" and (options.prefix or options.require or options.ban):
        from beamcli.summary.phrase_guards import with_phrases

        plan = replace(plan, passages=with_phrases(plan.passages, document.text, options, model.tokenizer))
    return replace(plan, warnings=(*document.warnings, *plan.warnings))


def check_language(document: Document, model: Model) -> None:
    if vocabulary_of(model.tokenizer).share_unknown(document.text) > 0.5:
        raise InputError(
            f"is mostly outside the vocabulary of {model.name}; choose one that has its language, such as"
            f" --model {_MULTILINGUAL_MODEL}"
        )


def default_words(document_words: int, files: int = 1, *, has_parts: bool = False) -> int:
    """75 words for an article, 100 for 6,000 and 160 for 30,000, up to 250, but never over half the text."""
    grown = max(
        _FEWEST_WITH_PARTS if has_parts else _FEWEST_WORDS,
        round(60 * (document_words / 1200) ** 0.3),
        _WORDS_A_FILE * files,
    )
    return min(_MOST_WORDS, grown, max(_TOO_SHORT_WORDS, document_words // 2))


def _plan_summary(document: Document, options: Options, model: Model) -> Plan:
    parts = document.parts if isinstance(document, Combined) else ((0, document),)
    outlines = [Outline(part, offset) for offset, part in parts]
    lengths = [sentence.length for outline in outlines for sentence in outline.sentences]
    survey = Survey(outlines, options, is_combined=isinstance(document, Combined))
    plan = Plan(document, options, "paraphrase" if options.paraphrase else "quote", survey=survey)
    if not (options.about or survey.is_combined or survey.wishes):
        if reason := _why_too_short(lengths, options.words):
            return replace(plan, kind="too_short", warnings=(f"{reason}, so it is given as it is",))
        if (
            options.paraphrase
            and survey.has_prose()
            and (whole := passages.whole(outlines[0], options, model))
        ):
            return replace(plan, passages=(whole,))
    if not survey.best(1):
        message = (
            f'nothing in it bears on "{options.about}"' if options.about else "nobody says anything in it"
        )
        return replace(plan, kind="nothing_found", warnings=(message,))
    has_parts = len(document.headings) + len(document.turns) >= _PARTS
    usual = default_words(sum(lengths), len(outlines), has_parts=has_parts)
    words = _within_token_limits(options.words or usual, options)
    portions = choose(survey, words, may_stop=not (options.words or options.min_length))
    if not portions and survey.wishes:
        raise InputError("has no sentence that can be quoted without a banned phrase; ban less")
    if not portions:
        return replace(
            plan, kind="excerpts", warnings=("it has no whole sentences to quote, so these are excerpts",)
        )
    read = passages.paraphrasing if options.paraphrase else passages.quoting
    # Each search may miss its share of the length by as much as the whole may.
    scale = min(words / sum(portion.words for portion in portions), 1.1)
    chosen = tuple(read(portion, portion.words * scale, survey, options, model) for portion in portions)
    return replace(plan, passages=chosen)


def _within_token_limits(words: int, options: Options) -> int:
    """Lengths that the user gives in tokens come before our own, in words."""
    if options.words:
        return words
    if options.max_length:
        words = min(words, math.ceil(options.max_length / _MOST_TOKENS_A_WORD))
    return max(words, math.ceil((options.min_length or 0) / _FEWEST_TOKENS_A_WORD))


def _why_too_short(lengths: Sequence[int], wanted: int | None) -> str | None:
    total = sum(lengths)
    few_sentences = len(lengths) <= _TOO_SHORT_SENTENCES and total <= len(lengths) * _LONG_SENTENCE_WORDS
    if few_sentences or total < _TOO_SHORT_WORDS:
        return "the text is too short to summarize"
    if wanted and total <= wanted:
        return f"the text is no longer than --words {wanted}"
    return None
