"""An engine that reads its logits from a table, and a search of it through the real driver."""

import math
import random
from dataclasses import dataclass

import numpy as np

from beamcli.search.driver import Job, drive
from beamcli.search.engine import Node
from beamcli.search.events import Labels
from beamcli.search.logits import Logits
from beamcli.search.loop import PLAIN, Search
from beamcli.search.settings import SearchSettings
from beamcli.search.tree import Tree

START, EOS = 99, 0
LABELS = Labels("document", 0, str)


class TableEngine:
    least_chance = 0.0
    sure_rows = 1

    def __init__(self, logits_after, free_rows=1):
        self.logits_after = logits_after
        self.free_rows = lambda sources: free_rows
        self.passes = 0
        self.held = set()

    def encode(self, source):
        return Node(cache=())

    def extend(self, nodes):
        self.passes += 1
        for node in nodes:
            assert node.parent in self.held or node.parent.cache == ()
            node.cache = (*node.parent.cache, node.token)
            self.held.add(node)
        return [Logits(np.array(self.logits_after(node.cache), np.float32)) for node in nodes]

    def release(self, nodes):
        for node in nodes:
            self.held.remove(node)


@dataclass(frozen=True)
class Forbid:
    tokens: frozenset
    after: int = 0
    name = "forbid"

    def start(self):
        return 0

    def advance(self, length, token):
        return length + 1

    def strike(self, length, token):
        return "forbidden" if length >= self.after and token in self.tokens else None


def table_of(rows):
    return TableEngine(lambda ids: [math.log(p or 1e-30) for p in rows.get(ids[-1], rows.get(None))])


def random_engine(seed, free_rows=1):
    def logits_after(ids):
        draw = random.Random(f"{seed}{ids[-2:]}")
        return [draw.gauss(0, 2) for _ in range(7)]

    return TableEngine(logits_after, free_rows)


def search(engine, labels=LABELS, source=(1, 2, 3, 4, 5, 6), strategy=PLAIN, **settings):
    job = Job(Tree(engine, source, START), Search(SearchSettings(ends={EOS}, **settings), labels, strategy))
    steps = list(drive([job]))
    return (
        [(beam.tokens, beam.score) for beam in job.search.results()[: settings.get("wanted")]],
        steps,
        job.search,
    )
