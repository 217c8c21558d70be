"""Decides which searches a document needs."""

from dataclasses import dataclass

from beamcli.documents import Document
from beamcli.engines.model import Model
from beamcli.errors import InputError
from beamcli.options import Options
from beamcli.results import Span
from beamcli.search.engine import Source
from beamcli.search.loop import Settings
from beamcli.search.rules import MinLength

MAX_PASS_TOKENS = 4096
# No piece is this long, so a text with more characters a token is over the limit without being tokenized.
_MOST_CHARACTERS_A_TOKEN = 64


@dataclass(frozen=True)
class Passage:
    """One search: the parts of the document that it reads, as the model's input, and its settings."""

    spans: tuple[Span, ...]
    source: Source
    settings: Settings


@dataclass(frozen=True)
class Plan:
    document: Document
    options: Options
    passages: tuple[Passage, ...]
    warnings: tuple[str, ...] = ()


def make_plan(document: Document, options: Options, model: Model) -> Plan:
    limit = min(MAX_PASS_TOKENS, model.conventions.window or MAX_PASS_TOKENS)
    text = document.text[: limit * _MOST_CHARACTERS_A_TOKEN]
    tokens = model.tokenizer.encode_input(with_prompt(options.prompt, text))
    if len(tokens) > limit or len(text) < len(document.text):
        raise InputError(f"more than {limit:,} tokens, the most for one pass; drop --raw, or shorten it")
    passage = Passage(((0, len(text)),), Source(tokens), _settings(options, model))
    return Plan(document, options, (passage,))


def with_prompt(prompt: str, text: str) -> str:
    prompt = prompt.strip()
    return f"{prompt.removesuffix(':')}:\n{text}" if prompt else text


def _settings(options: Options, model: Model) -> Settings:
    ends = frozenset(model.conventions.ends)
    return Settings(
        width=options.width,
        max_length=min(options.steps, model.conventions.window or options.steps),
        ends=ends,
        temperature=options.temperature,
        decay=options.decay,
        length_penalty=options.penalty,
        forced=tuple(model.conventions.forced),
        guards=(MinLength(options.min_length, ends),) if options.min_length else (),
        wanted=options.n_best,
    )
