"""Decides which searches a document needs."""

from dataclasses import replace
from typing import Any

from beamcli.documents import Document
from beamcli.engines.model import Model
from beamcli.errors import InputError
from beamcli.options import MAX_STEPS, Options
from beamcli.search.rules import Guard
from beamcli.summary.combining import Combined
from beamcli.summary.paraphrase.repeats import NoRepeat
from beamcli.summary.plan import Passage, Plan
from beamcli.summary.settings import pass_limit, search_settings
from beamcli.summary.vocabulary import OnlyText, vocabulary_of

_MULTILINGUAL_MODEL = "Qwen/Qwen2.5-0.5B-Instruct"
# No piece is this long, so a text with more characters a token is over the limit without being tokenized.
_MOST_CHARACTERS_A_TOKEN = 64


def make_plan(document: Document, options: Options, model: Model) -> Plan:
    if isinstance(document, Combined):
        options.check_summarizing("--combine")
        if not document.parts:
            raise InputError("there are no documents to combine")
    if options.raw:
        document = document.as_written()
        plan = Plan(document, options, "raw", (_one_pass(document.text, options, model),))
    else:
        _check_language(document, model)
        if options.asks_for_summary:
            # Its word lists and models are slow to import, and --raw has no use for them.
            from beamcli.summary.shortlist import plan_summary

            plan = plan_summary(document, options, model)
        else:
            plan = Plan(document, options, "task", (_one_pass(document.text, options, model),))
    if plan.has_phrase_guards:
        from beamcli.summary.phrase_guards import with_phrases

        plan = replace(plan, passages=with_phrases(plan.passages, document.text, options, model.tokenizer))
    return replace(plan, warnings=(*document.warnings, *plan.warnings))


def _check_language(document: Document, model: Model) -> None:
    if vocabulary_of(model.tokenizer).share_unknown(document.text) > 0.5:
        raise InputError(
            f"is mostly outside the vocabulary of {model.name}; choose one that has its language, such as"
            f" --model {_MULTILINGUAL_MODEL}"
        )


def _one_pass(text: str, options: Options, model: Model) -> Passage:
    """The whole document in one pass, for --raw and for tasks other than a summary."""
    limit = pass_limit(model)
    read = text[: limit * _MOST_CHARACTERS_A_TOKEN]
    tokens = model.continuing(read) if options.complete else model.input_for(options.prompt, read)
    if len(tokens) > limit or len(read) < len(text):
        remedy = (
            "shorten it"
            if options.complete
            else "drop --raw, or shorten it"
            if options.raw
            else "only summaries are made in parts, so split it"
        )
        if options.asks_question and not options.raw:
            remedy = "to ask a question of a long document, give it to --about and not to --prompt"
        raise InputError(f"more than {limit:,} tokens, the most for one pass; {remedy}")
    guards: list[Guard[Any]] = []
    steps = options.steps
    if not options.raw:
        guards.append(OnlyText(model.tokenizer, frozenset(model.conventions.ends)))
        # A translation is about as long as its source.
        steps = options.max_length or min(MAX_STEPS, max(steps, 2 * len(tokens)))
    if options.repeat_words:
        guards.append(NoRepeat(options.repeat_words, text, vocabulary_of(model.tokenizer)))
    return Passage(((0, len(text)),), tokens, search_settings(options, model, tokens, guards, steps))
