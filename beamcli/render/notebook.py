"""HTML for a notebook's cells. Users' text is escaped, and hidden from MathJax, which would take a $."""

from collections.abc import Iterator
from html import escape

from beamcli.render.summaries import one_line, place_of, proof_in_words, with_cuts_shown
from beamcli.render.text import visible
from beamcli.results import Summary

_FAINT = 'style="opacity: 0.7; font-size: 90%"'


def cell(html: str) -> str:
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="max-width: 100%; overflow-x: auto">{html}</div>'
    )


def framed(page: str) -> str:
    """The page's script runs, but apart from the notebook's."""
    frame = 'title="beamcli trace" sandbox="allow-scripts" style="width: 100%; height: 760px; border: 0"'
    return f'<iframe {frame} srcdoc="{escape(page)}"></iframe>'


def summary_html(summary: Summary) -> str:
    title = f"<h4>{escape(one_line(summary.title))}</h4>" if summary.title else ""
    choices = ["".join(_parts(choice)) for choice in (summary, *(summary.alternatives or ()))]
    listed = "".join(f"<li>{choice}</li>" for choice in choices)
    return cell(title + (f"<ol>{listed}</ol>" if summary.alternatives else choices[0]))


def _parts(summary: Summary) -> Iterator[str]:
    text = "\n".join(map(visible, summary.summary.expandtabs().split("\n")))
    yield f'<p dir="auto" style="white-space: pre-wrap">{escape(text)}</p>'
    facts = [f"finish: {summary.finish}"]
    facts += [] if summary.score is None else [f"score {summary.score:.3f}"]
    facts += [] if summary.seed is None else [f"seed {summary.seed}"]
    for remark in (" · ".join(facts), *summary.warnings, *proof_in_words(summary)):
        yield f"<p {_FAINT}>{escape(visible(remark))}</p>"
    sources = [
        f"<li>{escape(place_of(source))}: {escape(with_cuts_shown(source, citation))}</li>"
        for citation in summary.citations
        for source in citation.sources
    ]
    if sources:
        yield f"<details {_FAINT}><summary>Sources</summary><ul>{''.join(sources)}</ul></details>"
