"""Markdown: the prose, without front matter, badges, code blocks or link targets."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt

from beamcli.documents.characters import normalize
from beamcli.documents.document import Origin
from beamcli.documents.markup import html_blocks
from beamcli.documents.prose import CELL_SEPARATOR, Block, Content
from beamcli.documents.speakers import with_speakers
from beamcli.documents.wrapping import join_lines

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?=[\w-]+ *[:=]).*?\n(?:\1|\.\.\.) *(?=\n|\Z)", re.DOTALL)
_FOOTNOTE_TEXT = re.compile(r"^\[\^[^\]\s]{1,40}\]:.*", re.MULTILINE)
# Footnote references, task boxes, alert labels and heading anchors, which CommonMark leaves as text.
_EXTENSION_MARK = re.compile(r"\[\^[^\]\s]{1,40}\]|^\[[ xX]\] |^\[![A-Z]+\]|\{#[\w-]{1,80}\}$")
# The inline parser slows down on a paragraph of megabytes, so it gets one stretch at a time.
_STRETCH = re.compile(r".{1,20000}\S{0,200}", re.DOTALL)
_BOLD_HEADING = re.compile(r"^(\*\*[^*\n]{0,60}\w\*\*) *\n(?=[A-Z])")
_INLINE_MARKUP = re.compile(r"[\\`*_~\[<&{]")


def read(markdown: str) -> Content:
    markdown = _FOOTNOTE_TEXT.sub("", normalize(markdown))
    if front := _FRONT_MATTER.match(markdown):
        markdown = "\n" * front[0].count("\n") + markdown[front.end() :]
    lines = [""] * (markdown.count("\n") + 1)
    blocks = []
    for first_line, block in _blocks(markdown):
        # Character references can spell controls, so what the parser gives is normalized again.
        block_lines = [line.strip() for line in normalize(block.text).split("\n")]
        for number, line in enumerate(block_lines, first_line):
            lines[min(number, len(lines) - 1)] += line
        blocks.append(block._replace(text=join_lines(filter(None, block_lines))))
    return Content(with_speakers(blocks), Origin("line", "\n".join(lines)))


def _blocks(markdown: str) -> Iterator[tuple[int, Block]]:
    """Yield each block's text with the index of its first line."""
    # Inline markup is parsed a block at a time: all of its tokens at once would dwarf the file.
    block_parser = MarkdownIt("commonmark").enable("table").disable("inline")
    inline_parser = MarkdownIt("commonmark").enable("strikethrough")
    references: dict[str, Any] = {}
    row: list[str] | None = None
    line = level = 0
    for token in block_parser.parse(markdown, references):
        line = token.map[0] if token.map else line
        if token.type == "html_block":
            yield from (
                (line, block._replace(text=" ".join(block.text.split())))
                for block in html_blocks(token.content)
            )
        elif token.type in ("heading_open", "heading_close"):
            level = int(token.tag[1]) if token.nesting > 0 else 0
        elif token.type == "tr_open":
            row = []
        elif token.type == "tr_close":
            yield line, Block(CELL_SEPARATOR.join(filter(None, row or [])), is_item=True)
            row = None
        elif token.type == "inline":
            words = "".join(
                _words(inline_parser, part, references) for part in _STRETCH.findall(token.content)
            )
            if row is None:
                yield line, Block(words, level)
            else:
                row.append(words)


def _words(parser: MarkdownIt, inline: str, references: dict[str, Any]) -> str:
    if not _INLINE_MARKUP.search(inline):
        return inline
    inline = _BOLD_HEADING.sub(r"\1.\n", inline)
    pieces = []
    is_struck = False
    for token in parser.parseInline(inline, references)[0].children or []:
        if token.type in ("s_open", "s_close"):
            is_struck = token.type == "s_open"
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif token.type == "html_inline" and token.content.lower().startswith("<br"):
            pieces.append(" ")
        elif token.type == "code_inline" and not is_struck:
            pieces.append(token.content)
        elif token.type == "text" and not is_struck and token.content:
            pieces.append(_EXTENSION_MARK.sub("", token.content))
    return "".join(pieces)
