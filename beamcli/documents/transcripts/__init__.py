"""Subtitles and timed transcripts: what was said, as running prose, and who said it."""

from beamcli.documents.characters import normalize
from beamcli.documents.prose import Content
from beamcli.documents.transcripts.stamps import has_arrow, is_transcript
from beamcli.documents.transcripts.turns import read_transcript
from beamcli.errors import InputError

__all__ = ["is_transcript", "read", "read_transcript"]


def read(subtitles: str) -> Content:
    """An SRT or WebVTT file."""
    text = normalize(subtitles)
    lines = text.split("\n")
    if any(map(has_arrow, lines)) or is_transcript(text):
        content = read_transcript(lines)
        if content.blocks:
            return content
    raise InputError("holds no timed subtitles with speech; if it is plain text, pass --format text")
