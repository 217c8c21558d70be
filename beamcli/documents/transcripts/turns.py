"""Joins a transcript's utterances into sentences, paragraphs and turns."""

from dataclasses import dataclass, field

from beamcli.documents.document import Origin
from beamcli.documents.prose import Block, Content, is_closed
from beamcli.documents.transcripts.cues import Utterance, utterances
from beamcli.documents.transcripts.stamps import stamp_in

_PARAGRAPH_PAUSE_SECONDS = 2.0
_PARAGRAPH_WORDS = 200
# Speech with no punctuation is cut at a pause of this length, or after this many words.
_SENTENCE_PAUSE_SECONDS = 0.8
_SENTENCE_WORDS = 40
_WORDS_A_STOP = 60
_INTERJECTION_WORDS = 3
_UNPUNCTUATED = (
    "the transcript has no punctuation, so it is cut at pauses, which may not be its sentences' ends"
)


@dataclass(slots=True)
class _Paragraph:
    speaker: str
    opens_turn: bool
    said: list[Utterance] = field(default_factory=list)
    words: int = 0


def read_transcript(lines: list[str]) -> Content:
    said = list(utterances(lines))
    stops = sum(each.words.count(stop) for each in said for stop in ".?!。？！")
    is_punctuated = (stops + 1) * _WORDS_A_STOP > sum(each.words.count(" ") + 1 for each in said)
    first_time = next((number for number, line in enumerate(lines, 1) if stamp_in(line.strip())), 0)
    # Above the first time stand a title, a date and the like.
    paragraphs = [_Paragraph("", False, [each]) for each in said if each.line < first_time]
    paragraphs += _paragraphs(said[len(paragraphs) :], is_punctuated)
    blocks, words, numbers = [], [], []
    for paragraph in paragraphs:
        name = paragraph.speaker if paragraph.opens_turn else ""
        parts = [each.words for each in paragraph.said]
        parts[0] = f"{name}: {parts[0]}" if name else parts[0]
        blocks.append(Block(" ".join(parts), speaker=name, ends_turn=paragraph.opens_turn))
        words += parts
        numbers += [each.line for each in paragraph.said]
    origin = Origin("line", "\n".join(words), tuple(numbers))
    return Content(blocks, origin, warnings=() if is_punctuated else (_UNPUNCTUATED,))


def _paragraphs(said: list[Utterance], is_punctuated: bool) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    current = None
    for utterance in said:
        speaker = utterance.speaker
        if speaker and _was_interrupted(paragraphs, speaker):
            current = paragraphs[-2]
        elif current is None or (
            speaker is not None
            and (not speaker or speaker != current.speaker)
            and not _goes_on(current, utterance)
        ):
            current = _Paragraph(speaker or "", True)
            paragraphs.append(current)
        elif _is_complete(current, utterance.pause, is_punctuated) or (
            current is not paragraphs[-1] and is_closed(current.said[-1].words)
        ):
            current = _Paragraph(current.speaker, current is not paragraphs[-1])
            paragraphs.append(current)
        current.said.append(utterance)
        current.words += utterance.words.count(" ") + 1
    return paragraphs


def _goes_on(paragraph: _Paragraph, utterance: Utterance) -> bool:
    """Whether words that nobody is named for finish the sentence in hand."""
    return not utterance.speaker and utterance.words[0].islower() and not is_closed(paragraph.said[-1].words)


def _was_interrupted(paragraphs: list[_Paragraph], speaker: str) -> bool:
    """Whether a "Yeah" from someone else fell in the middle of this speaker's sentence."""
    if len(paragraphs) < 2:
        return False
    own, other = paragraphs[-2:]
    is_interjection = other.speaker != speaker and other.words <= _INTERJECTION_WORDS
    is_open = own.words < _PARAGRAPH_WORDS and not is_closed(own.said[-1].words)
    return own.speaker == speaker and is_interjection and is_open and is_closed(other.said[-1].words)


def _is_complete(paragraph: _Paragraph, pause: float, is_punctuated: bool) -> bool:
    if not is_punctuated:
        return pause >= _SENTENCE_PAUSE_SECONDS or paragraph.words >= _SENTENCE_WORDS
    is_due = pause >= _PARAGRAPH_PAUSE_SECONDS or paragraph.words >= _PARAGRAPH_WORDS
    return is_due and is_closed(paragraph.said[-1].words)
