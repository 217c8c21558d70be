"""A plan's way to its summary: encode, search, assemble. Every command and call goes through here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from beamcli.engines.model import Model
from beamcli.results import Summary
from beamcli.search.driver import Job, drive, run
from beamcli.search.events import Labels, Probe, Step
from beamcli.search.loop import Outcome, Search
from beamcli.search.settings import Beam, Tokens
from beamcli.search.strategies.exact import BestFirst
from beamcli.search.tree import Tree
from beamcli.summary.assemble import assemble
from beamcli.summary.plan import Plan
from beamcli.summary.settings import strategy_for


class Run:
    """A search for each of a plan's passages, ready for the driver."""

    def __init__(
        self,
        plan: Plan,
        model: Model,
        *,
        traced: bool = False,
        recorded: bool = False,
        encode: Callable[[Tokens], Tree] | None = None,
    ) -> None:
        """A `recorded` run takes every step that a trace would show, and remembers the beams of each.

        Runs that are given the same caching `encode` share their encodings.
        """
        self.plan = plan
        self.jobs: list[Job] = []
        self.histories: list[list[Sequence[Beam]]] = []  # for each passage, indexed by step
        self._model = model
        self._outcomes: dict[int, Outcome] = {}
        for index, passage in enumerate(plan.passages):
            history: list[Sequence[Beam]] = [[passage.settings.start()]]
            self.histories.append(history)
            search = Search(
                replace(passage.settings, wanted=None) if recorded else passage.settings,
                Labels(plan.document.id, index, model.tokenizer.piece) if traced else None,
                strategy_for(plan.options, passage.source),
                watch=history.append if recorded else None,
            )
            self.jobs.append(Job((encode or model.encode)(passage.source), search))

    def events(self) -> Iterator[Step | Probe]:
        """Run the searches, and tell of each passage in turn."""
        if not self.plan.options.exact:
            yield from drive(self.jobs)
            return
        for index, job in enumerate(self.jobs):
            yield from drive([job])
            yield from self._prove(index)

    def outcome(self, index: int) -> Outcome:
        """Of one passage, once its job has been driven to the end."""
        if index not in self._outcomes:
            for _ in self._prove(index):
                pass
        return self._outcomes[index]

    def summary(self) -> Summary:
        return assemble(self.plan, [self.outcome(index) for index in range(len(self.jobs))], self._model)

    def _prove(self, index: int) -> Iterator[Probe]:
        (tree, search), options = self.jobs[index], self.plan.options
        outcome = search.outcome()
        if options.exact:
            settings = self.plan.passages[index].settings
            best_first = BestFirst(tree, settings, options.nodes, outcome, search.labels)
            yield from best_first.run()
            outcome = best_first.outcome()
        self._outcomes[index] = outcome


def summarize_together(plans: Sequence[Plan], model: Model) -> list[Summary]:
    runs = [Run(plan, model) for plan in plans]
    run([job for own in runs for job in own.jobs])
    return [own.summary() for own in runs]
