"""Which encoding bytes are in. chardet decides, unless they are plainly UTF-8."""

from typing import NamedTuple

# chardet gives more to a byte-order mark or a declaration, and less to a guess.
_CERTAIN = 0.9
_HEAD = 4096


class Encoding(NamedTuple):
    name: str | None  # None for bytes that are not text
    in_doubt: bool = False

    @property
    def warnings(self) -> tuple[str, ...]:
        doubt = (
            f"declares no encoding, and was read as {self.name}; if letters are wrong, name the --encoding"
        )
        return (doubt,) if self.in_doubt else ()


def encoding_of(data: bytes, declared: str | None = None) -> Encoding:
    """`declared` is the word of a web server or a mail's header."""
    if _is_mostly_utf8(data):
        return Encoding("utf-8")
    from chardet import EncodingEra, detect

    if declared and 0 not in data[:_HEAD]:
        # chardet takes a declaration only from the bytes.
        data = b'<meta charset="%b">%b' % (declared.encode("ascii", "ignore"), data)
    # Left to guess among all that it knows, it takes some Windows-1252 for a code page that nobody uses.
    declares = b"charset" in data[:_HEAD].lower() or data.startswith(b"<?xml")
    era = EncodingEra.ALL if declares else EncodingEra.MODERN_WEB
    found = detect(data, encoding_era=era, max_bytes=len(data), prefer_superset=True, compat_names=False)
    name = found["encoding"]
    return Encoding(name, found["confidence"] <= _CERTAIN and not str(name).startswith("utf"))


def _is_mostly_utf8(data: bytes) -> bool:
    """chardet takes one stray byte for proof of another encoding, and garbles all the rest."""
    valid = data.decode("utf-8", "ignore")
    stray = len(data) - len(valid.encode())
    # UTF-16 and ISO-2022 can be valid UTF-8 too.
    is_other = 0 in data[:_HEAD] or b"\x1b$" in data
    return not is_other and stray <= len(valid) - len(valid.encode("ascii", "ignore"))
