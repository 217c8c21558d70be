"""The words of one Markdown paragraph, on the lines where they were."""

import html
import re
from typing import Any

from lxml.html.defs import tags as html_tags
from markdown_it import MarkdownIt
from markdown_it.token import Token

from beamcli.documents.web.markup import parse_html

_PARSER = MarkdownIt("commonmark").enable("strikethrough")
_MARKUP = re.compile(r"[\\`*_~\[<&{%=]")
# Footnote references, ticked boxes, alert labels, heading anchors, and Obsidian's comments, embeds and
# highlights, all of which CommonMark leaves as text.
_EXTENSION_MARK = re.compile(
    r"\[\^[^\]\s]{1,40}\]|^\[[xX]\] |^\[![A-Za-z]+\]|\{#[\w-]{1,80}\}$|(?<!\d)%%[^%]{1,500}%%"
    r"|!\[\[[^\[\]]{1,200}\]\]|(?<![\w=])==(?=\w)|(?<=[\w.])==(?![\w=])"
)
_WIKI_LINK = re.compile(r"(?<!\w)\[\[(?:[^\[\]|]{1,200}\|)?#?([^\[\]\s][^\[\]]{0,200})\]\]")
# The parser slows down on a paragraph of megabytes, so it gets one stretch at a time.
_STRETCH = re.compile(r".{1,20000}[^\n]{0,2000}\S{0,200}", re.DOTALL)
_BOLD_HEADING = re.compile(r"^(\*\*[^*\n]{0,60}\w\*\*) *\n(?=[A-Z])")
# CommonMark would take 2*3*4 for emphasis, and give 234.
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
_STAND_IN = "\ufdd4"
_BARE_TAG = re.compile(r"<([\w-]+)( [^=/]*)?>")


def inline_text(source: str, references: dict[str, Any]) -> str:
    if not _MARKUP.search(source):
        return source
    source = _TIMES.sub(_STAND_IN, _BOLD_HEADING.sub(r"\1.\n", source))
    return "".join(_words(part, references) for part in _STRETCH.findall(source)).replace(_STAND_IN, "*")


def _words(source: str, references: dict[str, Any]) -> str:
    pieces: list[tuple[bool, str]] = []
    struck = 0
    for token in _PARSER.parseInline(source, references)[0].children or []:
        if token.type in ("s_open", "s_close"):
            struck += token.nesting
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append((False, "\n"))
        elif token.type == "text" and not struck:
            pieces.append((False, _WIKI_LINK.sub(r"\1", _EXTENSION_MARK.sub("", token.content))))
        elif token.type in ("code_inline", "html_inline") and not struck:
            pieces.append((_is_tag(token, source), token.content))
    if not any(is_tag for is_tag, _ in pieces):
        return "".join(text for _, text in pieces)
    page = "".join(_as_html(is_tag, text) for is_tag, text in pieces)
    return " ".join(block.text for block in parse_html(page).blocks) + " " * source[-1].isspace()


def _as_html(is_tag: bool, text: str) -> str:
    if is_tag:
        return " " if text.lower().startswith("<br") else text
    return html.escape(text).replace("\n", "<br>")


def _is_tag(token: Token, source: str) -> bool:
    """A placeholder such as <name>, or "x<y and a>b", is the writer's words."""
    bare = _BARE_TAG.fullmatch(token.content)
    is_element = not bare or (bare[1].lower() in html_tags and not bare[2]) or f"</{bare[1]}>" in source
    return token.type == "html_inline" and is_element
