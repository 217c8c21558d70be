"""A transcript's lines as utterances, without times, styling or sounds."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from beamcli.documents.characters import normalize
from beamcli.documents.prose import is_closed
from beamcli.documents.speakers import NAME, is_caption, label_of, speakers_in
from beamcli.documents.transcripts.stamps import has_arrow, stamp_in

# These are compiled on first use, which most plain text never comes to.
_VOICE = r"<v(?:\.[\w.-]+)?(?:\s([^<>]*))?>"
_STYLING = (
    r"(?i)<(s|rt)>[^<]*</\1>|</?(?:[ibuscv]|em|strong|ruby|rt)(?:\.[\w.-]+)?>|</?(?:font|span|lang)\b[^<>]*>"
    r"|<\d+:[\d:.]+>|\{\\[^{}]*\}"
)
_SOUND = r"(?<!\w)\[[^\[\]\d]*\](?!:)|^\([^()\d]*\)$|[♪♫]"
_ANOTHER_SPEAKER = r"[-–] ?(?=[^\d\s])|>>+ ?"
_ANY_LABEL = r"\[?([^:\[\]]{1,60}?)\]?(?: \([^()]*\))? ?: +"
_NOT_SPOKEN = r".{1,60} (?:started|stopped) transcription|\d+ (?:minutes?|seconds?)(?:, \d+ seconds?)?"
_CUE_ID = r"\d+|[\da-f-]+/\d+-\d+"
_WEBVTT_BLOCKS = r"WEBVTT\b|(?:NOTE|STYLE|REGION)(?:\s|$)"
_SAMPLE = 500
_MOST = 0.75


class Utterance(NamedTuple):
    line: int
    words: str
    pause: float
    speaker: str | None  # None if the same person goes on, and "" for someone who is not named


@dataclass(slots=True)
class _Cue:
    pause: float
    speaker: str | None
    lines: list[tuple[int, str]] = field(default_factory=list)


def utterances(lines: list[str]) -> Iterator[Utterance]:
    sample = [cue for cue in islice(_cues(lines), _SAMPLE) if cue.lines]
    openings = [_unstyled(cue.lines[0][1]) for cue in sample]
    texts = [_words(line) for cue in sample for _, line in cue.lines]
    most = _MOST * len(sample)
    # How this file names its speakers, and whether each cue opens with the line that closed the one before.
    names_on_own_line = len(sample) > 1 and sum(map(_opens_with_name, sample)) > most
    labels = [label[1] for text in openings if (label := re.match(_ANY_LABEL, text))]
    all_labelled = 2 * len(labels) > len(sample) and (
        len(set(labels)) < len(labels) or all(map(label_of, openings))
    )
    has_labels = bool(speakers_in(texts))
    all_voiced = sum(cue.lines[0][1].startswith("<v") for cue in sample) > most
    scrolls = 4 * sum(_repeats(*pair) for pair in pairwise(sample)) >= len(sample)
    last = last_speaker = ""
    for cue in _cues(lines):
        pause, speaker = cue.pause, "" if all_labelled or all_voiced else cue.speaker
        speaker = cue.speaker or speaker
        if names_on_own_line and _opens_with_name(cue):
            speaker = cue.lines.pop(0)[1]
        for index, (number, line) in enumerate(cue.lines):
            for voice, text in _voices(line):
                speaker = speaker if voice is None else voice
                words = _unstyled(text)
                if scrolls and not index and words == last and speaker in (None, "", last_speaker):
                    continue
                last, last_speaker = words or last, speaker or last_speaker
                if dash := re.match(_ANOTHER_SPEAKER, words):
                    words = words[dash.end() :]
                    speaker = speaker if words[:1].islower() and dash[0][0] != ">" else speaker or ""
                name = label_of(words)
                is_named = name and (has_labels or name.isupper() or dash)
                if (
                    not speaker
                    and (is_named or (all_labelled and not index))
                    and (label := re.match(_ANY_LABEL, f"{words} "))
                ):
                    speaker, words = label[1], words[label.end() :]
                if words := " ".join(re.sub(_SOUND, "", words).split()):
                    yield Utterance(number, words, pause, speaker)
                    pause, speaker = 0.0, None


def _cues(lines: list[str]) -> Iterator[_Cue]:
    """The first holds whatever stands before the first time."""
    head = [line.strip() for line in lines[:_SAMPLE] if line.strip()]
    has_arrows = any(map(has_arrow, head))
    is_webvtt = "".join(head[:1]).startswith("WEBVTT")
    cue, last_end = _Cue(0.0, None), None
    is_comment, after_blank = False, True
    for index, line in enumerate(map(str.strip, lines)):
        if not line:
            is_comment, after_blank = False, True
            continue
        if stamp := stamp_in(line, spans_only=has_arrows):
            yield cue
            cue = _Cue(0.0 if last_end is None else stamp.start - last_end, stamp.speaker or None)
            line, last_end, is_comment = stamp.rest, stamp.end, False
        elif is_webvtt and after_blank and re.match(_WEBVTT_BLOCKS, line):
            is_comment = True
        elif has_arrows and _is_cue_id(lines, index, after_blank, bool(cue.lines), is_webvtt):
            line = ""
        if line and not is_comment and (has_arrows or not re.fullmatch(_NOT_SPOKEN, line)):
            cue.lines.append((index + 1, line))
        after_blank = False
    yield cue


def _is_cue_id(
    lines: list[str], index: int, after_blank: bool, follows_speech: bool, is_webvtt: bool
) -> bool:
    is_number = bool(re.fullmatch(_CUE_ID, lines[index].strip()))
    if any(map(has_arrow, lines[index + 1 : index + 2])):
        return (after_blank and (is_number or is_webvtt)) or (is_number and follows_speech)
    # A double-spaced file has a blank line under the number too.
    stands_apart = is_number and after_blank and (follows_speech or index < 3)
    return (
        stands_apart
        and not any(map(str.strip, lines[index + 1 : index + 2]))
        and any(map(has_arrow, lines[index + 2 : index + 3]))
    )


def _repeats(above: _Cue, cue: _Cue) -> bool:
    return len(cue.lines) > 1 and _words(cue.lines[0][1]) == _words(above.lines[-1][1])


def _words(line: str) -> str:
    return _unstyled(re.sub(_VOICE, "", line))


def _opens_with_name(cue: _Cue) -> bool:
    first = cue.lines[0][1] if len(cue.lines) > 1 and not cue.speaker else ""
    is_name = re.fullmatch(rf"{NAME}(?: \([^()]*\))?", first) and not is_caption(first)
    return bool(is_name) and not is_closed(first)


def _voices(line: str) -> Iterator[tuple[str | None, str]]:
    before, *rest = re.split(_VOICE, line) if "<v" in line else [line]
    if before:
        yield None, before
    for voice, text in zip(rest[::2], rest[1::2], strict=True):
        yield _unstyled(voice or "").replace(":", ""), text


def _unstyled(text: str) -> str:
    if "<" in text or "{" in text:
        text = re.sub(_STYLING, "", re.sub(r"(?i)<br ?/?>", " ", text))
    return " ".join((normalize(html.unescape(text)) if "&" in text else text).replace("\\N", " ").split())
