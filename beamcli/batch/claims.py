"""An id belongs to the input that gave its summary, so another input cannot replace that by chance."""

import json
from dataclasses import replace

from beamcli.batch.corpus import Corpus
from beamcli.batch.entry import PIPE, Entry, failing
from beamcli.batch.lines import Stamp
from beamcli.batch.output import OutputFile


class Claims:
    def __init__(self, corpus: Corpus, output: OutputFile) -> None:
        self._corpus = corpus
        self._output = output
        self._recognized: dict[str, bool] = {}

    def checked(self, entry: Entry) -> Entry:
        """`entry`, or one that fails if its text would replace the summary of another input's."""
        earlier = self._output.summary_of(entry)
        if earlier is None or not entry.digest or self._is_same_input(entry, earlier):
            return entry
        id = json.dumps(entry.id, ensure_ascii=False)
        source = {PIPE: "an earlier pipe", None: "an earlier input"}.get(earlier.source, earlier.source)
        cause = (
            f"the id {id} has a summary of another text, from {source}; "
            "name another --output to keep both, or add --replace"
        )
        return replace(entry, load=failing(cause))

    def _is_same_input(self, entry: Entry, earlier: Stamp) -> bool:
        source = self._output.source_of(entry)
        if source == PIPE:
            return False
        if earlier.source is not None:
            return earlier.source == source
        return entry.kind == "file" or self._is_recognized(entry.input)

    def _is_recognized(self, input: str) -> bool:
        """0.1.0 recorded no sources. An input of its run is known by still holding one of its texts."""
        if input not in self._recognized:
            self._recognized[input] = any(
                earlier.source is None and earlier.digest == entry.digest
                for entry in self._corpus.entries_in(input)
                if (earlier := self._output.summary_of(entry))
            )
        return self._recognized[input]
