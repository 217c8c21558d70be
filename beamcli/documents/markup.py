"""The blocks of prose in a piece of HTML, gathered as it is parsed so that no tree is held."""

import re
from collections.abc import Mapping

from lxml import etree

from beamcli.documents.prose import CELL_SEPARATOR, Block, split_at_labels

_BLOCKS = frozenset(
    [
        "address",
        "article",
        "blockquote",
        "body",
        "caption",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "li",
        "main",
        "ol",
        "p",
        "section",
        "summary",
        "table",
        "tr",
        "ul",
    ]
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_CELLS = frozenset({"td", "th"})
_NOT_PROSE = frozenset(
    [
        "aside",
        "button",
        "figcaption",
        "footer",
        "head",
        "math",
        "nav",
        "noscript",
        "pre",
        "rt",
        "script",
        "select",
        "style",
        "svg",
        "template",
        "textarea",
        "title",
    ]
)
_NOT_PROSE_ROLE = re.compile(
    r"\b(?:pagebreak|page-?n(?:o|um)|noteref|fnanchor|(?:foot|end)notes?|toc|caption|figcenter)\b"
)
# The parser never passes a null character on, so one can stand for <br>.
_LINE_BREAK = "\0"
_LONGEST_LINK_LIST_ENTRY = 200


def html_blocks(html: str, *, keep_preformatted: bool = False) -> list[Block]:
    collector = _Collector(_NOT_PROSE - {"pre"} if keep_preformatted else _NOT_PROSE)
    parser = etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True)
    # As bytes, because lxml refuses a string that declares an encoding.
    parser.feed(html.encode("utf-8", "replace") or b" ")
    parser.close()
    return collector.blocks


class _Collector:
    """An lxml parser target."""

    def __init__(self, not_prose: frozenset[str]) -> None:
        self.blocks: list[Block] = []
        self._not_prose = not_prose
        self._pieces: list[str] = []
        self._skipped_depth = 0
        self._in_local_link = False
        self._level = 0
        self._is_item = False
        self._own_length = self._linked_length = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._skipped_depth or self._is_not_prose(tag, attributes):
            self._skipped_depth += 1
        elif tag in _BLOCKS or tag == "pre":
            self.close()
            self._level = int(tag[1]) if tag in _HEADINGS else 0
            self._is_item = tag in ("li", "tr")
        elif tag in _CELLS and self._pieces:
            while self._pieces[-1].isspace():
                self._pieces.pop()
            self._pieces[-1] = self._pieces[-1].rstrip()
            self._pieces.append(" " if self._pieces[-1].endswith((".", ":", ";", ")")) else CELL_SEPARATOR)
        elif tag == "br" and self._pieces:
            self._pieces.append(" " if self._level else _LINE_BREAK)
        elif tag == "a":
            target = attributes.get("href", "")
            self._in_local_link = "#" in target and "//" not in target

    def end(self, tag: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= 1
        elif tag in _BLOCKS or tag == "pre":
            self.close()
        elif tag == "a":
            self._in_local_link = False

    def data(self, text: str) -> None:
        if self._skipped_depth or (text.isspace() and not self._pieces):
            return
        self._pieces.append(text)
        if self._in_local_link:
            self._linked_length += len(text.strip())
        else:
            self._own_length += len(text.strip())

    def close(self) -> None:
        """End the block. A short one that is mostly a link into the document is a contents entry."""
        block = "".join(self._pieces).removesuffix(CELL_SEPARATOR).strip()
        is_link = self._linked_length > self._own_length and len(block) < _LONGEST_LINK_LIST_ENTRY
        if block and (self._level or not is_link):
            lines = split_at_labels(block.split(_LINE_BREAK))
            self.blocks += (Block(line, self._level, self._is_item) for line in lines)
        self._pieces.clear()
        self._own_length = self._linked_length = 0
        self._level = 0

    def _is_not_prose(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag in self._not_prose:
            return True
        if not attributes or tag in ("html", "body", "main", "article"):
            return False
        roles = " ".join(attributes.get(name, "") for name in ("class", "role", "epub:type"))
        return "hidden" in attributes or bool(_NOT_PROSE_ROLE.search(roles))
