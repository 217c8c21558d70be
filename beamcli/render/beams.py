"""Rebuilds the beams from a search's steps, for every view."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from beamcli.events import SPACE_MARK, Begin, Candidate, Draw, PassedOver, Probe, Step, Strike
from beamcli.results import Failure, Summary

# More characters than any view shows of a beam's end.
_TAIL = 120
_START = Candidate(0, None, None, 1.0, 0.0, 1.0, 0.0, 0.0, "kept")


@dataclass(frozen=True, eq=False, slots=True)
class Survivor:
    """A sequence that held a slot: its parent's pieces and one more."""

    parent: "Survivor | None" = None
    candidate: Candidate = _START
    step: int = 0
    place: int = 1  # in its step's ranking, from 1
    tail: str = ""
    rival: Candidate | PassedOver | None = None  # the likeliest other piece that its parent could take
    cut: float | None = None  # the rank score of the best pruned candidate that it competed with

    @property
    def piece(self) -> str:
        return self.candidate.piece or ""

    @property
    def finished(self) -> bool:
        return self.candidate.fate == "finished"

    def path(self) -> list["Survivor"]:
        """A node for each piece, from the first to this one."""
        nodes, node = [], self
        while node.parent:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def text(self) -> str:
        return spelt("".join(node.piece for node in self.path())).lstrip()


@dataclass(frozen=True, slots=True)
class Branching:
    """What became of one beam in one step. Places and beam numbers count from 1."""

    number: int
    node: Survivor
    candidates: list[tuple[int, Candidate]] = field(default_factory=list)  # with their places, best first
    struck: list[Strike] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    draws: list[tuple[Candidate, Draw]] = field(default_factory=list)


@dataclass(frozen=True)
class BeamTurn:
    """A step, with the beams that entered it and those that left it."""

    step: Step
    beams: list[Branching]
    survivors: list[Survivor]

    def entropy(self, beam: Branching) -> float | None:
        return self.step.entropy[beam.number - 1] if self.step.entropy else None

    def knocked_out(self) -> list[Candidate]:
        """The pruned candidates that would have had a slot but for this step's decay and tolls."""
        candidates, lost = self.step.candidates, []
        for group in sorted({own.group for own in candidates if _is_charged_and_pruned(own)}):
            rivals = sorted((own for own in candidates if own.group == group), key=_uncharged, reverse=True)
            slots = sum(own.fate != "pruned" for own in rivals)
            lost += [own for own in rivals[:slots] if _is_charged_and_pruned(own)]
        return lost


class Trail:
    """The beams of one passage's search."""

    def __init__(self, passage: int) -> None:
        self.passage = passage
        self.beams = [Survivor()]

    def follow(self, step: Step) -> BeamTurn:
        beams = [Branching(number, node) for number, node in enumerate(self.beams, 1)]
        for place, candidate in enumerate(step.candidates, 1):
            beams[candidate.parent].candidates.append((place, candidate))
        for strike in step.struck:
            beams[strike.parent].struck.append(strike)
        for passed in step.passed_over:
            beams[passed.parent].passed_over.append(passed)
        draws = {draw.group: draw for draw in step.draws}
        for candidate in step.candidates:
            if candidate.group in draws:
                beams[candidate.parent].draws.append((candidate, draws[candidate.group]))
        survivors = list(_survivors(step, beams))
        # When the guards leave no candidate, the search ends on the beams that it had.
        self.beams = survivors or self.beams
        return BeamTurn(step, beams, survivors)


def _survivors(step: Step, beams: list[Branching]) -> Iterator[Survivor]:
    pruned = [candidate for candidate in step.candidates if candidate.fate == "pruned"]
    # Where tolls decide, a lead in rank score says nothing.
    cuts = (
        {}
        if any(own.toll for own in step.candidates)
        else {own.group: own.rank_score for own in pruned[::-1]}
    )
    for place, candidate in enumerate(step.candidates, 1):
        beam = beams[candidate.parent]
        if candidate.fate == "pruned":
            return
        if candidate.piece is None:
            yield beam.node
        else:
            others: list[Candidate | PassedOver] = [*beam.passed_over]
            others += (other for _, other in beam.candidates if other.token_id != candidate.token_id)
            rival = max(others, key=lambda other: other.p, default=None)
            tail = (beam.node.tail + spelt(candidate.piece))[-_TAIL:]
            yield Survivor(beam.node, candidate, step.step, place, tail, rival, cuts.get(candidate.group))


def _is_charged_and_pruned(candidate: Candidate) -> bool:
    return candidate.fate == "pruned" and (candidate.decay != 1 or candidate.toll > 0)


def _uncharged(candidate: Candidate) -> float:
    """The rank score that it would have competed on."""
    score = candidate.score - candidate.logp * (candidate.decay - 1)
    return score * candidate.rank_score / candidate.score if candidate.score else score


def spelt(pieces: str) -> str:
    return pieces.replace(SPACE_MARK, " ")


class View(Protocol):
    """One way to show a run. A view overrides the calls that it needs."""

    def begin(self, begin: Begin) -> None:
        return

    def begin_passage(self, begin: Begin, trail: Trail) -> None:
        return

    def step(self, turn: BeamTurn) -> None:
        return

    def end_passage(self, trail: Trail) -> None:
        return

    def probe(self, probe: Probe) -> None:
        """Comes after its passage has ended."""
        return

    def fail(self, failure: Failure) -> None:
        return

    def end(self, summary: Summary) -> None:
        return

    def close(self) -> None:
        """Called last, even where the run was cut short."""
        return
