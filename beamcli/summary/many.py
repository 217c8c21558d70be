"""Summarizes a stream of documents on every core, in constant memory and in order."""

from collections.abc import Iterable, Iterator, Sequence

from beamcli.documents import Document, document_from_text
from beamcli.engines.model import Model
from beamcli.errors import InputError
from beamcli.options import Options
from beamcli.results import Failure, Summary
from beamcli.search.driver import run
from beamcli.summary.assemble import assemble
from beamcli.summary.jobs import start_jobs
from beamcli.summary.plan import Plan, make_plan

Item = str | Document | Failure
Result = Summary | Failure


def summarize_many(items: Iterable[Item], options: Options, model: Model) -> Iterator[Result]:
    for numbered in enumerate(items):
        yield from _summarize_together([numbered], options, model)


def _summarize_together(items: Sequence[tuple[int, Item]], options: Options, model: Model) -> list[Result]:
    plans = [_plan(index, item, options, model) for index, item in items]
    jobs = [start_jobs(plan, model) if isinstance(plan, Plan) else [] for plan in plans]
    run([job for own in jobs for job in own])
    return [
        assemble(plan, [job.search for job in own], model) if isinstance(plan, Plan) else plan
        for plan, own in zip(plans, jobs, strict=True)
    ]


def _plan(index: int, item: Item, options: Options, model: Model) -> Plan | Failure:
    if isinstance(item, Failure):
        return item
    name = item.id if isinstance(item, Document) else str(index)
    try:
        document = item if isinstance(item, Document) else document_from_text(item, id=name, raw=options.raw)
        return make_plan(document, options, model)
    except InputError as error:
        return Failure(id=name, error=str(error))
