"""A mail or a mailbox: each thread under its subject, in the order written, with senders as speakers."""

import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from email.errors import MessageError
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from beamcli.documents.characters import decode, normalize
from beamcli.documents.headings import without_reply_prefixes
from beamcli.documents.limits import check_line_count
from beamcli.documents.mail.bodies import Body, read_body
from beamcli.documents.mail.replies import sender_name, writings
from beamcli.documents.prose import Block, Content, single_spaced
from beamcli.documents.text import paragraphs
from beamcli.errors import InputError

_SEPARATOR = re.compile(rb"^From \S+ [^\n]{0,80}\d:\d\d[^\n]*\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_SEPARATOR = re.compile(rb"^>(>*From )", re.MULTILINE)
_FORWARD = re.compile(r"(?:\[[^\]]*\] *)?(?:fwd?|wg|tr|rv|enc) ?:", re.IGNORECASE)
_LIST_TAG = re.compile(r"^\[[^\]]*\] *(?=(?:re|aw|fwd?) ?:)", re.IGNORECASE)
_LONGEST_HEADER = 2000
_MOST_NAMES = 5


class _Mail(NamedTuple):
    time: float
    subject: str
    blocks: list[Block]


def read(data: bytes, encoding: str | None = None) -> Content:
    # An editor has saved it, so what its parts declare no longer holds.
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):
        data, encoding = decode(data).lstrip("\ufeff").encode(), None
    data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n").lstrip()
    check_line_count(data.count(b"\n"))
    threads: dict[str, list[_Mail]] = {}
    attachments: list[str] = []
    for mail in sorted(_mails(data, encoding, attachments), key=lambda mail: mail.time):
        threads.setdefault(mail.subject.casefold(), []).append(mail)
    blocks = []
    for thread in threads.values():
        blocks.append(Block(thread[0].subject, 1))
        blocks += [block for mail in thread for block in mail.blocks]
    if not any(block.speaker or block.ends_turn for block in blocks):
        fix = (
            "save its attachments and name those"
            if attachments
            else "pass --format text to read its quotations"
        )
        raise InputError(f"is mail with no words of its own; {fix}")
    names = ", ".join(attachments[:_MOST_NAMES]) + " and others" * (len(attachments) > _MOST_NAMES)
    warnings = (f"attachments were not read: {names}",) if attachments else ()
    return Content(blocks, title=blocks[0].text if len(threads) == 1 else "", warnings=warnings)


def _mails(data: bytes, encoding: str | None, attachments: list[str]) -> Iterator[_Mail]:
    seen: set[str] = set()
    time = 0.0
    sources = _SEPARATOR.split(data) if data.startswith(b"From ") else [data]
    for source in filter(None, sources):
        pending = [
            email.message_from_bytes(_ESCAPED_SEPARATOR.sub(rb"\1", source) if len(sources) > 1 else source)
        ]
        if "From" not in pending[0] and "Subject" not in pending[0]:
            raise InputError(
                "is not mail, as it has no sender or subject; if it is plain text, pass --format text"
            )
        while pending:
            message = pending.pop()
            id = str(message.get("Message-ID", "")).strip()
            if id and id in seen:
                continue
            seen.add(id)
            body = read_body(message, encoding)
            pending += body.messages
            attachments += body.attachments
            # One with no date stays after the one before it.
            time = _time(message) or time
            subject = _header(message, "Subject")
            blocks = _blocks(sender_name(_header(message, "From")), body, bool(_FORWARD.match(subject)))
            yield _Mail(time, without_reply_prefixes(_LIST_TAG.sub("", subject)), blocks)


def _blocks(sender: str, body: Body, is_forward: bool) -> list[Block]:
    blocks = []
    for name, text in writings(sender, body.text, is_forward=is_forward):
        own = [
            Block(block.text, is_item=block.is_item)
            for block in paragraphs(text)
            if any(map(str.isalnum, block.text))
        ]
        if own:
            first = own[0].text.lstrip("•*- ") if own[0].is_item else own[0].text
            blocks += [Block(f"{name}: {first}" if name else first, speaker=name, ends_turn=True), *own[1:]]
    return blocks


def _header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    text = single_spaced(decode(raw[:_LONGEST_HEADER].encode("ascii", "surrogateescape") + b" "))
    if "=?" in text:
        with suppress(MessageError, ValueError):
            text = str(email.policy.default.header_factory("Subject", text.replace('"=?', '" =?')))
    return single_spaced(normalize(text))


def _time(message: Message) -> float | None:
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(str(message.get("Date", "")))
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return None
