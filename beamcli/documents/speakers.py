"""Tells the labels that name who is speaking from those that only caption a line."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from beamcli.documents.document import count_letters
from beamcli.documents.prose import Block, is_closed

_CAPITAL = r"[^\W\d_a-zß-ÿ]"
_WORD = rf"{_CAPITAL}[\w.'’-]{{0,30}}"
_PARTICLE = r"(?:de|del|della|der|den|di|da|dos|du|la|le|van|von|al|el|bin|ter|of|the|and|for)"
NAME = rf"{_WORD}(?:,? (?:{_PARTICLE} ){{0,2}}(?:{_WORD}|\d{{1,3}}\b)){{0,4}}"
_LABEL = re.compile(rf"({NAME})(?: \([^()]{{1,200}}\))? ?:(?: |$)")
_OWN_LINE = re.compile(rf"({NAME}?)(?: (?:--?|–|—) ([^:]{{1,100}}?))?( Speaking\.)?:?")
_CAPTIONS = frozenset(
    """
    note notes nb ps tip hint warning warn caution important attention example examples question answer step
    info debug trace error fatal critical notice todo fix feat update edit source sources photo image video
    figure fig table caption credit subject from to cc bcc date sent re time title name address phone tel fax
    email status summary description result results problem solution pros cons action decision owner author
    item agenda attendees present location input output usage returns parameters chapter section part day
    week page option total price cause reason impact goal myth fact claim verdict ingredients method
    """.split()  # noqa: SIM905
)
SPEECH = re.compile(
    r"\?|\b(?:I|[Ww]e|[Mm]y|me|[Oo]ur|[Yy]ou|[Yy]es|[Yy]eah|[Oo]kay|[Tt]hanks?|[Ll]et['’]s|[Aa]greed"
    r"|[Jj]e|[Nn]ous|[Vv]ous|[Ii]ch|[Ww]ir|[Yy]o)\b"
)
_SAMPLE = 300
_LONGEST_SPEAKER_LINE = 160


def label_of(line: str) -> str:
    """The name before the colon with which a line opens, if it could be a speaker's."""
    label = _LABEL.match(line) if ":" in line[:_SAMPLE] else None
    return label[1] if label and not is_caption(label[1]) else ""


def is_caption(name: str) -> bool:
    return name.partition(" ")[0].lower().rstrip(".") in _CAPTIONS


def speakers_in(lines: Iterable[str]) -> frozenset[str]:
    """The names that label lines, if those lines are a conversation."""
    names: list[str] = []
    spoken = sentences = total = 0
    for line in filter(None, lines):
        total += 1
        if name := label_of(line):
            names.append(name)
            spoken += bool(SPEECH.search(line, len(name), _SAMPLE))
            sentences += is_closed(line) and not line.endswith(":")
    if len(set(names)) < 2:
        return frozenset()
    is_dense = 2 * len(names) > total
    if take_turns(names):
        is_talk = 4 * spoken >= len(names) or (is_dense and sentences > 0.8 * len(names))
    else:
        is_talk = is_dense and 2 * spoken >= len(names)
    return frozenset(names if is_talk else ())


def with_speakers(blocks: list[Block]) -> list[Block]:
    """Mark the blocks that open a turn, and put a speaker who has a block alone before their words."""
    texts = [block.text for block in blocks]
    names = label_speaker_lines(texts) or speakers_in(block.text for block in blocks if not block.level)
    if not names:
        return blocks
    joined: list[Block] = []
    for block, text in zip(blocks, texts, strict=True):
        if joined and joined[-1].speaker and joined[-1].text.endswith(":") and label_of(text) not in names:
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text} {text}")
        elif (name := label_of(text)) in names:
            joined.append(Block(text, speaker=name, left_out=count_letters(block.text) - count_letters(text)))
        else:
            joined.append(block)
    return joined


def label_speaker_lines(lines: list[str]) -> frozenset[str]:
    """Rewrite in place, as "Name (role):", each speaker who has a line of their own above their words."""
    found: list[tuple[int, re.Match[str], bool]] = []
    above: tuple[int, re.Match[str]] | None = None
    for index, line in enumerate(lines):
        if not (line := line.strip()):
            continue
        own = _OWN_LINE.fullmatch(line) if len(line) < _LONGEST_SPEAKER_LINE else None
        if own and (is_caption(own[1]) or (line.endswith(".") and not own[3])):
            own = None
        if above and not own:
            found.append((*above, bool(SPEECH.search(line, 0, _SAMPLE))))
        above = (index, own) if own else None
    counts = Counter(own[1] for _, own, _ in found)
    regulars = [(own[1], is_speech) for _, own, is_speech in found if counts[own[1]] > 1]
    is_talk = any(own[3] for _, own, _ in found) or (
        len({name for name, _ in regulars}) > 1
        and take_turns([own[1] for _, own, _ in found])
        and sum(is_speech for _, is_speech in regulars) > 0.6 * len(regulars)
    )
    names = set()
    for index, own, is_speech in found if is_talk else ():
        if own[3] or counts[own[1]] > 1 or (is_speech and " " in own[1]):
            role = f" ({own[2].replace('(', '').replace(')', '')})" if own[2] else ""
            lines[index] = f"{own[1]}{role}:"
            names.add(own[1])
    return frozenset(names)


def take_turns(names: list[str]) -> bool:
    """Whether those who speak again after someone else hold much of the floor."""
    turns = Counter(name for name, _ in groupby(names))
    return 2 * sum(count for count in turns.values() if count > 1) >= turns.total() > 0
