"""The library's front door."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from beamcli.documents import Document, document_from_text
from beamcli.engines.loading import load_model
from beamcli.events import Begin, End, Event, Reading
from beamcli.options import DEFAULT_MODEL, Options
from beamcli.results import Failure, Summary
from beamcli.summary.combining import combine
from beamcli.summary.pipeline import Run, summarize_together
from beamcli.summary.plan import Plan
from beamcli.summary.planning import make_plan

if TYPE_CHECKING:
    from beamcli.render.recording import Trace

_LOGGER = logging.getLogger("beamcli")


class Summarizer:
    """A model, loaded once. The methods take an `Options`, or the search flags by name."""

    def __init__(
        self,
        model: str | os.PathLike[str] = DEFAULT_MODEL,
        engine: str = "auto",
        *,
        device: str = "cpu",
        threads: int | None = None,
        on_note: Callable[[str], None] = _LOGGER.warning,
    ) -> None:
        """`on_note` is told of slow first-use work and of a change of engine. By default they are logged."""
        self.model = load_model(os.fspath(model), engine, device, threads, on_note)

    def summarize(self, text: str | Document, options: Options | None = None, **flags: Any) -> Summary:
        (summary,) = summarize_together([self.plan(text, options, **flags)], self.model)
        return summary

    def complete(self, text: str | Document, options: Options | None = None, **flags: Any) -> Summary:
        """With a decoder-only model. The result's `summary` is what follows `text`."""
        return self.summarize(text, options, **{**flags, "complete": True})

    def trace(self, text: str | Document, options: Options | None = None, **flags: Any) -> "Trace":
        """A finished run with all its steps, to save or to show in a notebook."""
        from beamcli.render.recording import Trace

        return Trace(tuple(self.events(text, options, **flags)))

    def events(self, text: str | Document, options: Options | None = None, **flags: Any) -> Iterator[Event]:
        """The same run as it happens: `Begin`, a `Step` for each step, and `End` with the summary."""
        plan = self.plan(text, options, **flags)
        readings = tuple(Reading(passage.spans, len(passage.source)) for passage in plan.passages)
        yield Begin(plan.document, self.model.name, self.model.engine.name, plan.options, readings)
        run = Run(plan, self.model, traced=True)
        yield from run.events()
        yield End(run.summary())

    def combine(
        self, texts: Iterable[str | Document], options: Options | None = None, **flags: Any
    ) -> Summary:
        """One summary of all the texts. A plain string's id is its index."""
        if isinstance(texts, str | bytes):
            raise TypeError("combine takes an iterable of texts; call summarize for one text")
        documents = (
            text if isinstance(text, Document) else document_from_text(text, id=str(index))
            for index, text in enumerate(texts)
        )
        return self.summarize(combine(documents), options, **flags)

    def summarize_many(
        self, texts: Iterable[str | Document | Failure], options: Options | None = None, **flags: Any
    ) -> Iterator[Summary | Failure]:
        """A result for each text, in order, reading only a few ahead. A bad text gives a `Failure`.

        A plain string's id is its index. A `Failure` among the texts is passed through in its place.
        """
        from beamcli.parallel.many import summarize_many

        return summarize_many(texts, Options.merge(options, flags), self.model)

    def plan(self, text: str | Document, options: Options | None = None, **flags: Any) -> Plan:
        """The searches that `summarize` would run."""
        options = Options.merge(options, flags)
        if not isinstance(text, str | Document):
            raise TypeError(
                f"give a str or a Document, not {type(text).__name__}; read_document reads a file"
            )
        document = text if isinstance(text, Document) else document_from_text(text, raw=options.raw)
        return make_plan(document, options, self.model)
