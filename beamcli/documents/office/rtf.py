"""Rich Text Format."""

import re
from contextlib import suppress

from beamcli.documents.limits import check_office_nodes, check_office_size
from beamcli.documents.office import EQUATIONS_LEFT_OUT
from beamcli.documents.office.restyled import read_restyled
from beamcli.documents.prose import Content
from beamcli.errors import InputError

_PICTURE_DATA = re.compile(rb"(?<=[ \n}])[0-9a-fA-F]{64}[0-9a-fA-F\r\n]{200,}+(?=\})")
_SYMBOL_FONT = re.compile(rb"\\f(\d+)(?:\\[a-z]+\d* ?|\{\\\*[^{}]{0,99}\}){0,12}+ ?Symbol ?[;{]")
_SYMBOL_FIELD = re.compile(
    rb'\{\\field\{\\\*\\fldinst SYMBOL (\d{2,3}) \\\\f "Symbol"[^{}]*\}\{\\fldrslt[^{}]*\}\}'
)
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_TOKEN = re.compile(
    rb"\\[\\{}]|[{}]|\\(b|i|v|deleted|striked?|super|sub|nosupersub|up|dn|f|plain)(?![a-z])(-?\d{1,9})? ?"
)
# Stands where a control word was, so that the one before it still ends there.
_NO_CHANGE = rb"\ul0 "


def read(data: bytes) -> Content:
    data = _PICTURE_DATA.sub(b"", data.removeprefix(b"\xef\xbb\xbf").lstrip())
    check_office_size(len(data))
    # Scripts write UTF-8 into RTF, which has no way to say so.
    with suppress(UnicodeDecodeError):
        data = _BEYOND_ASCII.sub(_escaped, data.decode()).encode()
    check_office_nodes(
        sum(map(data.count, (b"{", b"\\par", b"\\cell", b"\\line", b"\\tab", b"\t", b"\\\n", b"\\sect")))
    )
    data = _SYMBOL_FIELD.sub(lambda field: rb"{\uc0\u%d }" % (0xF000 + int(field[1])), data)
    has_equations = b"\\objclass Equation" in data
    return read_restyled(_restyled(data), "rtf")._replace(warnings=(EQUATIONS_LEFT_OUT,) * has_equations)


def _escaped(text: re.Match[str]) -> str:
    units = memoryview(text[0].encode("utf-16")).cast("h")[1:]
    return "{\\uc0" + "".join(f"\\u{unit}" for unit in units) + " }"


def _restyled(data: bytes) -> bytes:
    """After each change of formatting, state all of it again as `read_restyled` expects."""
    symbol_fonts = set(_SYMBOL_FONT.findall(data))
    groups: list[frozenset[bytes]] = [frozenset()]

    changes = 0

    def restate(token: re.Match[bytes]) -> bytes:
        nonlocal changes
        word, number = token.groups()
        if word is None:
            if token[0] == b"{":
                groups.append(groups[-1])
            elif token[0] == b"}" and len(groups) > 1:
                groups.pop()
            return token[0]
        before = groups[-1]
        groups[-1] = _changed(before, word, number in symbol_fonts if word == b"f" else number != b"0")
        kept = token[0].rstrip() + b" " if word in (b"f", b"plain") else b""
        if groups[-1] == before:
            return kept or _NO_CHANGE
        changes += 1
        check_office_nodes(changes)
        return kept + _control_words(groups[-1])

    restyled = _TOKEN.sub(restate, data)
    if len(groups) > 1:
        raise InputError("is cut short or damaged; download or save it again")
    return restyled


def _changed(active: frozenset[bytes], word: bytes, is_on: bool) -> frozenset[bytes]:
    if word in (b"b", b"i"):
        return active
    if word == b"plain":
        return frozenset()
    if word in (b"super", b"sub", b"nosupersub"):
        active -= {b"super", b"sub"}
    return active | {word} if is_on else active - {word}


def _control_words(active: frozenset[bytes]) -> bytes:
    is_raised = not active.isdisjoint((b"super", b"up", b"f"))
    is_lowered = not active.isdisjoint((b"sub", b"dn", b"f"))
    is_gone = not active.isdisjoint((b"v", b"deleted", b"strike", b"striked"))
    return rb"\b%d\i%d\strike%d " % (is_raised, is_lowered, is_gone)
