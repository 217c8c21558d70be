"""Which format a file is in. Its content decides where that is certain, and otherwise its suffix."""

import re
from typing import NoReturn

from beamcli.errors import InputError

FORMATS = ("text", "markdown", "html", "pdf", "docx", "epub", "srt", "vtt")
BINARY_FORMATS = ("pdf", "docx", "epub")

_SUFFIXES = {
    "text": ".txt .text",
    "markdown": ".md .markdown .mdown .mkd .mdx",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx .docm .dotx",
    "epub": ".epub",
    "srt": ".srt",
    "vtt": ".vtt",
    "table": ".csv .tsv",
    "spreadsheet": ".xls .xlsx .xlsm .xlsb .ods .numbers",
    "slides": ".ppt .pptx .odp",
    "other document": ".doc .odt .rtf .pages .mobi .azw3 .mht .mhtml .webarchive .eml",
    "json": ".json .jsonl .ndjson .ipynb",
}
_KIND_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_REFUSALS = {
    "table": "is a CSV table, not prose; save the text to summarize as a .txt file, or pass --format text",
    "spreadsheet": "is a spreadsheet, which beamcli does not read; save the text to summarize as a .txt file",
    "slides": "is a presentation, which beamcli does not read; export it as PDF",
    "other document": "is in a document format that beamcli does not read; save it as DOCX, PDF or text",
    "json": "is JSON, not prose; use `beamcli batch` for JSON Lines, or pass --format text",
    "xml": "is XML, not prose; save the text to summarize as a .txt file, or pass --format html",
    "office": "is an old Office file, or one that needs a password; save it as DOCX or PDF without one",
    "archive": "is a compressed archive; unpack it first",
    "image": "is a binary file (an image); run OCR on it first, for example with tesseract",
}
_SIGNATURES = {
    "office": (b"\xd0\xcf\x11\xe0",),
    "other document": (b"{\\rtf",),
    "archive": (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a", b"BZh91AY"),
    "image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\x00", b"MM\x00*"),
}
_ZIP_SIGNATURE = b"PK\x03\x04"
_ZIP_MEMBERS = {
    "word/": "docx",
    "META-INF/container.xml": "epub",
    "xl/": "spreadsheet",
    "ppt/": "slides",
    "content.xml": "other document",
}
_SAMPLE = 8192

# These are compiled on first use, which keeps importing the package cheap.
_PDF_HEADER = rb"(?:\xef\xbb\xbf)?\s*%PDF-\d"
_OPENINGS = {
    "vtt": r"WEBVTT\b",
    "srt": r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    "html": r"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body)[\s>]",
}
_OPENINGS_WITHOUT_SUFFIX = {
    "html": r"(?i)<(?:article|div|h1|main|meta|p|section|title)[\s>]",
    "xml": r"<\?xml\s",
    "json": r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
}
_MARKDOWN_SIGN = r"(?m)^(?:#{1,6} \S|```|~~~\w|\|? ?:?-{3,}:? ?\|)|\]\([^\s()]+[ )]|\*\*\w[^*\n]{0,80}\*\*"


def is_container(head: bytes) -> bool:
    return head.startswith(_ZIP_SIGNATURE) or bool(re.match(_PDF_HEADER, head))


def binary_format(data: bytes, suffix: str) -> str | None:
    """Return a format that is read from bytes, or None for what may be text. Refuse the rest."""
    named = _KIND_BY_SUFFIX.get(suffix)
    kind: str | None
    if data.startswith(_ZIP_SIGNATURE):
        kind = _zip_kind(data) or (named if named in (*BINARY_FORMATS, *_REFUSALS) else "archive")
    elif is_container(data):
        kind = "pdf"
    elif named in _REFUSALS:
        kind = named
    else:
        kind = next((kind for kind, starts in _SIGNATURES.items() if data.startswith(starts)), named)
    if kind in _REFUSALS:
        _refuse(kind)
    return kind if kind in BINARY_FORMATS else None


def text_format(text: str, suffix: str, *, guess_markdown: bool) -> str:
    """Return the format of a decoded file. Refuse data that is not prose."""
    head = text[:_SAMPLE].lstrip("\ufeff \t\r\n")
    kind = _KIND_BY_SUFFIX.get(suffix)
    if kind in (None, "text"):
        kind = _match_opening(_OPENINGS, head) or kind
    if kind is None and guess_markdown and re.search(_MARKDOWN_SIGN, head):
        kind = "markdown" if _match_opening(_OPENINGS_WITHOUT_SUFFIX, head) in (None, "html") else None
    if kind is None:
        kind = _match_opening(_OPENINGS_WITHOUT_SUFFIX, head) or ("table" if _is_table(head) else "text")
    if kind in _REFUSALS:
        _refuse(kind)
    return kind


def _match_opening(openings: dict[str, str], head: str) -> str | None:
    return next((kind for kind, opening in openings.items() if re.match(opening, head)), None)


def _zip_kind(data: bytes) -> str | None:
    from beamcli.documents.archive import open_archive

    with open_archive(data, "a whole DOCX, EPUB or ZIP file") as archive:
        for prefix, kind in _ZIP_MEMBERS.items():
            if any(name.startswith(prefix) for name in archive.names):
                return kind
    return None


def _is_table(head: str) -> bool:
    """Whether a row of short column names is followed by rows with as many fields."""
    lines = head.splitlines(keepends=True)
    for delimiter in ",;\t":
        names = lines[0].split(delimiter) if len(lines) > 2 else []
        if len(names) > 1 and all(0 < len(name) < 40 and name[0] != " " for name in names[1:]):
            import csv

            # The sample may have cut the last row short.
            rows = [row for row in csv.reader(lines, delimiter=delimiter) if row][:-1]
            if len(rows) > 1 and all(len(row) == len(names) for row in rows):
                return True
    return False


def _refuse(kind: str) -> NoReturn:
    raise InputError(_REFUSALS[kind])
