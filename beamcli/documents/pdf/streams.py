"""Refuses a PDF that would unpack past the limit, before PDFium runs out of memory on it."""

import re
import zlib
from collections.abc import Iterator

from beamcli.documents.limits import MAX_TEXT_BYTES, MEGABYTE, check_text_size
from beamcli.errors import InputError

_STREAM = re.compile(rb">>\s{0,8}stream\r?\n")
_NOT_PAGE_CONTENT = re.compile(rb"/(?:Image|EmbeddedFile|Length1|Type1C|CIDFontType0C|OpenType)\b")
_STRING = re.compile(rb"\([^()]*\)")
_LONGEST_DICTIONARY = 2000
# PDFium takes a few hundred bytes for each character of the page in hand.
_MAX_PAGE_TEXT_BYTES = 2 * MEGABYTE


def check_unpacked_size(data: bytes) -> None:
    total = 0
    for content in _streams(data):
        check_text_size(len(content), " once unpacked")
        if b"BT" in content:
            rest, strings = _STRING.subn(b"", content)
            shown = len(content) - len(rest) - 2 * strings
            if shown > _MAX_PAGE_TEXT_BYTES and b"Tf" in content and content[:1000].isascii():
                raise InputError(
                    f"has over {_MAX_PAGE_TEXT_BYTES // MEGABYTE} MB of text on one page; save it as text"
                )
            total += shown
            check_text_size(total, " once unpacked")


def _streams(data: bytes) -> Iterator[bytes]:
    position = 0
    while found := _STREAM.search(data, position):
        dictionary = data[max(position, found.start() - _LONGEST_DICTIONARY) : found.start()]
        dictionary = dictionary.rpartition(b" obj")[2]
        end = data.find(b"endstream", found.end())
        position = end if end >= 0 else len(data)
        if _NOT_PAGE_CONTENT.search(dictionary):
            continue
        content = data[found.end() : position]
        try:
            for _ in range(dictionary.count(b"/FlateDecode")):
                if len(content) <= MAX_TEXT_BYTES:
                    content = zlib.decompressobj().decompress(content, MAX_TEXT_BYTES + 1)
        except zlib.error:
            # Encrypted or damaged: PDFium will say which.
            continue
        yield content
