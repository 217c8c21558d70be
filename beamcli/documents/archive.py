"""ZIP archives, unpacked within the size limit."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from xml.parsers import expat

from beamcli.documents.limits import check_text_size
from beamcli.errors import InputError

_DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, LookupError, RuntimeError, ValueError)
_ENCRYPTED_FLAG = 1


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.names = frozenset(self._zip.namelist())

    def read(self, names: Iterable[str]) -> Iterator[bytes]:
        """Unpack members one by one, having checked what they come to together."""
        members = [self._zip.getinfo(name) for name in names]
        check_text_size(sum(member.file_size for member in members), " once unzipped")
        for member in members:
            if member.flag_bits & _ENCRYPTED_FLAG:
                raise InputError("needs a password; save a copy without one")
            # zipfile bounds its output only for these two methods, which are all that DOCX and EPUB allow.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("unsupported compression")
            with self._zip.open(member) as stream:
                # Asking for the stated size keeps a member that lies about it from unpacking further.
                yield stream.read(member.file_size)

    def elements(self, name: str, tag: str) -> list[dict[str, str]]:
        """The attributes of each `tag` element, in any namespace, of an XML member."""
        found = []

        def collect(element: str, attributes: dict[str, str]) -> None:
            if local_name(element) == tag:
                found.append(attributes)

        parser = xml_parser()
        parser.StartElementHandler = collect
        parser.Parse(next(self.read([name])), True)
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


def local_name(name: str) -> str:
    return name.rpartition(" ")[2]
