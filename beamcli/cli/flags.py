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
        help="Divide the logits by T before the softmax. Only --sample draws.",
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
        help=f"Most tokens to write.  [default: enough for the summary; {options.RAW_STEPS} with --raw]",
    ),
    "min_length": click.option("--min-length", type=int, metavar="N", help="Fewest tokens before the end."),
    "length_penalty": click.option(
        "--length-penalty",
        type=float,
        metavar="A",
        help=f"Rank by score / length**A.  [default: {options.DEFAULT_PENALTY:g}; 0 with --raw or --exact]",
    ),
    "no_repeat": click.option(
        "--no-repeat",
        type=int,
        metavar="N",
        help="Forbid a second run of the same N words; 0 is off.  "
        f"[default: {options.DEFAULT_NO_REPEAT} with --paraphrase, else 0]",
    ),
    "n_best": click.option("--n-best", default=1, metavar="N", help="Give the N best results, or N draws."),
    "raw": click.option("--raw", is_flag=True, help="The article's search: no guards, and one pass."),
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
    "prefix": click.option("--prefix", metavar="TEXT", help="Start with this text."),
    "require": click.option(
        "--require", multiple=True, metavar="TEXT", help="Include these words. May be repeated."
    ),
    "ban": click.option(
        "--ban", multiple=True, metavar="TEXT", help="Never write these words. May be repeated."
    ),
    "sample": click.option("--sample", is_flag=True, help="Draw each token at random, by its probability."),
    "top_k": click.option("--top-k", type=int, metavar="K", help="Draw from the K likeliest tokens."),
    "top_p": click.option(
        "--top-p", type=float, metavar="P", help="Draw from the likeliest tokens that add up to P."
    ),
    "min_p": click.option(
        "--min-p", type=float, metavar="P", help="Draw from tokens at least P times as likely as the best."
    ),
    "seed": click.option(
        "--seed", type=int, metavar="N", help="Repeat a draw.  [default: chosen and reported]"
    ),
    "groups": click.option(
        "--groups", type=int, metavar="G", help="Split the beams into G groups that are made to differ."
    ),
    "diversity": click.option(
        "--diversity",
        type=float,
        metavar="D",
        help=f"What a group pays for each earlier group that took its token.  "
        f"[default: {options.DEFAULT_DIVERSITY:g}]",
    ),
    "exact": click.option(
        "--exact", is_flag=True, help="Go on to search best-first for the highest score of all."
    ),
    "budget": click.option(
        "--budget",
        type=int,
        metavar="NODES",
        help=f"Most prefixes that --exact may extend.  [default: {options.DEFAULT_BUDGET}]",
    ),
}
_ENGINE = (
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


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def search_flags(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    return together(*(flag for name, flag in _SEARCH.items() if name not in without))


def flags_for_model(default: str, help: str) -> Callable[[Command], Command]:
    model = click.option("--model", default=default, metavar="NAME_OR_FOLDER", show_default=True, help=help)
    return together(model, *_ENGINE)


model_flags = flags_for_model(options.DEFAULT_MODEL, "An encoder-decoder or chat model.")
reading_flags = together(*_READING)
quiet_flag = click.option("--quiet", "-q", is_flag=True, help="No notes, progress or default trace.")
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")


def search_flags_in(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Those that were given, by their names in `Options`."""
    given = {field.name: flags[field.name] for field in fields(Options) if flags.get(field.name) is not None}
    return given | ({"complete": True} if flags.get("text_to_continue") is not None else {})


def options_from(flags: Mapping[str, Any], *, default_seed: int | None = None) -> Options:
    """Check the search flags, and tell the user of any that will not do what they may expect."""
    chosen = Options(**{"seed": default_seed if flags["sample"] else None, **search_flags_in(flags)})
    for line in chosen.notes():
        note(line)
    report_seed(chosen, flags)
    return chosen


def report_seed(chosen: Options, flags: Mapping[str, Any]) -> None:
    if chosen.sample and flags["seed"] is None:
        note(f"drawing with --seed {chosen.seed}")


def summarizer_from(flags: Mapping[str, Any]) -> "Summarizer":
    from beamcli.summarizer import Summarizer

    # A download reports from threads of its own, where `note` cannot see --quiet.
    on_note = (lambda _: None) if flags.get("quiet") else note
    model, context = flags["model"], click.get_current_context()
    is_default = context.get_parameter_source("model") is click.core.ParameterSource.DEFAULT
    if is_default and flags.get("text_to_continue") is not None:
        model = options.DEFAULT_COMPLETING_MODEL
    return Summarizer(
        model, flags["engine"], device=flags["device"], threads=flags["threads"], on_note=on_note
    )
