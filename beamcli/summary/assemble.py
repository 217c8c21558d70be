"""Turns finished searches into a summary."""

import re
from collections.abc import Sequence
from dataclasses import replace

from beamcli.engines.model import Model
from beamcli.results import Summary
from beamcli.search.loop import Beam, Search
from beamcli.summary.plan import Plan

_SPACE_BEFORE_PUNCTUATION = re.compile(r" +(?=[.,!?;:](?!\w))")


def assemble(plan: Plan, searches: Sequence[Search], model: Model) -> Summary:
    """`searches` holds one finished search for each of the plan's passages."""
    (search,) = searches
    best, *others = [_summary(plan, search, beam, model) for beam in search.results()]
    return replace(best, alternatives=tuple(others)) if plan.options.n_best > 1 else best


def _summary(plan: Plan, search: Search, beam: Beam, model: Model) -> Summary:
    return Summary(
        id=plan.document.id,
        summary=_SPACE_BEFORE_PUNCTUATION.sub("", model.tokenizer.decode(beam.tokens)).strip(),
        score=beam.score,
        token_ids=list(beam.tokens),
        finish="eos" if beam.finished else "blocked" if search.blocked else "length",
        warnings=list(plan.warnings),
    )
