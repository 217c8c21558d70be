"""Takes out of plain text the head and foot that `man` prints, and reStructuredText's hidden labels."""

import re

_RUNNING_HEAD = re.compile(r"\A\s*?^(\S+\(\w+\))\s.*\s\1 *$", re.MULTILINE)
_HIDDEN_LINE = re.compile(r"^\.\. (?:_[^\n:]+:(?: \S+)?|SPDX-.*|-\*-.*) *$", re.MULTILINE)


def without_apparatus(text: str) -> tuple[str, str | None]:
    """What remains stays on the lines where it was. A manual page's name is given too."""
    if ".. " in text:
        text = _HIDDEN_LINE.sub("", text)
    if not (head := _RUNNING_HEAD.match(text)):
        return text, None
    body, _, last = text[head.end() :].rstrip().rpartition("\n")
    return "\n" * head[0].count("\n") + body + ("" if last.endswith(head[1]) else "\n" + last), head[1]
