"""Which encoding bytes are in: UTF-8, what they declare, or else what chardet takes them for."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

# Programs that declare the first write the second.
_SUPERSETS = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "euc_kr": "cp949"}
_DECLARATION = rb"(?i)<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*[\"']?(?!utf-?16)([\w-]+)"
# Given all that it knows, chardet takes some Windows-1252 for a code page that nobody uses.
_IN_USE = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le cp1250 cp1251 cp1252 cp1253"
    " cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp932 cp949 euc_jis_2004 gb18030 big5hkscs koi8-r koi8-u"
    " iso8859-2 iso8859-5 iso8859-7 mac-roman"
)
# The confidence that a few words give, which is no reason to leave the commonest encoding.
_FEW_WORDS = 0.04
# What an accent or an apostrophe turns into where Windows-1252 is the wrong guess.
_CAPITAL_IN_WORD = rb"[a-z][\x8a\x8e\xc0-\xd6\xd8-\xde]"
_SAMPLE = 65536


class Encoding(NamedTuple):
    name: str | None  # None for bytes that are not text
    in_doubt: bool = False


def encoding_of(data: bytes, declared: str | None = None) -> Encoding:
    """`declared` is the word of a web server or a mail's header."""
    # ISO-2022 is made of ASCII's bytes.
    if _is_utf8(data) and "2022" not in (declared or ""):
        return Encoding("utf-8")
    own = re.search(_DECLARATION, data[:_SAMPLE])
    for label in filter(None, (declared, own and own[1].decode())):
        with suppress(LookupError, ValueError):
            "a".encode(label)  # some codecs are not for text
            name = codecs.lookup(label).name
            if name != "utf-8" and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                return Encoding(_SUPERSETS.get(name, name))
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=_IN_USE.split(), prefer_superset=True, compat_names=False
    )
    guess = found["encoding"]
    if guess is None or guess.startswith("utf"):
        return Encoding(guess)
    in_doubt = guess != "cp1252" or bool(re.search(_CAPITAL_IN_WORD, data))
    return Encoding(guess if found["confidence"] > _FEW_WORDS else "cp1252", in_doubt)


def _is_utf8(data: bytes) -> bool:
    """Stray bytes aside. chardet takes one for proof of another encoding, and is slow to start."""
    valid = data.decode("utf-8", "ignore")
    stray = len(data) - len(valid.encode())
    beyond_ascii = len(valid) - len(valid.encode("ascii", "ignore"))
    # UTF-16 with no byte-order mark is full of zeros.
    return stray <= beyond_ascii and data.count(0, 0, _SAMPLE) <= 1 + min(len(data), _SAMPLE) // 50
