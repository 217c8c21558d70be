"""Decides which searches a document needs."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, Literal

from beamcli.documents import Document
from beamcli.engines.model import Model
from beamcli.errors import InputError
from beamcli.options import MAX_STEPS, Options
from beamcli.results import Span
from beamcli.search.loop import Settings
from beamcli.search.rules import Guard, MinLength
from beamcli.summary.choosing.boilerplate import find_boilerplate
from beamcli.summary.choosing.coverage import Centroid
from beamcli.summary.choosing.passages import SURPLUS, choose_passages
from beamcli.summary.guards.endings import Length, WholeSentences
from beamcli.summary.guards.grounding import Grounding
from beamcli.summary.guards.repeats import NoRepeat
from beamcli.summary.words.excerpt import Excerpt
from beamcli.summary.words.sentences import count_words, merge_spans, split_sentences
from beamcli.summary.words.vocabulary import OnlyText, vocabulary_of

MAX_PASS_TOKENS = 4096
ONE_PASS_TOKENS = 1500
# No piece is this long, so a text with more characters a token is over the limit without being tokenized.
_MOST_CHARACTERS_A_TOKEN = 64
_MOST_CHARACTERS_A_PROSE_TOKEN = 8
# Pressed for more words than this from one pass, a small model rambles.
_ONE_PASS_WORDS = 60
_FEWEST_WORDS, _FEWEST_NEWS_WORDS, _ENOUGH_WORDS = 28, 38, 70
# The share of --words at which one pass may end, and the most of a passage's words to demand back.
_NEARLY = 0.88
_MOST_OF_A_PASSAGE = 0.75
# A word takes a token or two, and the search needs room to finish its sentence.
_TOKENS_FOR_A_WORD = 3
_LONG_WORD = 12
_TOO_SHORT_WORDS, _TOO_SHORT_SENTENCES, _LONG_SENTENCE_WORDS = 20, 2, 50

Kind = Literal["raw", "summary", "task"]


@dataclass(frozen=True)
class Passage:
    """One search: the parts of the document that it reads, as the model's input, and its settings."""

    spans: tuple[Span, ...]
    source: tuple[int, ...]
    settings: Settings
    excerpt: Excerpt | None = None  # what a summary is checked against


@dataclass(frozen=True)
class Plan:
    """`kind` is "raw" under --raw, and "task" where the prompt asks for something other than a summary."""

    document: Document
    options: Options
    passages: tuple[Passage, ...]  # empty for a document that comes back as it is
    warnings: tuple[str, ...] = ()
    kind: Kind = "summary"
    words: int | None = None  # the length wanted; None leaves it to the model
    centroid: Centroid | None = None
    is_excerpted: bool = False  # the passages were chosen from the document, rather than being all of it


def make_plan(document: Document, options: Options, model: Model) -> Plan:
    if options.raw:
        return Plan(document, options, (_unguarded(document.text, options, model),), kind="raw")
    if vocabulary_of(model.tokenizer).share_unknown(document.text) > 0.5:
        raise InputError(
            f"is mostly outside the vocabulary of {model.name}; choose a model for its language with --model"
        )
    if not options.asks_for_summary:
        return Plan(document, options, (_unguarded(document.text, options, model),), kind="task")
    return _plan_summary(document, options, model)


def with_prompt(prompt: str, text: str) -> str:
    prompt = prompt.strip()
    return f"{prompt.removesuffix(':')}:\n{text}" if prompt else text


def default_words(document_words: int) -> int:
    """About 60 words for 1,200, 100 for 6,000 and 160 for 30,000, up to 250."""
    return min(250, max(50, round(60 * (document_words / 1200) ** 0.3)))


