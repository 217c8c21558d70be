"""Which format a file is in. Its content decides where that is certain, and otherwise its suffix."""

import re
from typing import NoReturn

from beamcli.errors import InputError

# The module that reads each format, and its function where that is not `read`.
READERS = {
    "text": "text",
    "markdown": "markdown",
    "html": "web.article",
    "pdf": "pdf.file",
    "docx": "office.docx",
    "epub": "web.epub",
    "srt": "transcripts",
    "vtt": "transcripts",
    "mail": "mail",
    "pptx": "office.oxide:read_pptx",
    "doc": "office.oxide:read_doc",
    "odt": "office.opendocument:read_odt",
    "odp": "office.opendocument:read_odp",
    "rtf": "office.rtf",
    "image": "image",
}
FORMATS = tuple(READERS)
# Not a format to ask for: it falls back on "text".
READERS["saved mail"] = "mail.saved"
SENDER_LABEL = "From|Von|De|Van|Da|Från|Fra|Od"
TEXT_FORMATS = ("text", "markdown", "html", "srt", "vtt")

_SUFFIXES = {
    "text": ".txt .text",
    "markdown": ".md .markdown .mdown .mkd .mdx",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx .docm .dotx",
    "epub": ".epub",
    "srt": ".srt",
    "vtt": ".vtt",
    "mail": ".eml .mbox .mbx",
    "pptx": ".pptx .pptm .ppsx",
    "odt": ".odt .ott",
    "odp": ".odp",
    "table": ".csv .tsv",
    "spreadsheet": ".xls .xlsx .xlsm .xlsb .ods .numbers",
    "old slides": ".ppt .pps",
    "outlook": ".msg .pst .ost",
    "other document": ".pages .key .mobi .azw3 .mht .mhtml .webarchive .fodt .fodp",
    "other image": ".heic .heif",
    "json": ".json .jsonl .ndjson .ipynb",
}
_KIND_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_REFUSALS = {
    "table": "is a CSV table, not prose; use `beamcli batch --text-field`, or pass --format text",
    "spreadsheet": "is a spreadsheet, which beamcli does not read; save the text to summarize as a .txt file",
    "old slides": "is a PowerPoint 97 presentation, which beamcli does not read; save it as PPTX",
    "outlook": "is in Outlook's own mail format, which beamcli does not read; save it as .eml or text",
    "other document": "is in a document format that beamcli does not read; save it as DOCX, PDF or text",
    "other image": "is a HEIC image, which beamcli does not read; export it as JPEG or PNG",
    "json": "is JSON, not prose; use `beamcli batch` for JSON Lines, or pass --format text",
    "xml": "is XML, not prose; save the text to summarize as a .txt file, or pass --format html",
    "locked": "needs a password; save a copy without one",
    "office": "is a damaged Office file, or one that needs a password; save it as DOCX or PDF without one",
    "archive": "is a compressed archive; unpack it first",
}
_ZIP_MEMBERS = {"word/": "docx", "META-INF/container.xml": "epub", "xl/": "spreadsheet", "ppt/": "pptx"}
_OPENDOCUMENT_TYPES = {b".text": "odt", b".presentation": "odp", b".spreadsheet": "spreadsheet"}
# The streams of an Office file from before 2007, whose names it holds in UTF-16.
_OLE_STREAMS = {
    "__substg1.0_": "outlook",
    "EncryptedPackage": "locked",
    "PowerPoint Document": "old slides",
    "WordDocument": "doc",
    "Workbook": "spreadsheet",
}
_SAMPLE = 8192

