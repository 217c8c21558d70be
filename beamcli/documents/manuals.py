"""Takes out of plain text what `man` adds to a page, and reStructuredText's hidden labels."""

import re

from beamcli.documents.characters import sanitize

_RUNNING_HEAD = re.compile(r"\A\s*?^(\S+\(\w+\))\s.*\s\1 *$", re.MULTILINE)
_HIDDEN_LINE = re.compile(r"^\.\. (?:_[^\n:]+:(?: \S+)?|SPDX-.*|-\*-.*) *$", re.MULTILINE)


def with_soft_hyphens(text: str) -> str:
    """`man` breaks a word with U+2010, and ends a line with "-" only where the word has one."""
    if "\u2010" in text and _RUNNING_HEAD.match(page := sanitize(text)):
        return re.sub("\u2010 *\n", "\xad\n", page)
    return text


def without_apparatus(text: str) -> tuple[str, str | None]:
    """What remains stays on the lines where it was. A manual page's name is given too."""
    if ".. " in text:
        text = _HIDDEN_LINE.sub("", text)
    if not (head := _RUNNING_HEAD.match(text)):
        return text, None
    body, _, last = text[head.end() :].rstrip().rpartition("\n")
    return "\n" * head[0].count("\n") + body + ("" if last.endswith(head[1]) else "\n" + last), head[1]
