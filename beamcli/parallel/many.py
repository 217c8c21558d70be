"""Summarizes a stream of documents on every core, in constant memory and in order."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from beamcli.documents import Document, document_from_text
from beamcli.engines.model import Model
from beamcli.errors import BeamcliError, InputError
from beamcli.options import Options
from beamcli.parallel.lanes import Lanes
from beamcli.parallel.ordering import in_order
from beamcli.results import Failure, Summary
from beamcli.search.engine import Engine
from beamcli.summary.pipeline import summarize_together
from beamcli.summary.plan import Plan
from beamcli.summary.planning import make_plan

Item = str | Document | Failure
Result = Summary | Failure

# While one lane is on a long document, the others may get this many rounds ahead of it.
_ROUNDS_AHEAD = 4
# A lane holds keys and values for all that its documents read: 25 kB a token with t5-small.
_TOKENS_AT_ONCE = 4500


def summarize_many(items: Iterable[Item], options: Options, model: Model) -> Iterator[Result]:
    if isinstance(items, str | bytes):
        raise TypeError("summarize_many takes an iterable of texts; call summarize for one text")
    return _results(enumerate(items), options, model)


def _results(items: Iterable[tuple[int, Item]], options: Options, model: Model) -> Iterator[Result]:
    def work(group: Sequence[tuple[int, Item]], engine: Engine) -> list[Result]:
        try:
            return _summarize_together(group, options, replace(model, engine=engine))
        except BeamcliError:
            raise
        except Exception as error:
            # A fault that one document sets off would otherwise stop a corpus at the same place every time.
            if len(group) > 1:
                return [result for numbered in group for result in work([numbered], engine)]
            return [Failure(id=_name(*group[0]), error=f"could not be summarized ({error!r})")]

    with closing(Lanes(model.engine, work)) as lanes:
        yield from in_order(items, lanes.submit, ahead=_ROUNDS_AHEAD * lanes.capacity)


def _summarize_together(items: Sequence[tuple[int, Item]], options: Options, model: Model) -> list[Result]:
    plans = [_plan(index, item, options, model) for index, item in items]
    summaries = _within_memory([plan for plan in plans if isinstance(plan, Plan)], model)
    return [next(summaries) if isinstance(plan, Plan) else plan for plan in plans]


def _within_memory(plans: Sequence[Plan], model: Model) -> Iterator[Summary]:
    tokens = sum(len(passage.source) for plan in plans for passage in plan.passages)
    if tokens <= _TOKENS_AT_ONCE or len(plans) == 1:
        yield from summarize_together(plans, model)
    else:
        yield from _within_memory(plans[: len(plans) // 2], model)
        yield from _within_memory(plans[len(plans) // 2 :], model)


def _plan(index: int, item: Item, options: Options, model: Model) -> Plan | Failure:
    if isinstance(item, Failure):
        return item
    name = _name(index, item)
    if not isinstance(item, str | Document):
        return Failure(id=name, error=f"is {type(item).__name__}, not text; give a str or a Document")
    try:
        document = item if isinstance(item, Document) else document_from_text(item, id=name, raw=options.raw)
        return make_plan(document, options, model)
    except InputError as error:
        return Failure(id=name, error=str(error))


def _name(index: int, item: Item) -> str:
    return item.id if isinstance(item, Document | Failure) else str(index)
