"""How much a document may hold."""

from beamcli.errors import InputError

MEGABYTE = 1_000_000
MAX_TEXT_BYTES = 50 * MEGABYTE
# A PDF or an archive may be mostly pictures, which are never unpacked.
MAX_CONTAINER_BYTES = 300 * MEGABYTE


def check_text_size(size: int, when: str = "") -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(
            f"holds more than {MAX_TEXT_BYTES // MEGABYTE} MB of text{when}; split it into smaller documents"
        )
