"""Why a search did, or did not, write a given text."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

from beamcli.documents import Document
from beamcli.lab.explain.expected import check_expected, check_explainable
from beamcli.lab.explain.follower import Follower
from beamcli.lab.explain.results import Explanation
from beamcli.lab.explain.wording import in_words
from beamcli.options import Options
from beamcli.search.driver import run
from beamcli.summarizer import Summarizer
from beamcli.summary.pipeline import Run
from beamcli.summary.plan import Plan
from beamcli.text.folding import fold


def explain(
    summarizer: Summarizer,
    text: str | Document,
    expected: str,
    options: Options | None = None,
    **flags: Any,
) -> Explanation:
    """What became of the summary `expected` in the search that `summarize` runs on `text`."""
    expected = check_expected(expected)
    check_explainable(options := Options.merge(options, flags))
    plan, model = summarizer.plan(text, options), summarizer.model
    own = Run(plan, model, recorded=True)
    run(own.jobs)
    if len(own.jobs) == 1:
        return Follower(own, 0, model).explain(expected)

    result = own.summary()
    is_summary = fold(expected) == fold(result.summary)
    if own.jobs and not is_summary:
        return Follower(own, _nearest_passage(plan, expected), model).explain(expected)
    whole = Explanation(
        id=result.id,
        verdict="winner" if is_summary else "no_search",
        text=expected,
        winner=result.summary,
        reason=None if own.jobs else result.warnings[-1],
        passages=tuple(Follower(own, index, model).explain_winner() for index in range(len(own.jobs))),
    )
    return replace(whole, message=in_words(whole))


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
