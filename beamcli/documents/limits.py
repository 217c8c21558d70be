"""How much a document may hold."""

from beamcli.errors import InputError

MEGABYTE = 1_000_000
MAX_TEXT_BYTES = 50 * MEGABYTE
# A PDF or an archive may be mostly pictures, which are never unpacked.
MAX_CONTAINER_BYTES = 300 * MEGABYTE
# Each line or paragraph takes a few hundred bytes, however short it is.
MAX_LINES = 2_000_000
# The libraries that read PPTX, DOC, RTF and OpenDocument hold a whole tree, at up to 2 kB a node.
MAX_OFFICE_BYTES = 20 * MEGABYTE
MAX_OFFICE_NODES = 500_000


def check_text_size(size: int, when: str = "") -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(
            f"holds more than {MAX_TEXT_BYTES // MEGABYTE} MB of text{when}; split it into smaller documents"
        )


def check_office_size(size: int) -> None:
    if size > MAX_OFFICE_BYTES:
        raise InputError(
            f"holds more than {MAX_OFFICE_BYTES // MEGABYTE} MB of text and markup; split it, or save a PDF"
        )


def check_office_nodes(count: int) -> None:
    if count > MAX_OFFICE_NODES:
        raise InputError(
            f"has more than {MAX_OFFICE_NODES:,} paragraphs and runs of text; split it, or save a PDF"
        )


def check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise InputError(f"has more than {MAX_LINES:,} lines or paragraphs; split it into smaller documents")
