"""SRT and WebVTT subtitles: what was said, as running prose."""

import html
import re
from collections.abc import Iterator

from beamcli.documents.characters import normalize
from beamcli.documents.document import Origin
from beamcli.documents.prose import Block, Content, is_closed
from beamcli.errors import InputError

_TIME = r"((?:\d{1,3}:)?\d\d?:\d\d(?:[.,]\d{1,3})?)"
_TIMING = re.compile(rf"\s*{_TIME} *--> *{_TIME}")
_STYLING = re.compile(r"</?[a-zA-Z0-9][^<>]*>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|^\([^()]*\)$|[♪♫]")
_NEW_SPEAKER = re.compile(r"^(?:[-–] ?(?!\d)|>+ ?)")
_PARAGRAPH_PAUSE_SECONDS = 2.0
_PARAGRAPH_LINES = 30


def read(subtitles: str) -> Content:
    lines = normalize(subtitles).split("\n")
    spoken = [""] * len(lines)
    paragraphs: list[list[str]] = [[]]
    for index, pause, words in _speech(lines):
        paragraph = paragraphs[-1]
        is_due = pause >= _PARAGRAPH_PAUSE_SECONDS or len(paragraph) >= _PARAGRAPH_LINES
        if paragraph and is_due and is_closed(paragraph[-1]):
            paragraphs.append([])
        paragraphs[-1].append(words)
        spoken[index] = words
    if not paragraphs[0]:
        raise InputError("holds no timed subtitles with speech; if it is plain text, pass --format text")
    return Content([Block(" ".join(lines)) for lines in paragraphs], Origin("line", "\n".join(spoken)))


def _speech(lines: list[str]) -> Iterator[tuple[int, float, str]]:
    """Yield each spoken line's index, the silence before it, and its words."""
    in_cue = False
    last_end = pause = 0.0
    last_words = ""
    for index, line in enumerate(lines):
        if timing := _TIMING.match(line):
            in_cue = True
            pause, last_end = _seconds(timing[1]) - last_end, _seconds(timing[2])
        elif not line:
            in_cue = False
        elif in_cue and not _is_cue_number(lines, index):
            words = normalize(html.unescape(_STYLING.sub("", line)))
            words = " ".join(_SOUND.sub("", _NEW_SPEAKER.sub("", words.strip())).split())
            # Automatic captions scroll: each cue opens with the line that closed the one before.
            if words and not (words == last_words and pause < 0.1):
                yield index, pause, words
                last_words, pause = words, 0.0


def _is_cue_number(lines: list[str], index: int) -> bool:
    return lines[index].strip().isdigit() and any(map(_TIMING.match, lines[index + 1 : index + 2]))


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False))
