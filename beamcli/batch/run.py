"""Takes a corpus to its output, leaving out what is already there."""

import json
import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Protocol

from beamcli.batch.claims import Claims
from beamcli.batch.corpus import Corpus
from beamcli.batch.entry import Entry, bad_line, failing, key_of
from beamcli.batch.output import Leftovers, OutputFile
from beamcli.documents import Document
from beamcli.documents.sources import is_url
from beamcli.errors import InputError
from beamcli.results import Failure, Summary

SummarizeMany = Callable[[Iterator[Document | Failure]], Generator[Summary | Failure, None, None]]


class Watcher(Protocol):
    def advance(self) -> None:
        """One more entry is dealt with. Any thread may call this."""

    def fail(self, input: str, error: str) -> None: ...


@dataclass
class Tally:
    summarized: int = 0
    already_done: int = 0
    replaced: int = 0
    failed: int = 0
    kept_despite_failure: int = 0
    named_twice: int = 0
    warned: int = 0
    leftovers: Leftovers = Leftovers()  # noqa: RUF009 (a tuple)


def run_batch(
    corpus: Corpus,
    output: OutputFile,
    summarize_many: SummarizeMany,
    watcher: Watcher,
    *,
    take_over: bool = False,
) -> Tally:
    """With `take_over`, a text replaces the summary that has its id even if another input gave that."""
    tally = Tally()
    claims = Claims(corpus, output)
    under_way: deque[Entry] = deque()
    inputs_read = set(corpus.inputs)

    def documents() -> Iterator[Document | Failure]:
        for entry in _each_once(corpus.entries(output.path), output, tally):
            if entry.kind != "file":
                inputs_read.add(entry.input)
            if (earlier := output.summary_of(entry)) and earlier.digest == entry.digest:
                tally.already_done += 1
                watcher.advance()
                continue
            # Without `load`, which would keep the text in memory for as long as the result waits its turn.
            under_way.append(replace(entry, load=failing("was read already")))
            try:
                yield (entry if take_over else claims.checked(entry)).load()
            except InputError as error:
                yield Failure(id=str(entry.id), error=str(error))

    with closing(summarize_many(documents())) as results:
        for result in results:
            entry = under_way.popleft()
            if isinstance(result, Failure):
                result = replace(result, error=f"{entry.place}: {result.error}") if entry.place else result
                tally.failed += 1
                tally.kept_despite_failure += output.summary_of(entry) is not None
                watcher.fail(entry.input, result.error)
            else:
                tally.summarized += 1
                tally.warned += bool(result.warnings)
            output.put(entry, result)
            watcher.advance()
    tally.leftovers = output.finish(lambda name: name in inputs_read or _is_gone(name))
    tally.replaced = output.replaced
    return tally


def _is_gone(input: str) -> bool:
    return not (input == "-" or is_url(input) or os.path.lexists(input))


def _each_once(entries: Iterator[Entry], output: OutputFile, tally: Tally) -> Iterator[Entry]:
    """A record that repeats an id becomes a bad line. A file that is named twice is taken once."""
    for entry in entries:
        if (first := output.index.meet(entry)) is None:
            yield entry
            continue
        input, place = first
        same_file = key_of("file", input) == key_of("file", entry.input)
        if entry.kind == "record" and entry.place and not (same_file and place == entry.place):
            id = json.dumps(entry.id, ensure_ascii=False)
            where = place if same_file else f"{input}, {place}"
            repeat = bad_line(entry.input, entry.place, f"repeats the id {id} of {where}; give each its own")
            if output.index.meet(repeat) is None:
                yield repeat
                continue
        tally.named_twice += 1
