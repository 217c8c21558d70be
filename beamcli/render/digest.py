"""Results as a Markdown digest that can be handed over."""

import re
from collections.abc import Iterable, Iterator

from beamcli.render.summaries import one_line, place_of, with_cuts_shown
from beamcli.results import Failure, Summary

# Markdown takes a backslash before any ASCII punctuation. These are the marks that could start a tag, a link,
# an entity, a formula or emphasis, and those that make a line a list item.
_ACTIVE = re.compile(
    r"""[\\`*_\[\]<>&|~$#@^{}]|:(?=\S)|(?<=www)\.|^[-+=]|(?:(?<=^\d)|(?<=^\d\d)|(?<=^\d{3})|(?<=^\d{4}))[.)]"""
)


def to_markdown(results: Iterable[Summary | Failure], *, cite: bool = False) -> str:
    """A heading and a summary for each document, and then the files that failed."""
    sections: list[str] = []
    failures = []
    for result in results:
        if isinstance(result, Failure):
            failures.append(f"- {_escaped(result.id)}: {_escaped(result.error)}")
        else:
            sections += _section(result, cite)
    if failures:
        sections += ["## Not summarized", "\n".join(failures)]
    return "\n\n".join(sections)


def _section(summary: Summary, cite: bool) -> Iterator[str]:
    name = {"": "text", "-": "stdin"}.get(summary.id, summary.id)
    yield f"## {_escaped(summary.title or name)}"
    sources = [source for citation in summary.citations for source in citation.sources]
    is_combined = any(source.document is not None for source in sources)
    if summary.title and not is_combined:
        yield f"*{_escaped(name)}*"
    if cite or is_combined:
        yield from _cited(summary, cite)
    elif summary.summary:
        yield _escaped(summary.summary)
    yield from (f"Alternative: {_escaped(other.summary)}" for other in summary.alternatives or ())
    yield from (f"*Note: {_escaped(warning)}.*" for warning in summary.warnings)


def _cited(summary: Summary, with_sources: bool) -> Iterator[str]:
    lines = []
    for citation in summary.citations:
        places = "; ".join(map(place_of, citation.sources)) or "no matching passage"
        lines.append(f"- {_escaped(citation.sentence)} ({_escaped(places)})")
        shown = [with_cuts_shown(source, citation) for source in citation.sources] if with_sources else []
        lines += [f"  > {_escaped(text)}" for text in shown if text != citation.sentence]
    if lines or summary.summary:
        yield "\n".join(lines) or _escaped(summary.summary)


def _escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", one_line(text))
