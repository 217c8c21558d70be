"""The output's format: a line holds a document's `--json` fields, and under `batch` how it was made."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from beamcli.batch.entry import Entry, key_of
from beamcli.batch.settings import BatchSettings
from beamcli.errors import OutputError
from beamcli.render.summaries import json_line
from beamcli.results import Failure, Summary

VERSION = 1

_OPENING = b'{"id": '
_AFTER_ID = re.compile(rb'\{"id": (?:"(?:[^"\\]|\\.)*+"|[^",]++), (.*)')


@dataclass(frozen=True, kw_only=True)
class Stamp:
    """What a later run needs to know of a line."""

    key: str
    digest: str | None
    failed_in: str | None  # for an error, the input that it is about
    source: str | None  # for a summary, where its text came from; 0.1.0 did not record it
    own_words: bool = False  # a paraphrase from an earlier release, in a run that quotes


class NotOurs(Exception):
    """A line that no batch wrote."""


def write_line(entry: Entry, result: Summary | Failure, settings: BatchSettings, source: str) -> bytes:
    about: dict[str, Any] = {"version": VERSION, "kind": entry.kind, "digest": entry.digest}
    if isinstance(result, Failure):
        about["input"] = entry.input
    else:
        about["settings"] = settings.recorded
        about["source"] = source
    return f"{json_line({**result.to_json(), 'id': entry.id, 'batch': about})}\n".encode()


def read_line(line: bytes, settings: BatchSettings, name: object) -> Stamp:
    """Raises OutputError for a line of ours that this run must not stand beside."""
    try:
        record = json.loads(line)
        about = record["batch"]
        if about["version"] != VERSION and "kind" in about:
            raise OutputError(
                f"{name} is in batch format {about['version']}, and this beamcli writes {VERSION}; "
                "name another --output"
            )
        failed = "error" in record
        if not failed:
            settings.check(dict(about["settings"]), name)
        return Stamp(
            key=key_of(about["kind"], record["id"]),
            digest=about["digest"] and str(about["digest"]),
            failed_in=str(about["input"]) if failed else None,
            source=str(about["source"]) if "source" in about else None,
            own_words=not failed and settings.quotes_unlike(about["settings"]),
        )
    except (ValueError, LookupError, TypeError, RecursionError):
        raise NotOurs from None


def is_torn(line: bytes, *, after_ours: bool) -> bool:
    """Whether a last line with no end is the start of one of ours. Alone, it must look more like one."""
    with suppress(ValueError, RecursionError):
        json.loads(line)
        return False
    if after_ours:
        # A power cut can leave zeros in place of what was written.
        return line.startswith((b"{", b"\0"))
    line = line.rstrip(b"\0")
    if match := _AFTER_ID.match(line):
        return any(key.startswith(match[1][: len(key)]) for key in (b'"summary": ', b'"error": '))
    return bool(line) and _OPENING.startswith(line[: len(_OPENING)])