def _plan_summary(document: Document, options: Options, model: Model) -> Plan:
    text = document.text
    sentences = split_sentences(text)
    # Scripts that use no spaces have few words by the usual count.
    lengths = [max(count_words(text[start:end]), (end - start) // _LONG_WORD) for start, end in sentences]
    if reason := _why_too_short(lengths, options.words):
        return Plan(document, options, (), (f"{reason}, so it is given as it is",))
    boilerplate = find_boilerplate(text, sentences, lengths)
    body = [span for index, span in enumerate(sentences) if index not in boilerplate]
    body_words = sum(length for index, length in enumerate(lengths) if index not in boilerplate)
    whole = _one_pass(text, sentences, boilerplate, body_words, options, model)
    if whole and not options.words:
        return Plan(document, options, (whole,))

    texts = [text[start:end] for start, end in body]
    centroid = Centroid(texts)
    words = options.words or default_words(body_words)
    if whole:
        # Any of the final beams may be the one that comes nearest to the length.
        whole = replace(whole, settings=replace(whole.settings, wanted=None))
        return Plan(document, options, (whole,), words=words, centroid=centroid)
    groups = choose_passages(texts, centroid, words)
    passages = []
    for group in groups:
        available = sum(count_words(texts[index]) for index in group)
        share = round(min(words * SURPLUS / len(groups), available * _MOST_OF_A_PASSAGE))
        excerpt = Excerpt(text, [body[index] for index in group], vocabulary_of(model.tokenizer))
        passages.append(_guarded(text, excerpt, Length(share, share), options, model))
    if any(len(passage.source) > _pass_limit(model) for passage in passages):
        raise InputError(
            f"leaves no room beside the prompt in {_pass_limit(model):,} tokens; shorten --prompt"
        )
    return Plan(document, options, tuple(passages), words=words, centroid=centroid, is_excerpted=True)


def _why_too_short(lengths: Sequence[int], wanted: int | None) -> str | None:
    total = sum(lengths)
    few_sentences = len(lengths) <= _TOO_SHORT_SENTENCES and total <= len(lengths) * _LONG_SENTENCE_WORDS
    if few_sentences or total < _TOO_SHORT_WORDS:
        return "the text is too short to summarize"
    if wanted and total <= wanted:
        return f"the text is no longer than --words {wanted}"
    return None


def _one_pass(
    text: str, sentences: Sequence[Span], boilerplate: Set[int], words: int, options: Options, model: Model
) -> Passage | None:
    """The search that reads the whole document, if one can, and can write the length wanted."""
    limit = min(ONE_PASS_TOKENS, _pass_limit(model))
    if len(text) > limit * _MOST_CHARACTERS_A_PROSE_TOKEN or (options.words or 0) > _ONE_PASS_WORDS:
        return None
    is_news = True
    if options.words:
        nearly = math.ceil(options.words * _NEARLY)
        length = Length(fewest=nearly, enough=nearly, most=options.words)
    else:
        length = Length(min(_FEWEST_NEWS_WORDS if is_news else _FEWEST_WORDS, words // 4), _ENOUGH_WORDS)
    excerpt = Excerpt(text, sentences, vocabulary_of(model.tokenizer))
    passage = _guarded(text, excerpt, length, options, model)
    tokens = passage.source
    if len(tokens) > limit:
        return None
    return passage


def _guarded(text: str, excerpt: Excerpt, length: Length, options: Options, model: Model) -> Passage:
    ends = frozenset(model.conventions.ends)
    # Lengths that the user gives in tokens come before ours, in words.
    if options.max_length:
        length = length._replace(fewest=min(length.fewest, options.max_length // _TOKENS_FOR_A_WORD))
    if options.min_length:
        length = Length(length.fewest, enough=None)
    guards: list[Guard[Any]] = [
        WholeSentences(excerpt, ends, length),
        Grounding(excerpt, options.prompt, ends),
    ]
    if options.repeat_words:
        guards.append(NoRepeat(options.repeat_words, excerpt.text, excerpt.vocabulary, excerpt.rest_of_name))
    steps = options.max_length or max(options.steps, _TOKENS_FOR_A_WORD * length.fewest)
    source = tuple(model.tokenizer.encode_input(with_prompt(options.prompt, excerpt.text)))
    return Passage(
        merge_spans(text, excerpt.sentences), source, _settings(options, model, guards, steps), excerpt
    )


def _unguarded(text: str, options: Options, model: Model) -> Passage:
    """The whole document in one pass, for --raw and for tasks other than a summary."""
    limit = _pass_limit(model)
    read = text[: limit * _MOST_CHARACTERS_A_TOKEN]
    tokens = model.tokenizer.encode_input(with_prompt(options.prompt, read))
    if len(tokens) > limit or len(read) < len(text):
        remedy = (
            "drop --raw, or shorten it" if options.raw else "only summaries are made in parts, so split it"
        )
        raise InputError(f"more than {limit:,} tokens, the most for one pass; {remedy}")
    vocabulary = vocabulary_of(model.tokenizer)
    guards: list[Guard[Any]] = []
    steps = options.steps
    if not options.raw:
        guards.append(OnlyText(model.tokenizer, frozenset(model.conventions.ends)))
        # A translation is about as long as its source.
        steps = options.max_length or min(MAX_STEPS, max(steps, 2 * len(tokens)))
    if options.repeat_words:
        guards.append(NoRepeat(options.repeat_words, text, vocabulary))
    return Passage(((0, len(text)),), tuple(tokens), _settings(options, model, guards, steps))


def _pass_limit(model: Model) -> int:
    return min(MAX_PASS_TOKENS, model.conventions.window or MAX_PASS_TOKENS)


def _settings(options: Options, model: Model, guards: Sequence[Guard[Any]], steps: int) -> Settings:
    ends = frozenset(model.conventions.ends)
    return Settings(
        width=options.width,
        max_length=min(steps, model.conventions.window or steps),
        ends=ends,
        temperature=options.temperature,
        decay=options.decay,
        length_penalty=options.penalty,
        forced=tuple(model.conventions.forced),
        guards=(*guards, MinLength(options.min_length, ends)) if options.min_length else tuple(guards),
        wanted=options.n_best,
    )
