"""Which encoding bytes are in. chardet decides, unless they are plainly UTF-8."""

from typing import NamedTuple

# chardet gives a mark or a declaration more than the first, and a few accents no more than the second.
_CERTAIN, _NO_EVIDENCE = 0.9, 0.04
# Left to guess among all that it knows, chardet takes some Windows-1252 for a code page that nobody uses.
_IN_USE = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le cp1250 cp1251 cp1252 cp1253"
    " cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp932 cp949 euc_jis_2004 gb18030 big5hkscs koi8-r koi8-u"
    " iso8859-2 iso8859-5 iso8859-7 mac-roman iso2022_jp_2"
)
_SAMPLE = 65536


class Encoding(NamedTuple):
    name: str | None  # None for bytes that are not text
    in_doubt: bool = False


def encoding_of(data: bytes, declared: str | None = None) -> Encoding:
    """`declared` is the word of a web server or a mail's header."""
    # UTF-16 is full of zeros, and ISO-2022 is made of ASCII's bytes.
    is_wide = (
        data.startswith((b"\xff\xfe", b"\xfe\xff"))
        or data.count(0, 0, _SAMPLE) > 1 + len(data[:_SAMPLE]) // 50
    )
    if not is_wide and b"\x1b$B" not in data and "2022" not in (declared or "") and _is_mostly_utf8(data):
        return Encoding("utf-8")
    import chardet

    if declared and not is_wide:
        # chardet takes a declaration only from the bytes.
        data = b'<meta charset="%b">%b' % (declared.encode("ascii", "ignore"), data)
    head = data[:_SAMPLE].lower()
    among = None if b"charset" in head or b"<?xml" in head else _IN_USE.split()
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=among, prefer_superset=True, compat_names=False
    )
    name, confidence = found["encoding"], found["confidence"]
    if name is None or name.startswith("utf") or confidence > _CERTAIN:
        return Encoding(name)
    return Encoding(name if confidence > _NO_EVIDENCE else "cp1252", in_doubt=True)


def _is_mostly_utf8(data: bytes) -> bool:
    """chardet takes one stray byte for proof of another encoding, and is slow to start."""
    valid = data.decode("utf-8", "ignore")
    stray = len(data) - len(valid.encode())
    return stray <= len(valid) - len(valid.encode("ascii", "ignore"))
