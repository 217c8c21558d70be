"""The search itself: a stepper that is told each live beam's next-token probabilities."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from beamcli.search.events import Labels, Step
from beamcli.search.pool import Pool, Rows
from beamcli.search.settings import Beam, SearchSettings
from beamcli.search.strategies.beam import KeepBest
from beamcli.search.strategies.strategy import Strategy

PLAIN = KeepBest()


class Proof(NamedTuple):
    """What a best-first search can say of its result."""

    proved: bool
    bound: float  # the highest rank score that an unexplored prefix could reach
    beam_score: float  # of the beam search's winner
    expanded: int


class Outcome(NamedTuple):
    beams: Sequence[Beam]  # best first
    blocked: bool
    steps: int
    proof: Proof | None = None


class Search:
    def __init__(
        self,
        settings: SearchSettings,
        labels: Labels | None = None,
        strategy: Strategy = PLAIN,
        *,
        start: Beam | None = None,
        watch: Callable[[Sequence[Beam]], object] | None = None,
    ) -> None:
        """`watch` is shown the beams after each step, and ends the search by returning something true."""
        self.settings = settings
        self.labels = labels
        self.beams = [start or settings.start()]
        self.live = [beam for beam in self.beams if not settings.is_complete(beam)]
        self.steps = len(self.beams[0].tokens)
        self.slots = strategy.slots(settings.width)
        self.blocked = False  # the guards left no beam a token
        self._strategy = strategy
        self._watch = watch
        self._retired: list[Beam] = []
        self._drops_hopeless = (
            labels is None
            and self.slots == settings.width
            and not (settings.retire or settings.length_penalty or settings.seekers)
        )

    def step(self, rows: Rows) -> Step | None:
        """Extend the live beams by one token. There is an event only where the search has labels."""
        settings = self.settings
        self.steps += 1
        pool = Pool(settings, self.beams, self.steps, rows, self.labels)
        kept, pruned = self._strategy.choose(pool)
        if self.slots < settings.width or settings.seekers:
            kept.sort(key=pool.rank_score, reverse=True)
        self.blocked = not kept
        if kept:
            self.beams = [pool.grow(offer) for offer in kept]
            if settings.retire:
                self._retired += [beam for beam in self.beams if beam.finished]
            elif self._drops_hopeless:
                self._drop_hopeless()
        is_stopped = self._watch is not None and self._watch(self.beams)
        over = is_stopped or self.blocked or self.steps >= settings.max_length
        self.live = [] if over else [beam for beam in self.beams if not beam.finished]
        return pool.describe(self.labels, kept, pruned) if self.labels else None

    def contests(self) -> list[tuple[list[Beam], int]]:
        """The live beams that compete with each other, and for how many slots."""
        groups: dict[int, list[Beam]] = {}
        for beam in self.beams if self.live else ():
            groups.setdefault(beam.group, []).append(beam)
        return [
            (live, self.slots - len(beams) + len(live))
            for beams in groups.values()
            if (live := [beam for beam in beams if not beam.finished])
        ]

    def results(self) -> list[Beam]:
        """The beams that the search ends with, best first, but each group's best before any second."""
        standing = [beam for beam in self.beams if not (beam.finished and self.settings.retire)]
        ranked = sorted(self._retired + standing, key=self.settings.rank_score_of, reverse=True)
        leaders = {beam.group: beam for beam in reversed(ranked)}
        return sorted(ranked, key=lambda beam: beam is not leaders[beam.group])

    def outcome(self) -> Outcome:
        return Outcome(self.results(), self.blocked, self.steps)

    def _drop_hopeless(self) -> None:
        """Without a length penalty scores only fall, so nothing behind the wanted results can overtake them.

        Nor can it take a slot from a beam ahead of it. Those results stay exactly the same.
        """
        if (wanted := self.settings.wanted) is not None:
            finished = [beam.score for beam in self.beams if beam.finished]
            if len(finished) >= wanted:
                self.beams = [beam for beam in self.beams if beam.score >= finished[wanted - 1]]
