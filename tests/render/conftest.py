import math
from types import SimpleNamespace

import pytest

from beamcli import Document, Options, Summary, read_document
from beamcli.events import Begin, End, Reading
from beamcli.render.trace import open_trace
from beamcli.search.events import Labels
from beamcli.search.loop import Search
from beamcli.search.settings import SearchSettings


@pytest.fixture(scope="session")
def fox(summarizer, samples):
    return list(summarizer.events(read_document(samples / "wiki-fox.txt"), beam=4, raw=True))


@pytest.fixture(scope="session")
def buffalo(summarizer, samples):
    """With guards, decay and a length penalty."""
    return list(summarizer.events(read_document(samples / "wiki-buffalo.txt"), beam=4, decay=True))


@pytest.fixture(scope="session")
def long_run(summarizer, samples):
    text = "\n\n".join(path.read_text("utf-8") for path in sorted(samples.glob("*.txt")))
    events = list(summarizer.events(Document("long.txt", text * 2), beam=2, words=160))
    assert len(events[0].passages) > 1
    return events


class StrikeAllAfter:
    name = "wall"

    def __init__(self, steps):
        self.steps = steps

    def start(self):
        return 0

    def advance(self, state, token):
        return state + 1

    def strike(self, state, token):
        return "nothing gets past" if state >= self.steps else None


@pytest.fixture(scope="session")
def scripted():
    """The events of a real search, where `next_pieces` maps a text to its next pieces' probabilities."""

    def run(next_pieces, *, beam=2, steps=6, wall=None, name="notes.txt", text="Some text.", decay=False):
        pieces = ["</s>"]

        def row_after(parent):
            table = next_pieces("".join(pieces[token] for token in parent.tokens))
            pieces.extend(piece for piece in table if piece not in pieces)
            choices = [(pieces.index(piece), math.log(p) if p else -math.inf) for piece, p in table.items()]
            choices.sort(key=lambda choice: -choice[1])
            return SimpleNamespace(
                likeliest=lambda count, temperature: choices[:count], entropy=lambda _: 1.0
            )

        guards = () if wall is None else (StrikeAllAfter(wall),)
        settings = SearchSettings(width=beam, max_length=steps, ends={0}, guards=guards, decay=decay)
        search = Search(settings, Labels(name, 0, pieces.__getitem__))
        options = Options(beam=beam, max_length=steps, raw=True, decay=decay)
        events = [Begin(Document(name, text), "table", "none", options, (Reading(((0, len(text)),), 3),))]
        while search.live:
            events.append(search.step(row_after))
        best = search.results()[0]
        written = "".join(pieces[token] for token in best.tokens if token).replace("▁", " ").strip()
        result = {"summary": written, "score": best.score, "token_ids": list(best.tokens), "finish": "eos"}
        return [*events, End(Summary(id=name, warnings=[], **result))]

    return run


@pytest.fixture(scope="session")
def comeback(scripted):
    """Beam 2 after step 1, "b", goes on to win."""
    table = {
        "": {"▁a": 0.6, "▁b": 0.4},
        "▁a": {"▁c": 0.4, "▁d": 0.3},
        "▁b": {"▁e": 0.9, "▁c": 0.1},
        "▁b▁e": {"</s>": 0.9, "▁f": 0.1},
        "▁a▁c": {"▁g": 0.8, "</s>": 0.1},
        "▁a▁c▁g": {"</s>": 1.0},
    }
    return scripted(table.__getitem__)


@pytest.fixture(scope="session")
def play():
    def run(events, style=None, file=None):
        with open_trace(style, file) as listener:
            for event in events:
                listener(event)
        return file

    return run
