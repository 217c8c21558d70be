"""Sets mails out as threads: each under its subject, with senders as speakers."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from beamcli.documents.headings import with_headings
from beamcli.documents.mail.replies import sender_name, writings
from beamcli.documents.prose import Block, Content
from beamcli.documents.text import paragraphs
from beamcli.documents.titles import without_reply_prefixes

_FORWARD = re.compile(r"(?:\[[^\]]*\] *)?(?:fwd?|wg|tr|rv|enc) ?:", re.IGNORECASE)
_LIST_TAG = re.compile(r"^\[[^\]]*\] *(?=(?:re|aw|fwd?) ?:)", re.IGNORECASE)
_FEWEST_SECTIONS = 2


class Mail(NamedTuple):
    subject: str  # without Re: or Fwd:
    writings: list[tuple[str, str]]  # each writer's name and words
    place: int = 0  # among the mails of its file


def mail_of(sender: str, subject: str, body: str, place: int = 0) -> Mail:
    written = writings(sender_name(sender), body, is_forward=bool(_FORWARD.match(subject)))
    own = [(name, text) for name, text in written if any(map(str.isalnum, text))]
    return Mail(without_reply_prefixes(_LIST_TAG.sub("", subject)), own, place)


def threads_of(mails: Iterable[Mail]) -> list[list[Mail]]:
    threads: dict[str, list[Mail]] = {}
    for mail in mails:
        threads.setdefault(mail.subject.casefold(), []).append(mail)
    return list(threads.values())


def content_of(threads: list[list[Mail]]) -> Content:
    blocks = []
    # A heading ends a turn, so among several writers it would hide whose words follow.
    is_alone = sum(len(mail.writings) for thread in threads for mail in thread) == 1
    for thread in threads:
        blocks.append(Block(thread[0].subject, 1))
        blocks += [block for mail in thread for block in _blocks(mail, is_alone=is_alone)]
    return Content(blocks, title=blocks[0].text if len(threads) == 1 else "")


def _blocks(mail: Mail, *, is_alone: bool) -> Iterator[Block]:
    for name, text in mail.writings:
        own = [
            Block(each.text, is_item=each.is_item)
            for each in paragraphs(text)
            if any(map(str.isalnum, each.text))
        ]
        first = own[0].text.lstrip("•*- ") if own[0].is_item else own[0].text
        yield Block(f"{name}: {first}" if name else first, speaker=name, ends_turn=True)
        yield from (_in_sections(own) if is_alone else own)[1:]


def _in_sections(blocks: list[Block]) -> list[Block]:
    """A memo or a long mail has headings, under its subject. One short line alone is likelier a remark."""
    headed = with_headings(blocks)
    if sum(block.level > 0 for block in headed[1:]) < _FEWEST_SECTIONS:
        return blocks
    return [block._replace(level=block.level and block.level + 1) for block in headed]
