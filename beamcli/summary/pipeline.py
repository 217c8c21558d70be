"""A plan's way to its summary: encode, search, assemble. Every command and call goes through here."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from beamcli.engines.model import Model
from beamcli.results import Summary
from beamcli.search.driver import Job, run
from beamcli.search.events import Labels
from beamcli.search.loop import Search
from beamcli.search.settings import SearchSettings, Tokens
from beamcli.search.tree import Tree
from beamcli.summary.assemble import assemble
from beamcli.summary.plan import Plan

AnySearch = TypeVar("AnySearch", bound=Search)


class Run(Generic[AnySearch]):
    """A search for each of a plan's passages, ready for the driver."""

    def __init__(
        self,
        plan: Plan,
        model: Model,
        search: Callable[[SearchSettings, Labels | None], AnySearch],
        *,
        traced: bool = False,
        encode: Callable[[Tokens], Tree] | None = None,
    ) -> None:
        """Runs that are given the same caching `encode` share their encodings."""
        self.plan = plan
        self._model = model
        self.trees = [(encode or model.encode)(passage.source) for passage in plan.passages]
        self.searches = [
            search(
                passage.settings, Labels(plan.document.id, index, model.tokenizer.piece) if traced else None
            )
            for index, passage in enumerate(plan.passages)
        ]
        self.jobs = list(map(Job, self.trees, self.searches))

    def summary(self) -> Summary:
        """Once the searches have ended."""
        return assemble(self.plan, self.searches, self._model)


def summarize_together(plans: Sequence[Plan], model: Model) -> list[Summary]:
    runs = [Run(plan, model, Search) for plan in plans]
    run([job for own in runs for job in own.jobs])
    return [own.summary() for own in runs]
