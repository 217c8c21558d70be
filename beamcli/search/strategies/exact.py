"""Best-first search for the highest score of all, within a budget.

No token adds to a score, so a prefix's score bounds all that can follow it. The prefix with the highest
bound is extended first, and once no bound is above the best result, that result is proved. The order is not
step by step, so this runs after the loop, whose results it sets out to beat.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count

import numpy as np

from beamcli.search.events import Labels, Probe
from beamcli.search.logits import FIRST_FEW
from beamcli.search.loop import Outcome, Proof
from beamcli.search.pool import dictated
from beamcli.search.settings import Beam, SearchSettings
from beamcli.search.tree import Tree

_AT_ONCE = 16  # prefixes in a pass of the model
# The budget of memory: the model keeps its state for this many prefixes, and reads others again if need be.
MOST_HELD = 1024

_Child = tuple[int, float]  # a token, and the score with it


class BestFirst:
    def __init__(
        self, tree: Tree, settings: SearchSettings, budget: int, beaten: Outcome, labels: Labels | None = None
    ) -> None:
        self._tree, self._settings, self._budget = tree, settings, budget
        self._beaten, self._labels = beaten, labels
        self._found: list[Beam] = []
        self._expanded = 0
        # For each expanded prefix: minus the bound of its best untried child, that child, and the rest.
        self._waiting: list[tuple[float, int, Beam, _Child, Iterator[_Child]]] = []
        self._arrivals = count()
        for beam in filter(settings.is_complete, beaten.beams):
            self._record(beam)

    def run(self) -> Iterator[Probe]:
        """With labels, reports whenever the work has doubled or the best result has changed."""
        batch, reported, best = [self._settings.start()], 0, self._found[:1]
        while batch:
            self._expand(batch)
            batch = self._next_batch()
            if self._labels and batch and (self._expanded >= 2 * reported or self._found[:1] != best):
                reported, best = self._expanded, self._found[:1]
                yield self._probe(self._labels, batch[0], self._bound(batch[0].score, len(batch[0].tokens)))
        self._tree.keep_only_after([])
        if self._labels:
            outcome = self.outcome()
            assert outcome.proof
            last = self._probe(self._labels, outcome.beams[0], outcome.proof.bound)
            yield replace(last, proved=outcome.proof.proved)

    def outcome(self) -> Outcome:
        """Once `run` has ended."""
        beams, beaten = self._found or self._beaten.beams, self._beaten
        bound = -self._waiting[0][0] if self._waiting else self._settings.rank_score_of(beams[0])
        proved = bool(self._found) and not self._is_open()
        proof = Proof(proved, bound, beaten.beams[0].score, self._expanded)
        return Outcome(beams, beaten.blocked and not self._found, beaten.steps, proof)

    def _is_open(self) -> bool:
        """Whether some untried prefix could still be among the results."""
        wanted = self._settings.wanted or self._settings.width
        return bool(self._waiting) and (
            len(self._found) < wanted or -self._waiting[0][0] > self._settings.rank_score_of(self._found[-1])
        )

    def _next_batch(self) -> list[Beam]:
        settings = self._settings
        batch: list[Beam] = []
        while self._is_open() and len(batch) < min(_AT_ONCE, self._budget - self._expanded):
            _, _, parent, (token, score), others = heappop(self._waiting)
            self._queue(parent, others)
            if not settings.objection(parent, token):
                child = settings.extend(parent, token, score)
                if settings.is_complete(child):
                    self._record(child)
                else:
                    batch.append(child)
        return batch

    def _expand(self, batch: Sequence[Beam]) -> None:
        settings, tree = self._settings, self._tree
        if tree.held > MOST_HELD:
            soonest = [entry[2].tokens for entry in sorted(self._waiting)[: MOST_HELD // 8]]
            tree.keep_only_before([*soonest, *(beam.tokens[:-1] for beam in batch)], MOST_HELD // 2)
        for beam, row in zip(batch, tree.read([beam.tokens for beam in batch]), strict=True):
            choices = dictated(settings, beam, row)
            # An ending is tried at once, as each better result closes more of the search.
            ends = [(end, row.log_prob(end, settings.temperature)) for end in settings.ends]
            for token, logp in ends if choices is None else choices:
                if token in settings.ends and not settings.objection(beam, token):
                    self._record(settings.extend(beam, token, beam.score + logp))
            self._queue(beam, self._children(beam))
        self._expanded += len(batch)
        tree.logits.clear()

    def _children(self, beam: Beam) -> Iterator[_Child]:
        """Best first. Few are ever wanted, so a row is not kept, and is computed again for more."""
        given, wanted = 0, 4 * FIRST_FEW
        while children := self._best_children(beam, wanted)[given:]:
            yield from children
            if given + len(children) < wanted:
                return
            given, wanted = wanted, 16 * wanted

    def _best_children(self, beam: Beam, wanted: int) -> list[_Child]:
        settings, (row,) = self._settings, self._tree.read([beam.tokens])
        if (choices := dictated(settings, beam, row)) is None:
            # Decay can push back only the tokens that the beam already has.
            choices = row.likeliest(wanted + len(beam.tokens) * settings.decay, settings.temperature)
        tokens = np.array([token for token, _ in choices], dtype=np.intp)
        gains = np.array([logp for _, logp in choices]) * settings.decay_factors(beam.tokens, tokens)
        best = np.argsort(-gains, kind="stable")[:wanted]
        return list(zip(tokens[best].tolist(), (beam.score + gains[best]).tolist(), strict=True))

    def _queue(self, parent: Beam, children: Iterator[_Child]) -> None:
        if child := next(children, None):
            bound = self._bound(child[1], len(parent.tokens) + 1)
            heappush(self._waiting, (-bound, next(self._arrivals), parent, child, children))

    def _bound(self, score: float, length: int) -> float:
        """The highest rank score that a prefix could reach, were all its other tokens certain."""
        settings = self._settings
        return settings.rank_score(score, settings.max_length if settings.length_penalty > 0 else length)

    def _record(self, beam: Beam) -> None:
        if all(beam.tokens != known.tokens for known in self._found):
            ranked = sorted([*self._found, beam], key=self._settings.rank_score_of, reverse=True)
            self._found = ranked[: self._settings.wanted or self._settings.width]

    def _probe(self, labels: Labels, beam: Beam, bound: float) -> Probe:
        best = self._settings.rank_score_of(self._found[0]) if self._found else None
        pieces = tuple(map(labels.piece, beam.tokens))
        return Probe(labels.document, labels.passage, self._expanded, bound, best, pieces)
