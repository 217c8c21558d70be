"""The text of a MIME message, as lines in which "> " opens whatever is quoted."""

import email
import email.errors
import re
from email.header import decode_header, make_header
from email.message import Message
from typing import NamedTuple

from beamcli.documents.characters import decode, normalize
from beamcli.documents.encoding import encoding_of
from beamcli.documents.prose import Block, single_spaced
from beamcli.errors import InputError

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_DATA = ("calendar", "vcard", "x-vcard", "csv", "xml", "rtf", "rfc822-headers", "x-amp-html", "watch-html")
_FLOWED_BREAK = re.compile(r"^([^>\n][^\n]*(?<!^--)) \n(?=[^>\n])", re.MULTILINE)


class Body(NamedTuple):
    text: str
    attachments: list[str]
    messages: list[Message]  # forwarded as attachments


def read_body(message: Message, encoding: str | None) -> Body:
    texts, attachments, messages = [], [], []
    pending = [message]
    while pending:
        part = pending.pop()
        kind = part.get_content_type()
        inner = (
            [each for each in part.get_payload() if isinstance(each, Message)] if part.is_multipart() else []
        )
        if kind in _ENCRYPTED:
            raise InputError("holds encrypted or sealed mail; open it in a mail program and save it as text")
        if kind == "message/rfc822":
            messages += inner
        elif kind == "multipart/alternative" and inner:
            # The richest form shows what was struck out, and the plain one may be only a pointer to it.
            pending.append(max(inner, key=_richness))
        elif inner:
            pending += reversed(inner)
        elif _is_text(part):
            texts.append(_text(part, encoding))
        elif part.get_content_disposition() == "attachment" or not kind.startswith("image/"):
            attachments += [] if kind.endswith("signature") else [_name(part)]
    return Body("\n\n".join(texts), attachments, messages)


def web_archive_blocks(data: bytes) -> list[Block]:
    """The page in an MHTML file."""
    from beamcli.documents.web.markup import parse_html

    pages = (part for part in email.message_from_bytes(data).walk() if part.get_content_type() == "text/html")
    return [block for page in pages for block in parse_html(_decoded(page, None)).blocks]


def _richness(part: Message) -> int:
    return 2 if part.is_multipart() or part.get_content_type() == "text/html" else int(_is_text(part))


def _is_text(part: Message) -> bool:
    # A multipart whose boundary never turns up is left as one text.
    is_text = part.get_content_maintype() in ("text", "multipart") and part.get_content_subtype() not in _DATA
    return is_text and part.get_content_disposition() != "attachment"


def _name(part: Message) -> str:
    try:
        name = str(make_header(decode_header(part.get_filename() or part.get_content_type())))
    except (LookupError, ValueError, email.errors.MessageError):
        name = part.get_content_type()
    return single_spaced(normalize(name))


def _decoded(part: Message, encoding: str | None) -> str:
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return ""
    return decode(data, encoding or encoding_of(data, part.get_content_charset()).name)


def _text(part: Message, encoding: str | None) -> str:
    text = normalize(_decoded(part, encoding))
    if part.get_content_type() == "text/html":
        return normalize(_from_html(text))
    if str(part.get_param("format")).lower() == "flowed":
        return _FLOWED_BREAK.sub(r"\1" if str(part.get_param("delsp")).lower() == "yes" else r"\1 ", text)
    return text


def _from_html(html: str) -> str:
    from beamcli.documents.web.markup import parse_html

    page = parse_html(html)
    return "\n\n".join(
        "\n".join(
            "> " * (index in page.quoted) + single_spaced(line)
            for line in ("- " * block.is_item + block.text).split("\n")
        )
        for index, block in enumerate(page.blocks)
        if block.text
    )
