"""Why a search did, or did not, write a given text."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from beamcli.documents import Document
from beamcli.engines.model import Model
from beamcli.lab.expected import check_expected
from beamcli.lab.explanation import Explanation
from beamcli.lab.inquest import Inquest
from beamcli.lab.searches import RecordedSearch
from beamcli.lab.spelling import fold
from beamcli.lab.verdicts import in_words
from beamcli.options import Options
from beamcli.search.driver import run
from beamcli.search.tree import Tree
from beamcli.summarizer import Summarizer
from beamcli.summary.pipeline import Run
from beamcli.summary.plan import Plan


def explain(
    summarizer: Summarizer,
    text: str | Document,
    expected: str,
    options: Options | None = None,
    **flags: Any,
) -> Explanation:
    """What became of the summary `expected` in the search that `summarize` runs on `text`."""
    expected = check_expected(expected)
    plan, model = summarizer.plan(text, options, **flags), summarizer.model
    own = Run(plan, model, RecordedSearch)
    run(own.jobs)
    trees, searches = own.trees, own.searches
    if len(searches) == 1:
        return Inquest(plan, model, trees[0], searches[0]).explain(expected)

    result = own.summary()
    is_summary = fold(expected) == fold(result.summary)
    if searches and not is_summary:
        index = _nearest_passage(plan, expected)
        inquest = _passage_inquest(plan, index, model, trees[index], searches[index])
        return inquest.explain(expected)
    whole = Explanation(
        id=result.id,
        verdict="winner" if is_summary else "no_search",
        text=expected,
        winner=result.summary,
        reason=None if searches else result.warnings[-1],
        passages=tuple(
            _passage_inquest(plan, index, model, tree, search).explain_winner()
            for index, (tree, search) in enumerate(zip(trees, searches, strict=True))
        ),
    )
    return replace(whole, message=in_words(whole))


def _passage_inquest(plan: Plan, index: int, model: Model, tree: Tree, search: RecordedSearch) -> Inquest:
    alone = replace(plan, passages=(plan.passages[index],))
    return Inquest(alone, model, tree, search, passage=index)


def _nearest_passage(plan: Plan, expected: str) -> int:
    """The passage that has most of the text's words, and of its pairs of words."""

    def terms(text: str) -> set[object]:
        words = re.findall(r"\w+", fold(text))
        return {*words, *pairwise(words)}

    wanted, text = terms(expected), plan.document.text
    shared = [
        len(wanted & terms(" ".join(text[start:end] for start, end in passage.spans)))
        for passage in plan.passages
    ]
    return shared.index(max(shared))
