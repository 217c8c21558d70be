"""A mail or a mailbox: each thread under its subject, in the order written, with senders as speakers."""

import email
import re
from collections.abc import Iterator
from email.message import Message

from beamcli.documents.characters import decode
from beamcli.documents.limits import check_line_count
from beamcli.documents.mail.bodies import read_body
from beamcli.documents.mail.headers import time_of, unencoded
from beamcli.documents.mail.threads import Mail, content_of, mail_of, threads_of
from beamcli.documents.prose import Content, single_spaced
from beamcli.errors import InputError

_SEPARATOR = re.compile(rb"^From \S+ [^\n]{0,80}\d:\d\d[^\n]*\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_SEPARATOR = re.compile(rb"^>(>*From )", re.MULTILINE)
_LONGEST_HEADER = 2000
_MOST_NAMES = 5


def read(data: bytes, encoding: str | None = None) -> Content:
    # An editor has saved it, so what its parts declare no longer holds.
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):
        data, encoding = decode(data).lstrip("\ufeff").encode(), None
    data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n").lstrip()
    check_line_count(data.count(b"\n"))
    attachments: list[str] = []
    mails = [mail for _, mail in sorted(_mails(data, encoding, attachments), key=lambda dated: dated[0])]
    if not any(mail.writings for mail in mails):
        fix = (
            "save its attachments and name those"
            if attachments
            else "pass --format text to read its quotations"
        )
        raise InputError(f"is mail with no words of its own; {fix}")
    names = ", ".join(attachments[:_MOST_NAMES]) + " and others" * (len(attachments) > _MOST_NAMES)
    warnings = (f"attachments were not read: {names}",) if attachments else ()
    return content_of(threads_of(mails))._replace(warnings=warnings)


def _mails(data: bytes, encoding: str | None, attachments: list[str]) -> Iterator[tuple[float, Mail]]:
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
            time = time_of(str(message.get("Date", ""))) or time
            yield time, mail_of(_header(message, "From"), _header(message, "Subject"), body.text)


def _header(message: Message, name: str) -> str:
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    return unencoded(single_spaced(decode(raw[:_LONGEST_HEADER].encode("ascii", "surrogateescape") + b" ")))
