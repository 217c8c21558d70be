"""From bytes to characters that are safe to print and spelled one way."""

import codecs
import re
import unicodedata

from beamcli.documents.encoding import encoding_of
from beamcli.documents.symbol_font import without_private_symbols
from beamcli.errors import InputError, OptionError

_NOT_TEXT = "is a binary file, not text; if it is text in an unusual encoding, name that with --encoding"
_SAMPLE = 65536

_NEVER_IN_TEXT = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\v", "\x85", "\u2028", "\u2029")
_ESCAPE_SEQUENCE = re.compile(
    r"""\x1b (?: \[ [0-?]* [ -/]* [@-~]                   # colours and cursor movement
               | [\]PX^_] [^\x07\x1b\n]* (?:\x07|\x1b\\)  # titles, links and other strings
               | [ -/]* [0-~] )""",
    re.VERBOSE,
)
_OVERSTRIKE = re.compile("[^\n]\x08")
# Controls, byte-order marks, and the marks that make a terminal reorder what it shows.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SOFT_HYPHEN_AT_LINE_END = re.compile("\xad *\n( *)(\\S+) *")
# Composing takes quadratic time on a long run of accents, so it is done a stretch at a time.
_STRETCH = re.compile(".{1,500}[\u0300-\u036f]{0,8}", re.DOTALL)
_PLAIN_FORMS = {
    **dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufffc", ""),
    **dict.fromkeys("\xa0\u202f", " "),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise OptionError(
            f"unknown encoding {encoding!r}; use a name such as utf-8, utf-16, cp1252 or shift_jis"
        ) from None


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return the text in `data`, or raise InputError if it is not text."""
    name = encoding or encoding_of(data).name
    if name is None:
        raise InputError(_NOT_TEXT)
    try:
        # Told that more may follow, a decoder holds back a character that the end of the file cuts in two.
        text = codecs.getincrementaldecoder(name)().decode(data)
    except UnicodeError as error:
        at = getattr(error, "start", 0) + len(data) - len(getattr(error, "object", data))
        line = data.count(b"\n", 0, at) + 1
        raise InputError(
            f"is not valid {name}: line {line} has the stray byte 0x{data[at]:02X}; "
            "mend that, or name the right --encoding"
        ) from None
    sample = text[:_SAMPLE]
    if len(_NEVER_IN_TEXT.findall(sample)) > 1 + len(sample) // 50:
        raise InputError(_NOT_TEXT)
    return text


def sanitize(text: str) -> str:
    """Give every line the same end, and remove whatever a terminal would obey instead of showing."""
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    text = _ESCAPE_SEQUENCE.sub("", text.replace("\f", " "))
    if "\x08" in text:
        text = _OVERSTRIKE.sub("", text)
    text = _CONTROL.sub("", text)
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def normalize(text: str) -> str:
    """Sanitize, and undo typesetting that changes a word's characters but not the word. Lines stay put."""
    text = sanitize(text)
    if text.isascii():
        return text
    text = without_private_symbols(_SOFT_HYPHEN_AT_LINE_END.sub("\\2\n\\1", text))
    for typeset, plain in _PLAIN_FORMS.items():
        text = text.replace(typeset, plain)
    return _STRETCH.sub(lambda stretch: unicodedata.normalize("NFC", stretch[0]), text)
