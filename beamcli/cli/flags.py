"""The flags that several commands share, and the values that they make."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

import click

from beamcli import options
from beamcli.cli.messages import note
from beamcli.documents import FORMATS
from beamcli.options import Options

if TYPE_CHECKING:
    from beamcli.summarizer import Summarizer

Command = TypeVar("Command", bound=Callable[..., Any])

# Completes file names in a shell, and leaves saying what is wrong with one to the code that opens it.
PATH = click.Path(readable=False)

_SEARCH = {
    "beam": click.option(
        "--beam",
        type=int,
        metavar="N",
        help=f"Beam width, 1 to {options.MAX_WIDTH}.  [default: {options.DEFAULT_WIDTH}]",
    ),
    "greedy": click.option("--greedy", is_flag=True, help="Take the likeliest token each step: --beam 1."),
    "temperature": click.option(
        "--temperature",
        default=1.0,
        metavar="T",
        show_default=True,
        help="Divide the logits by T before the softmax. Nothing is sampled.",
    ),
    "decay": click.option(
        "--decay", is_flag=True, help="Charge more for a token each time a beam repeats it."
    ),
    "prompt": click.option(
        "--prompt", default=options.DEFAULT_PROMPT, show_default=True, help="What the model is asked to do."
    ),
    "max_length": click.option(
        "--max-length",
        "--max_length",
        type=int,
        metavar="N",
        help=f"Most tokens to write.  [default: {options.DEFAULT_STEPS}; {options.RAW_STEPS} with --raw]",
    ),
    "min_length": click.option("--min-length", type=int, metavar="N", help="Fewest tokens before the end."),
    "length_penalty": click.option(
        "--length-penalty",
        type=float,
        metavar="A",
        help=f"Rank by score / length**A.  [default: {options.DEFAULT_PENALTY:g}; 0 with --raw]",
    ),
    "no_repeat": click.option(
        "--no-repeat",
        type=int,
        metavar="N",
        help="Forbid a second run of the same N words; 0 is off.  "
        f"[default: {options.DEFAULT_NO_REPEAT}; 0 with --raw]",
    ),
    "n_best": click.option("--n-best", default=1, metavar="N", help="Give the N best summaries."),
    "raw": click.option(
        "--raw", is_flag=True, help="The article's search: no guards, no clean-up, one pass."
    ),
    "words": click.option(
        "--words", type=int, metavar="N", help="Length wanted.  [default: grows with the document]"
    ),
    "paraphrase": click.option(
        "--paraphrase",
        is_flag=True,
        help="The model's own words, which may be wrong, in place of quotations.",
    ),
    "about": click.option(
        "--about", metavar="TEXT", help="Summarize what is said on this topic or question."
    ),
}
_MODEL = (
    click.option(
        "--model",
        default=options.DEFAULT_MODEL,
        metavar="NAME_OR_FOLDER",
        show_default=True,
        help="An encoder-decoder or chat model.",
    ),
    click.option(
        "--engine",
        type=click.Choice(options.ENGINES),
        default="auto",
        help="auto takes onnx for T5 and BART on the CPU, and torch otherwise.",
    ),
    click.option(
        "--device", default="cpu", metavar="NAME", show_default=True, help="cpu, cuda, cuda:N or mps."
    ),
    click.option("--threads", type=int, metavar="N", help="[default: the CPUs that this process may use]"),
)
_READING = (
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="[default: from the name or content]",
    ),
    click.option("--encoding", metavar="NAME", help="A text file's encoding.  [default: detected]"),
)


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def search_flags(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    return _together(*(flag for name, flag in _SEARCH.items() if name not in without))


model_flags = _together(*_MODEL)
reading_flags = _together(*_READING)
quiet_flag = click.option("--quiet", "-q", is_flag=True, help="No notes, progress or default trace.")
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")


def options_from(flags: Mapping[str, Any]) -> Options:
    """Check the search flags, and tell the user of any that will not do what they may expect."""
    chosen = Options(**{field.name: flags[field.name] for field in fields(Options) if field.name in flags})
    for line in chosen.notes():
        note(line)
    return chosen


def summarizer_from(flags: Mapping[str, Any]) -> "Summarizer":
    from beamcli.summarizer import Summarizer

    # A download reports from threads of its own, where `note` cannot see --quiet.
    on_note = (lambda _: None) if flags.get("quiet") else note
    return Summarizer(
        flags["model"], flags["engine"], device=flags["device"], threads=flags["threads"], on_note=on_note
    )
