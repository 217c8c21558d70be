"""The searches that a document needs, as plain values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from beamcli.documents import Document
from beamcli.options import Options
from beamcli.results import Span, Summary
from beamcli.search.settings import SearchSettings, Tokens

if TYPE_CHECKING:
    from beamcli.summary.outline import Sentence
    from beamcli.summary.quoting.guard import SourceGuard
    from beamcli.summary.survey import Survey

# The first four run searches. A "task" is a prompt that asks for something other than a summary.
Kind = Literal["quote", "paraphrase", "raw", "task", "too_short", "excerpts", "nothing_found"]


@dataclass(frozen=True)
class Passage:
    """One search: the parts of the document that it reads, as the model's input, and its settings."""

    spans: tuple[Span, ...]
    source: Tokens
    settings: SearchSettings
    sentences: Sequence[Sentence] = ()
    quoting: SourceGuard | None = None
    draft: Sequence[Sentence] = ()  # what the scorer alone would choose


@dataclass(frozen=True)
class Plan:
    document: Document
    options: Options
    kind: Kind
    passages: tuple[Passage, ...] = ()
    warnings: tuple[str, ...] = ()
    survey: Survey | None = None

    @property
    def has_phrase_guards(self) -> bool:
        """When quoting, the user's phrases choose among sentences instead."""
        options = self.options
        return self.kind != "quote" and bool(options.prefix or options.require or options.ban)

    def result(self, text: str, finish: str, warnings: Iterable[str] = ()) -> Summary:
        return Summary(
            id=self.document.id,
            title=self.document.title,
            summary=text,
            score=None,
            token_ids=None,
            finish=finish,
            seed=self.options.seed,
            warnings=[*self.warnings, *warnings],
        )
