"""EPUB books: the chapters in reading order, without contents pages, notes or page numbers."""

from urllib.parse import unquote

from beamcli.documents.archive import Archive, open_archive, resolve
from beamcli.documents.characters import decode, normalize
from beamcli.documents.flow import from_blocks
from beamcli.documents.limits import check_line_count
from beamcli.documents.prose import Block, Content
from beamcli.documents.web.markup import parse_html
from beamcli.documents.web.styles import Stylesheet
from beamcli.errors import InputError

_ENCRYPTION = "META-INF/encryption.xml"
_MOSTLY = 0.7


def read(data: bytes) -> Content:
    with open_archive(data, "an EPUB book") as archive:
        package = archive.elements("META-INF/container.xml", "rootfile")[0]["full-path"]
        chapters = _spine(archive, package)
        locked: set[str] = set()
        if _ENCRYPTION in archive.names:
            # Books with no DRM list their obfuscated fonts here too.
            locked = {unquote(entry["URI"]) for entry in archive.elements(_ENCRYPTION, "CipherReference")}
            if locked.intersection(chapters):
                raise InputError("is locked with DRM; use a copy without it")
        sheet = Stylesheet()
        for css in archive.read(sorted(name for name in archive.names - locked if name.endswith(".css"))):
            sheet.add(css.decode("latin-1"))
        blocks: list[Block] = []
        for chapter in archive.read(chapters):
            page = parse_html(decode(chapter), sheet)
            is_contents_page = len(page.links) > max(2, _MOSTLY * len(page.blocks))
            blocks += [] if is_contents_page else page.blocks
            check_line_count(len(blocks))
        title = archive.text_of(package, "title")
    content = from_blocks(blocks)
    return content._replace(title=normalize(title) or content.title)


def _spine(archive: Archive, package: str) -> list[str]:
    paths = {
        item["id"]: resolve(package, item["href"])
        for item in archive.elements(package, "item")
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    }
    spine = archive.elements(package, "itemref")
    return [
        paths[entry["idref"]] for entry in spine if entry["idref"] in paths and entry.get("linear") != "no"
    ]
