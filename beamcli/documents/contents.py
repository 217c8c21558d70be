"""Knows a table of contents in any language by what it is: a list of the headings to come."""

import re
from itertools import groupby

from beamcli.documents.document import count_letters
from beamcli.documents.prose import CELL_SEPARATOR, Block

_PAGE_NUMBER = re.compile(r"[\s.…](?:\d{1,4}|[ivx]{1,5})$")
_PAGE_COLUMN = r"(?i)\b(?:p[aá]g|seite|sid[ae]|str|blz)\w*\W*$"
_WORD = re.compile(r"[^\W_]+")
_LONGEST_ENTRY = 200
_FEWEST_ENTRIES = 3
_MOST_TITLE_WORDS = 4


def without_contents(blocks: list[Block]) -> list[Block]:
    last_place = {_words(block.text): index for index, block in enumerate(blocks) if block.level}
    last_place.pop("", None)
    if len(last_place) < 2:
        return blocks

    def gives_page(index: int) -> bool:
        text, count = _PAGE_NUMBER.subn("", blocks[index].text)
        return count > 0 and last_place.get(_words(text), 0) > index

    def is_entry(index: int) -> bool:
        names_heading = not blocks[index].level and last_place.get(_words(blocks[index].text), 0) > index
        return names_heading or gives_page(index)

    def may_be_entry(index: int) -> bool:
        text = blocks[index].text
        return len(text) < _LONGEST_ENTRY and (bool(_PAGE_NUMBER.search(text)) or is_entry(index))

    kept = blocks.copy()
    for is_candidate, group in groupby(range(len(blocks)), may_be_entry):
        entries = list(filter(is_entry, group)) if is_candidate else []
        if len({blocks[index].text for index in entries}) < _FEWEST_ENTRIES - all(map(gives_page, entries)):
            continue
        start, end = entries[0], entries[-1] + 1
        above = blocks[start - 1].text if start else ""
        is_title = above.count(" ") < _MOST_TITLE_WORDS and not above.endswith(".")
        # A list that finishes a sentence says something, even if each item has a section to come.
        is_list = above.endswith(":") and not (is_title and (gives_page(start) or "content" in above.lower()))
        if 2 * len(entries) > end - start and not is_list and not _are_figures(blocks[start:end], above):
            start -= is_title and start > 1
            kept[start:end] = [
                Block("", left_out=block.left_out + count_letters(block.text)) for block in blocks[start:end]
            ]
    return kept


def _are_figures(rows: list[Block], above: str) -> bool:
    """A table may give a number for each section too. Pages only go up, and their column says so."""
    found = (_PAGE_NUMBER.search(row.text) for row in rows)
    numbers = [int(number[0][1:]) for number in found if number and number[0][1:].isdigit()]
    has_other_column = CELL_SEPARATOR in above and not re.search(_PAGE_COLUMN, above)
    has_values = all(row.text.rstrip("0123456789 ").endswith((":", "=")) for row in rows)
    return bool(numbers) and (numbers != sorted(numbers) or has_other_column or has_values)


def _words(text: str) -> str:
    """Less a section's number, which a word processor adds to a heading but writes out in an entry."""
    return " ".join(_WORD.findall(text[:_LONGEST_ENTRY].lstrip("0123456789. ").lower()))