# These are compiled on first use, which keeps importing the package cheap.
_CONTAINERS = {
    "zip": rb"PK\x03\x04",
    "pdf": rb"(?:\xef\xbb\xbf)?\s*%PDF-\d",
    "ole": rb"\xd0\xcf\x11\xe0",
    "rtf": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    "image": rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0",
}
_COMPRESSED = (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a", b"BZh91AY")
# Header fields up to one that only a mail in its transport form has.
_MAIL_HEADER = (
    rb"(?i)(?:\xef\xbb\xbf)?(?:From \S+ .*\d:\d\d.*\n[\w-]+:"
    rb"|(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?"
    rb"(?:Content-Transfer-Encoding:|Content-Type: *\w+/"
    rb"|Received: *(?:from|by) |MIME-Version: *1|Return-Path: *<|Path: *[\w.-]+!))"
)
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
_MARKDOWN_SIGN = (
    r"(?m)^(?:#{1,6} \S|```|~~~\w|\|? ?:?-{3,}:? ?\|)|\]\([^\s()]+[ )]|\*\*\w[^*\n]{0,80}\*\*"
    r"|\s\[\[[A-Z][^\[\]\n]{1,80}\]\]"
)


def is_container(head: bytes) -> bool:
    """Whether a file is of a kind that may be mostly pictures."""
    return _container(head) is not None


def binary_format(data: bytes, suffix: str) -> str | None:
    """Return a format that is read from bytes, or None for what may be text. Refuse the rest."""
    named = _KIND_BY_SUFFIX.get(suffix)
    kind = _container(data)
    if kind == "zip":
        kind = _zip_kind(data) or (named if named not in (None, "mail", *TEXT_FORMATS) else "archive")
    elif kind == "ole":
        streams = (kind for name, kind in _OLE_STREAMS.items() if name.encode("utf-16-le") in data)
        kind = named if named in _REFUSALS else next(streams, "office")
    elif kind is None and data.startswith(_COMPRESSED):
        kind = "archive"
    elif kind is None and named in (None, "text", "outlook") and is_mail(data):
        kind = "mail"
    kind = kind or named
    if kind in _REFUSALS:
        _refuse(kind)
    return None if kind in TEXT_FORMATS else kind


def text_format(text: str, suffix: str, *, guess_markdown: bool) -> str:
    """Return the format of a decoded file. Refuse data that is not prose."""
    head = text[:_SAMPLE].lstrip("\ufeff \t\r\n")
    kind = _KIND_BY_SUFFIX.get(suffix)
    if kind in (None, "text"):
        kind = _match_opening(_OPENINGS, head) or kind
    if kind is None and may_be_saved_mail(head.partition("\n\n")[0]):
        kind = "text"
    if kind is None and guess_markdown and re.search(_MARKDOWN_SIGN, head):
        kind = "markdown" if _match_opening(_OPENINGS_WITHOUT_SUFFIX, head) in (None, "html") else None
    if kind is None:
        kind = _match_opening(_OPENINGS_WITHOUT_SUFFIX, head) or ("table" if _is_table(head) else "text")
    if kind in _REFUSALS:
        _refuse(kind)
    return kind


def may_be_saved_mail(text: str) -> bool:
    """A quick look, which spares other text the mail reader's imports."""
    head = "\n" + text[:_SAMPLE]
    return any(f"\n{label}{colon}" in head for label in SENDER_LABEL.split("|") for colon in (":", " :"))


def _container(head: bytes) -> str | None:
    return next((kind for kind, signature in _CONTAINERS.items() if re.match(signature, head)), None)


def is_mail(data: bytes) -> bool:
    head = data[:_SAMPLE]
    has_sender = head.startswith(b"From ") or b"from:" in head.lower()
    return has_sender and bool(re.match(_MAIL_HEADER, head))


def _match_opening(openings: dict[str, str], head: str) -> str | None:
    return next((kind for kind, opening in openings.items() if re.match(opening, head)), None)


def _zip_kind(data: bytes) -> str | None:
    from beamcli.documents.archive import open_archive

    with open_archive(data, "a whole document or ZIP file") as archive:
        for prefix, kind in _ZIP_MEMBERS.items():
            if any(name.startswith(prefix) for name in archive.names):
                return kind
        if {"mimetype", "META-INF/manifest.xml"} & archive.names:
            declared = archive.member("mimetype") if "mimetype" in archive.names else b".text"
            return next(
                (kind for end, kind in _OPENDOCUMENT_TYPES.items() if end in declared), "other document"
            )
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
