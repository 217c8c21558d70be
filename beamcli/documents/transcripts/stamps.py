"""The lines that give a transcript's times, and what tells a transcript from an agenda or a log."""

import re
from itertools import pairwise
from typing import NamedTuple

from beamcli.documents.prose import is_closed
from beamcli.documents.speakers import NAME, SPEECH, is_caption, speakers_in, take_turns

_ANY_TIME = r"(-?\d{1,9}(?:[:.,] ?\d{1,9}){1,3})s?"
_CLOCK = r"(\d{1,3}(?::\d\d){1,2}(?:[.,]\d{1,3})?)"
# These are compiled on first use, which most plain text never comes to.
_SPANS = (
    rf"[\[(]?{_ANY_TIME}\s*(?:[-–—]+ ?>|→)\s*{_ANY_TIME}[\])]?"
    r"(?:\s+(?:align|line|position|size|region|vertical|[XY][12]):\S+)*",
    rf"[\[(]{_CLOCK} ?[-–] ?{_CLOCK}[\])]",
    r"(\d:\d\d:\d\d\.\d{3}),(\d:\d\d:\d\d\.\d{3})$",
)
_TIME_FIRST = (
    rf"[\[(]?{_CLOCK}[\])]?(?:$|:?\s+(?:[-–] )?(?:From (.{{1,60}}?)(?: [Tt]o [^:]{{1,60}})? ?:\s*)?)"
)
# YouTube's panel runs a time, the same time in words, and the speech together.
_TIME_SAID_TWICE = r"(\d+(?::\d\d){1,2})(?:\d+ (?:hours?|minutes?|seconds?)(?:, )?)+()"
_NAME_FIRST = (
    rf"([^\W\d][^:()]{{0,60}}?)(?: \([^()]*\))? {{2,9}}{_CLOCK}$",
    rf"\[([^\[\]]{{1,60}})\] {_CLOCK}$",
    rf"({NAME})(?: \([^()\d]{{1,40}}\))?:?\s+(?:[|–-] )?"
    rf"(?:[\[(](?=[\d:.,]+[\])])|(?=[\d:.,]+(?: [AP]M)?$)){_CLOCK}(?: [AP]M)?[\])]?:?",
)
_HAS_TIME = re.compile(r"\d(?::\d|\.\d+s? ?-)")
_LOG_LEVEL = r"\W*(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b"
_SAMPLE = 40_000
_TIME_IS_WITHIN = 100
_FROM_THE_START_SECONDS = 60


class Timestamp(NamedTuple):
    start: float
    end: float | None
    speaker: str
    rest: str


def has_arrow(line: str) -> bool:
    return ">" in line and bool(re.match(_SPANS[0], line.strip()))


def stamp_in(line: str, *, spans_only: bool = False) -> Timestamp | None:
    if not _HAS_TIME.search(line, 0, _TIME_IS_WITHIN):
        return None
    for pattern in _SPANS:
        if found := re.match(pattern, line):
            return Timestamp(_seconds(found[1]), _seconds(found[2]), "", line[found.end() :].lstrip(": \t"))
    if spans_only:
        return None
    if found := re.match(_TIME_FIRST, line) or re.match(_TIME_SAID_TWICE, line):
        return Timestamp(_seconds(found[1]), None, (found[2] or "").strip(), line[found.end() :])
    for pattern in _NAME_FIRST:
        if (found := re.match(pattern, line)) and not is_caption(found[1]):
            return Timestamp(_seconds(found[2]), None, found[1], line[found.end() :].strip())
    return None


def is_transcript(text: str) -> bool:
    sample = text[:_SAMPLE]
    if not _HAS_TIME.search(sample):
        return False
    lines = [line for line in map(str.strip, sample.split("\n")) if line]
    found = [stamp_in(line) for line in lines]
    stamps = [stamp for stamp in found if stamp]
    if not stamps or sum(early.start > late.start for early, late in pairwise(stamps)) > len(stamps) // 5:
        return False
    said = [
        words for line, stamp in zip(lines, found, strict=True) if (words := stamp.rest if stamp else line)
    ]
    is_dense = 10 * len(stamps) > len(lines)
    spans = [stamp for stamp in stamps if stamp.end is not None]
    from_the_start = stamps[0].start < _FROM_THE_START_SECONDS
    if spans and is_dense and said and (from_the_start or sum(map(has_arrow, lines)) > 1):
        return True
    if len(stamps) < 2 or any(re.match(_LOG_LEVEL, words) for words in said):
        return False
    if speakers_in(said):
        return True
    is_speech = 4 * sum(is_closed(words) or bool(SPEECH.search(words)) for words in said) >= len(said) > 0
    if names := [stamp.speaker for stamp in stamps if stamp.speaker]:
        return is_speech and (from_the_start or take_turns(names))
    stand_alone = not any(stamp.rest for stamp in stamps)
    return from_the_start and is_dense and (is_speech or stand_alone)


def _seconds(time: str) -> float:
    clock, _, fraction = time.replace(" ", "").replace(",", ".").partition(".")
    parts = reversed(clock.split(":")[:3])
    whole = sum(int(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False) if part)
    return whole + float("0." + re.sub(r"\D", "", fraction))
