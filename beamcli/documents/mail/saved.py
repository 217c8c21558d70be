"""A mail or a thread that was saved or pasted as plain text. Every header in it opens a message."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from beamcli.documents.characters import normalize
from beamcli.documents.document import Origin
from beamcli.documents.mail.headers import DIVIDER, Header, header_at, time_of, unencoded
from beamcli.documents.mail.threads import Mail, content_of, mail_of, threads_of
from beamcli.documents.prose import Content, is_sentence
from beamcli.documents.text import read as read_prose

_QUOTES = re.compile(r"(?i)origin|ursprüng|oorspronk|forward|weitergeleitet|transféré|reenviado")
_MOST_LINES_ABOVE = 3


class _Message(NamedTuple):
    header: Header
    end: int
    is_quoted: bool  # under a line such as "Original Message"


def read(text: str) -> Content:
    """Text that turns out not to be mail, or to be all quotation, is read as prose."""
    lines = normalize(text).split("\n")
    messages = _messages(lines)
    mails = list(_mails(messages, lines))
    if not any(mail.writings for mail in mails):
        return read_prose(text)
    threads = threads_of(_oldest_first(mails, messages))
    numbers, words = zip(*_sources(threads, messages, lines), strict=True)
    return content_of(threads)._replace(origin=Origin("line", "\n".join(words), numbers))


def _messages(lines: list[str]) -> list[_Message]:
    """There are none where a header is only an exhibit in some other document."""
    messages = [_Message(Header(0, {}, 0), len(lines), False)]
    index = 0
    while index < len(lines):
        if header := header_at(lines, index):
            is_quoted = False
            while index > messages[-1].header.end and (
                not (above := lines[index - 1].strip()) or DIVIDER.fullmatch(above)
            ):
                is_quoted |= bool(_QUOTES.search(above) or (above and "sent" in header.fields))
                index -= 1
            messages[-1] = messages[-1]._replace(end=index)
            messages.append(_Message(header, len(lines), is_quoted))
        index = header.end if header else index + 1
    if len(messages) == 1:
        return []
    top = [line for line in lines[: messages[0].end] if line.strip()]
    is_label = len(top) <= _MOST_LINES_ABOVE and not any(map(is_sentence, top))
    if not is_label and not messages[1].is_quoted:
        return []
    # What stands above the first header is a label, or a reply that was copied without its own header.
    messages[0] = messages[0]._replace(header=messages[1].header._replace(end=0, fields={}))
    return messages if top else messages[1:]


def _mails(messages: list[_Message], lines: list[str]) -> Iterator[Mail]:
    """Once each, though every reply may repeat those before it."""
    seen = set()
    subject = next(filter(None, (each.header.fields.get("subject") for each in messages)), "")
    for place, (header, end, is_quoted) in enumerate(messages):
        subject = header.fields.get("subject", subject)
        sender = unencoded(header.fields.get("sender", ""))
        mail = mail_of(sender, unencoded(subject), "\n".join(lines[header.end : end]), place)
        key = tuple((name, *text.split()) for name, text in mail.writings)
        if key not in seen or not (is_quoted or "sent" in header.fields):
            yield mail
        seen.add(key)


def _oldest_first(mails: list[Mail], messages: list[_Message]) -> list[Mail]:
    # A chain's nesting outranks its dates, which each replier's program wrote in its own time zone.
    if all(messages[mail.place].is_quoted for mail in mails[1:]):
        return mails[::-1]
    fields = [messages[mail.place].header.fields for mail in mails]
    undated = math.inf if messages[1].is_quoted else 0
    dates = [time_of(each.get("date") or each.get("sent", "")) if each else undated for each in fields]
    times = {mail.place: time for mail, time in zip(mails, dates, strict=True) if time is not None}
    if len(times) == len(mails):
        return sorted(mails, key=lambda mail: times[mail.place])
    is_reply = [
        each["subject"] != mail.subject for each, mail in zip(fields, mails, strict=True) if "subject" in each
    ]
    turns = {(above, below) for above, below in pairwise(is_reply) if above != below}
    is_newest_first = turns == {(True, False)} if turns else "sent" in fields[-1]
    return mails[::-1] if is_newest_first else mails


def _sources(
    threads: list[list[Mail]], messages: list[_Message], lines: list[str]
) -> Iterator[tuple[int, str]]:
    """Each line that was kept, in its new order, with its number in the file."""
    bare = [line.lstrip("> \t").strip() for line in lines]
    for thread in threads:
        yield messages[thread[0].place].header.subject_line + 1, thread[0].subject
        for mail in thread:
            for name, text in mail.writings:
                at = messages[mail.place].header.end
                for line in filter(str.strip, text.split("\n")):
                    words = line.lstrip("> \t").strip()
                    at = next((index + 1 for index in range(at, len(bare)) if bare[index] == words), at)
                    yield at, name + line
                    name = ""
