"""Reads the text that someone expected. Importing this loads no model library."""

import re

from beamcli.documents.characters import normalize
from beamcli.errors import OptionError
from beamcli.options import Options

MAX_CHARACTERS = 100_000
_ELLIPSIS = re.compile(r" ?(?:\.\.\.|…)$")
_LAST_STOP = re.compile(r"[.!?] ?[\"'”’»)\]]*$")


def check_expected(text: str) -> str:
    """`text` on one line, with nothing in it that a document would not keep."""
    if len(text) > MAX_CHARACTERS:
        raise OptionError(f"--text has over {MAX_CHARACTERS:,} characters; give a summary, not a document")
    text = " ".join(normalize(text).split())
    if not _ELLIPSIS.sub("", text):
        raise OptionError("--text is empty; give the summary that you expected, or its first words")
    return text


def check_explainable(options: Options) -> None:
    other_searches = {
        "--sample": options.sample,
        "--groups": options.group_count > 1,
        "--exact": options.exact,
    }
    for flag, is_on in other_searches.items():
        if is_on:
            raise OptionError(
                f"explain follows plain beam search, so it cannot take {flag}; "
                f"drop that, or watch the search with `summarize --trace`"
            )


def read_ending(text: str) -> tuple[str, bool]:
    """The words of `text`, and whether they are unfinished: it trails off in dots, or has no last stop."""
    words = _ELLIPSIS.sub("", text)
    return words, words != text or not _LAST_STOP.search(text)
