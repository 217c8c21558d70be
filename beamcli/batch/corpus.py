"""Files, folders, URLs, JSON Lines and tables as one stream of entries."""

import hashlib
import os
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from beamcli.batch.entry import Entry, failing, text_digest
from beamcli.batch.json_lines import read_json_lines
from beamcli.batch.records import Fields
from beamcli.batch.tables import opens_like_table, read_table
from beamcli.documents import find_documents, read_document
from beamcli.documents.formats import is_container
from beamcli.documents.limits import MAX_CONTAINER_BYTES, MEGABYTE
from beamcli.documents.sources import is_url
from beamcli.errors import InputError
from beamcli.filesystem import identity

_RECORD_SUFFIXES = (".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_HEAD = 4096
# `{"`, after any byte-order mark and among the zeros of UTF-16.
_RECORD_START = re.compile(rb'[\xef\xbb\xbf\xff\xfe\0\s]*\{[\0 ]*"')


@dataclass(frozen=True, kw_only=True)
class Corpus:
    inputs: Sequence[str]
    fields: Fields
    format: str | None
    encoding: str | None
    raw: bool

    def entries(self, output: Path) -> Iterator[Entry]:
        """`output` is passed over, since it may lie in one of the folders."""
        for path in find_documents(self.inputs):
            if path == "-" or not (own := identity(output)) or identity(path) != own:
                yield from self.entries_in(path)

    def entries_in(self, path: str) -> Iterator[Entry]:
        whole = partial(Entry, id=path, kind="file", input=path)
        load = partial(read_document, path, format=self.format, encoding=self.encoding, raw=self.raw)
        try:
            if is_url(path):
                # Only fetching a page shows whether it has changed. Its markup changes more than its text.
                page = load()
                yield whole(digest=text_digest(page.text), load=lambda: page)
            elif read_records := self._record_reader(path):
                yield from read_records(path, self.fields, encoding=self.encoding, raw=self.raw)
            else:
                yield whole(digest=self._digest(path), load=load)
        except InputError as error:
            yield whole(load=failing(str(error)))

    def _record_reader(self, path: str) -> Callable[..., Iterator[Entry]] | None:
        """None for a file that is one document."""
        if path == "-":
            return read_json_lines
        try:
            mode = os.stat(path).st_mode  # noqa: PTH116 (Path takes "" for the current folder)
            if not stat.S_ISREG(mode):
                # A pipe cannot be looked into and then read from its start.
                return None if stat.S_ISDIR(mode) else read_json_lines
            with Path(path).open("rb") as file:
                head = file.read(_HEAD)
        except (OSError, ValueError):
            # Reading it as a document will name the cause.
            return None
        if path.lower().endswith(_RECORD_SUFFIXES):
            return read_json_lines
        # A workbook that was only renamed to .csv is a container.
        if self.format is not None or is_container(head):
            return None
        if _RECORD_START.match(head):
            return read_json_lines
        is_table = path.lower().endswith(_TABLE_SUFFIXES) or opens_like_table(head, self.fields)
        return read_table if is_table else None

    def _digest(self, path: str) -> str | None:
        """Of the file's bytes, and of the flags that decide what text they give."""
        digest = hashlib.sha256(ascii((self.format, self.encoding)).encode())
        try:
            with Path(path).open("rb") as file:
                while file.tell() <= MAX_CONTAINER_BYTES and (block := file.read(MEGABYTE)):
                    digest.update(block)
        except (OSError, ValueError):
            return None
        return digest.hexdigest()
