"""EPUB books: the chapters in reading order, without contents pages, notes or page numbers."""

import posixpath
from urllib.parse import unquote

from beamcli.documents.archive import Archive, open_archive
from beamcli.documents.characters import decode
from beamcli.documents.flow import from_blocks
from beamcli.documents.markup import html_blocks
from beamcli.documents.prose import Content
from beamcli.errors import InputError

_ENCRYPTION = "META-INF/encryption.xml"


def read(data: bytes) -> Content:
    with open_archive(data, "an EPUB book") as archive:
        chapters = _spine(archive)
        if _ENCRYPTION in archive.names:
            # Books with no DRM list their obfuscated fonts here too.
            locked = {unquote(entry["URI"]) for entry in archive.elements(_ENCRYPTION, "CipherReference")}
            if locked.intersection(chapters):
                raise InputError("is locked with DRM; use a copy without it")
        pages = map(decode, archive.read(chapters))
        return from_blocks(block for page in pages for block in html_blocks(page))


def _spine(archive: Archive) -> list[str]:
    package = archive.elements("META-INF/container.xml", "rootfile")[0]["full-path"]
    paths = {
        item["id"]: posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item["href"])))
        for item in archive.elements(package, "item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    }
    spine = archive.elements(package, "itemref")
    return [
        paths[entry["idref"]] for entry in spine if entry["idref"] in paths and entry.get("linear") != "no"
    ]
