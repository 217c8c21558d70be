"""ZIP archives, unpacked within the size limit."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from urllib.parse import unquote
from xml.parsers import expat

from beamcli.documents.limits import check_text_size
from beamcli.errors import InputError

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    LookupError,
    RuntimeError,
    SyntaxError,
    ValueError,
)
_ENCRYPTED_FLAG = 1


class Archive:
    def __init__(self, data: bytes, inside: "Archive | None" = None) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.names = frozenset(self._zip.namelist())
        # An archive inside another shares its allowance.
        self._outermost: Archive = inside._outermost if inside else self
        self._unpacked = 0

    def size_of(self, names: Iterable[str]) -> int:
        return sum(self._zip.getinfo(name).file_size for name in names)

    def read(self, names: Sequence[str]) -> Iterator[bytes]:
        """Unpack members one by one, having checked what they come to with all that went before."""
        self._outermost._unpacked += self.size_of(names)
        check_text_size(self._outermost._unpacked, " once unzipped")
        for member in map(self._zip.getinfo, names):
            if member.flag_bits & _ENCRYPTED_FLAG:
                raise InputError("needs a password; save a copy without one")
            # zipfile bounds its output only for these two methods, which are all that documents may use.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("unsupported compression")
            with self._zip.open(member) as stream:
                # Asking for the stated size keeps a member that lies about it from unpacking further.
                yield stream.read(member.file_size)

    def member(self, name: str) -> bytes:
        return next(self.read([name]))

    def repacked(self, members: Mapping[str, bytes]) -> bytes:
        """A copy with `members` as given and the rest empty, so that a library unpacks nothing unchecked."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name in sorted(self.names):
                archive.writestr(name, members.get(name, b""))
        return buffer.getvalue()

    def text_of(self, name: str, tag: str) -> str:
        """The text of the first `tag` element, in any namespace, of an XML member."""
        open_tags, texts = [""], []
        parser = xml_parser()
        parser.StartElementHandler = lambda element, _: open_tags.append(local_name(element))
        parser.EndElementHandler = lambda _: open_tags.pop()
        parser.CharacterDataHandler = lambda text: texts.append(text) if open_tags[-1] == tag else None
        parser.Parse(self.member(name), True)
        return texts[0].strip() if texts else ""

    def elements(self, name: str, tag: str) -> list[dict[str, str]]:
        """The attributes of each `tag` element, in any namespace, of an XML member."""
        found = []

        def collect(element: str, attributes: dict[str, str]) -> None:
            if local_name(element) == tag:
                found.append(attributes)

        parser = xml_parser()
        parser.StartElementHandler = collect
        parser.Parse(self.member(name), True)
        return found


@contextmanager
def open_archive(data: bytes, kind: str) -> Iterator[Archive]:
    """Open an archive; whatever shows inside the block that it is damaged becomes an InputError."""
    try:
        yield Archive(data)
    except _DAMAGE as error:
        raise InputError(f"is damaged, or is not {kind}; download or save it again") from error


def xml_parser() -> expat.XMLParserType:
    """A streaming parser that refuses entity declarations, which could multiply the text past its limit."""

    def refuse(*_: object) -> None:
        raise expat.ExpatError("entity declaration")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.EntityDeclHandler = refuse
    return parser


def resolve(member: str, link: str) -> str:
    """The name of the member that a link in `member` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), unquote(link))).lstrip("/")


def local_name(name: str) -> str:
    return name.rpartition(" ")[2]
