"""Phrases that the views of a trace share."""

from collections.abc import Sequence

from beamcli.documents import Document
from beamcli.events import Begin, Candidate, Draw, Probe
from beamcli.options import DEFAULT_PROMPT
from beamcli.results import Span
from beamcli.text.figures import percent

_MODES = {"quote": "quoting", "paraphrase": "paraphrasing", "raw": "raw", "task": "guards on"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def title(document: Document) -> str:
    return {"": "text", "-": "stdin"}.get(document.id, document.id)


def settings(begin: Begin) -> list[str]:
    """The model, the width, and each other setting that bears on the search."""
    options = begin.options
    phrases = {
        begin.model: True,
        "greedy" if options.width == 1 else f"beam {options.width}": not options.sample,
        f"{counted(options.width, 'draw')} with seed {options.seed}": options.sample,
        f"top-k {options.top_k}": options.top_k is not None,
        f"top-p {options.top_p}": options.top_p is not None,
        f"min-p {options.min_p}": options.min_p is not None,
        f"{options.groups} groups, diversity {options.toll:g}": options.group_count > 1,
        f"exact within {options.nodes:,} prefixes": options.exact,
        f"temperature {options.temperature:g}": options.temperature != 1,
        "decay": options.decay,
        f"length penalty {options.penalty:g}": options.penalty != 0,
        "completing" if options.complete else _MODES[options.mode]: True,
        f'about "{options.about}"': options.about is not None,
        f'prompt "{options.prompt}"': options.prompt != DEFAULT_PROMPT,
        f'prefix "{options.prefix}"': options.prefix is not None,
        **{f'require "{phrase}"': True for phrase in options.require},
        **{f'ban "{phrase}"': True for phrase in options.ban},
        **{f"rule {rule.name}": True for rule in options.rules},
    }
    return [phrase for phrase, applies in phrases.items() if applies]


def drawn(candidate: Candidate, draw: Draw) -> str:
    field = f"no. {draw.place:,} of {draw.among:,} in the running ({percent(draw.mass)} in all)"
    return f"drew {candidate.piece}, {field}, chance {percent(draw.chance)}"


def knocked_out(candidate: Candidate) -> str:
    cause = " and ".join(["decay"] * (candidate.decay != 1) + ["a toll"] * (candidate.toll > 0))
    cost = candidate.logp * (1 - candidate.decay) + candidate.toll
    piece = f"{candidate.piece} {percent(candidate.p)} in beam {candidate.parent + 1}"
    return f"{cause} knocked out {piece}, by costing it {cost:.3g}"


def probe_verdict(last: Probe) -> str:
    if last.proved:
        return "Proved: nothing untried can score above the winner."
    return "Not proved: the budget ran out while an untried prefix could still do better."


def reading(begin: Begin, passage: int) -> list[str]:
    """How much a search read, and from where if that was not the whole text."""
    read = begin.passages[passage]
    whole = read.spans == ((0, len(begin.document.text)),)
    return [counted(read.tokens, "token"), *([] if whole else [places(begin.document, read.spans)])]


def places(document: Document, spans: Sequence[Span]) -> str:
    """Where `spans` lie in the user's file, as in "lines 3-9, 14"."""
    unit = "line"
    runs: list[list[int]] = []
    for start, end in sorted(spans):
        unit, first = document.locate(start)
        _, last = document.locate(_last_letter(document.text, start, end))
        if runs and first <= runs[-1][1] + 1:
            runs[-1][1] = max(last, runs[-1][1])
        else:
            runs.append([first, last])
    listed = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
    return f"{unit} {listed}" if listed.isdigit() else f"{unit}s {listed}"


def _last_letter(text: str, start: int, end: int) -> int:
    """Punctuation would be located with the word after it, which may be on the next line."""
    return next((offset for offset in range(end - 1, start, -1) if text[offset].isalnum()), start)
