"""Several documents as one, for `--combine`."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

from beamcli.documents import Document
from beamcli.documents.limits import MAX_TEXT_BYTES, MEGABYTE
from beamcli.errors import InputError

ID = "combined"
_BETWEEN = "\n\n"


@dataclass(frozen=True)
class Combined(Document):
    """`text` is the parts' texts in a row, which is what a trace shows. Citations point into the parts."""

    parts: tuple[tuple[int, Document], ...] = field(default=(), repr=False)  # each with its offset

    def locate(self, offset: int) -> tuple[str, int]:
        return "file", bisect_right(self.parts, offset, key=lambda part: part[0])


def combine(documents: Iterable[Document]) -> Combined:
    parts, offset = [], 0
    for document in documents:
        parts.append((offset, document))
        offset += len(document.text) + len(_BETWEEN)
        if offset > MAX_TEXT_BYTES:
            raise InputError(
                f"the documents hold over {MAX_TEXT_BYTES // MEGABYTE} MB of text; combine fewer"
            )
    return Combined(
        ID,
        _BETWEEN.join(document.text for _, document in parts),
        title=f"{len(parts):,} document{'s' * (len(parts) != 1)}",
        warnings=tuple(f"{document.id}: {warning}" for _, document in parts for warning in document.warnings),
        parts=tuple(parts),
    )
