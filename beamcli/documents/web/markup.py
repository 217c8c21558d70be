"""The blocks of prose in a piece of HTML, gathered as it is parsed so that no tree is held."""

import re
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from lxml import etree

from beamcli.documents.notation import ORDINAL, formula, spelled_out
from beamcli.documents.prose import Block, is_sentence
from beamcli.documents.text import preformatted_prose
from beamcli.documents.web.elements import BLOCKS, Setting, setting_in
from beamcli.documents.web.styles import Stylesheet
from beamcli.documents.writer import Writer
from beamcli.errors import InputError

_LONGEST_LINK_LIST_ENTRY = 200
_DEEPEST_NESTING = 10_000
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|(?=<!\[CDATA\[))", re.DOTALL)
_BRACKETED_MARK = re.compile(r"\[\w{1,3}\]|[↩#¶]\ufe0e?")


class Region(NamedTuple):
    """An element's blocks, and its class and id."""

    start: int
    end: int
    names: str


class Page(NamedTuple):
    """Some blocks are empty."""

    blocks: list[Block]
    links: set[int]  # the blocks that are mostly a link's text
    quoted: set[int]  # the blocks that a mail quotes from another
    asides: dict[int, bool]  # the blocks in an <aside>, and whether that is in an <article>
    regions: list[Region]  # inner ones first
    title: str


def parse_html(html: str, sheet: Stylesheet | None = None) -> Page:
    # XHTML has these, and the parser would take them for comments.
    html = _CDATA.sub(lambda section: escape(section[1], quote=False), html)
    collector = _Collector(sheet or Stylesheet())
    parser = etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True)
    # As bytes, because lxml refuses a string that declares an encoding.
    parser.feed(html.encode("utf-8", "replace") or b" ")
    page: Page = parser.close()
    return page


class _Collector:
    """An lxml parser target."""

    def __init__(self, sheet: Stylesheet) -> None:
        self._writer = Writer()
        self._page = Page(self._writer.blocks, set(), set(), {}, [], "")
        self._sheet = sheet
        self._settings = [Setting()]
        self._open_regions: list[tuple[int, str]] = []
        self._formula: list[list[str]] = []  # the parts so far of each open MathML element
        self._raw_text: list[str] | None = None  # of a style or title element
        self._length = self._linked_length = self._locally_linked_length = 0
        self._rows: list[
            list[int]
        ] = []  # each open one's length, and how much of it links within the document
        self._link_has_text = False
        self._term_end = -1  # how many blocks there were at the end of the latest <dt>

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self._settings[-1]
        setting = setting_in(outer, tag, attributes, self._sheet)
        self._settings.append(setting)
        if len(self._settings) > _DEEPEST_NESTING:
            raise InputError(f"nests its tags more than {_DEEPEST_NESTING:,} deep; save it as text")
        if setting.is_left_out:
            self._raw_text = [] if tag == "style" or (tag == "title" and not outer.is_left_out) else None
        elif self._formula or tag == "math":
            self._formula.append([])
        elif tag in BLOCKS:
            self._end_block(outer)
            names = f"{attributes.get('class', '')} {attributes.get('id', '')}" if attributes else ""
            self._open_regions.append((len(self._writer.blocks), names))
            if tag == "tr":
                self._writer.start_row()
                self._rows.append([0, 0])
        elif tag == "br":
            self._writer.write("\n")
        elif tag == "a":
            self._link_has_text = False
        elif tag == "q":
            self._writer.write("“")
        elif tag == "sup" and outer.shift > 0:
            self._writer.write("^", outer.shift)
        elif tag == "img" and len(alt := attributes.get("alt", "")) == 1 and not self._length:
            self.data(alt)  # a drop capital

    def end(self, tag: str) -> None:
        setting = self._settings.pop()
        if setting.is_left_out:
            if self._raw_text and tag == "style":
                self._sheet.add("".join(self._raw_text))
            elif self._raw_text and not self._page.title:
                self._page = self._page._replace(title=" ".join("".join(self._raw_text).split()))
            self._raw_text = None
        elif self._formula:
            self.data(formula(tag, self._formula.pop()))
        elif tag in BLOCKS:
            self._end_block(setting)
            if tag == "tr":
                self._end_row()
            start, names = self._open_regions.pop()
            if tag == "dd" and start == self._term_end:
                self._writer.join_term(start - 1)
            self._term_end = len(self._writer.blocks) if tag == "dt" else self._term_end
            if len(self._writer.blocks) > start + (not names):
                self._page.regions.append(Region(start, len(self._writer.blocks), names))
        elif tag == "q":
            self._writer.write("”")

    def data(self, text: str) -> None:
        setting = self._settings[-1]
        if setting.is_left_out:
            if self._raw_text is not None:
                self._raw_text.append(text)
            return
        words = text.strip()
        if self._formula:
            self._formula[-1] += [text] if words else []
            return
        if words and setting.link is not None:
            if setting.links_within_document:
                if not self._link_has_text and _is_note_mark(words, setting):
                    return
                self._locally_linked_length += len(words)
            self._linked_length += len(words)
            self._link_has_text = True
        self._length += len(words)
        text = text if setting.is_preformatted else text.replace("\n", " ")
        self._writer.write(text, setting.shift, setting.font)

    def close(self) -> Page:
        self._end_block(self._settings[-1])
        return self._page

    def _end_block(self, setting: Setting) -> None:
        writer, start = self._writer, len(self._writer.blocks)
        if self._length and setting.is_preformatted:
            for block in preformatted_prose(spelled_out("".join(writer.pieces))):
                writer.add(block)
        elif self._length and (setting.level or self._rows or not self._is_contents_entry()):
            writer.end_block(setting.level, is_item=setting.is_item)
        if 2 * self._linked_length > self._length:
            self._page.links.update(range(start, len(writer.blocks)))
        if setting.is_quoted:
            self._page.quoted.update(range(start, len(writer.blocks)))
        if setting.is_aside:
            self._page.asides.update(dict.fromkeys(range(start, len(writer.blocks)), setting.in_article))
        if self._rows:
            self._rows[-1][0] += self._length
            self._rows[-1][1] += self._locally_linked_length
        writer.pieces.clear()
        self._length = self._linked_length = self._locally_linked_length = 0

    def _end_row(self) -> None:
        start = self._open_regions[-1][0]
        self._writer.end_row()
        if _is_mostly_link(*self._rows.pop()):
            self._writer.blocks[start:] = [Block("")] * (len(self._writer.blocks) - start)

    def _is_contents_entry(self) -> bool:
        if not _is_mostly_link(self._length, self._locally_linked_length):
            return False
        return not is_sentence("".join(self._writer.pieces).rstrip())


def _is_mostly_link(length: int, linked_length: int) -> bool:
    return length < min(2 * linked_length, _LONGEST_LINK_LIST_ENTRY)


def _is_note_mark(words: str, setting: Setting) -> bool:
    return bool((setting.shift > 0 and not ORDINAL.fullmatch(words)) or _BRACKETED_MARK.fullmatch(words))
