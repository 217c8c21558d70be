"""Word documents: the body, without headers, footers, notes, comments or the table of contents."""

import posixpath

from beamcli.documents.archive import Archive, open_archive, resolve
from beamcli.documents.characters import decode
from beamcli.documents.flow import from_blocks
from beamcli.documents.office.word_body import WordBody
from beamcli.documents.office.word_styles import read_styles
from beamcli.documents.prose import Block, Content
from beamcli.errors import InputError

_STYLES = "word/styles.xml"
_METADATA = "docProps/core.xml"


def read(data: bytes) -> Content:
    with open_archive(data, "a Word document") as archive:
        title = archive.text_of(_METADATA, "title") if _METADATA in archive.names else ""
        return from_blocks(_blocks(archive), title=title)


def _blocks(archive: Archive) -> list[Block]:
    main = next(iter(_targets(archive, "", "officeDocument").values()), "word/document.xml")
    chunks = _targets(archive, main, "aFChunk")
    styles = next(iter(_targets(archive, main, "styles").values()), _STYLES)
    body = WordBody(
        read_styles(archive.member(styles)) if styles in archive.names else {},
        lambda id: _embedded(archive, chunks.get(id) or _only_web_page(archive)),
    )
    body.parse(archive.member(main))
    return body.writer.blocks


def _targets(archive: Archive, part: str, kind: str) -> dict[str, str]:
    """The members that a part is related to in one way, by the ids of the relationships."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    relationships = archive.elements(listing, "Relationship") if listing in archive.names else []
    return {
        each.get("Id", ""): resolve(part, each["Target"])
        for each in relationships
        if each["Type"].endswith(f"/{kind}")
    }


def _only_web_page(archive: Archive) -> str:
    pages = [name for name in archive.names if name.endswith((".htm", ".html"))]
    return pages[0] if len(pages) == 1 else ""


def _embedded(archive: Archive, name: str) -> list[Block]:
    """Report generators leave whole files in a document, for Word to merge when it opens them."""
    if name not in archive.names:
        raise InputError("includes another file that is not in it; open it in Word and save it again")
    data = archive.member(name)
    if data.startswith(b"PK\x03\x04"):
        return _blocks(Archive(data, inside=archive))
    if data.startswith(b"{\\rtf"):
        from beamcli.documents.office import rtf

        return rtf.read(data).blocks
    if name.endswith((".mht", ".mhtml")):
        from beamcli.documents.mail.bodies import web_archive_blocks

        return web_archive_blocks(data)
    if name.endswith(".txt"):
        return [Block(line) for line in decode(data).splitlines()]
    if name.endswith(".xml"):
        raise InputError("includes a part that only Word can merge; open it in Word and save it again")
    from beamcli.documents.web.markup import parse_html

    return parse_html(decode(data)).blocks
