"""The trace as plain text, one fact a line, for diff and grep. It does not depend on the terminal."""

from collections.abc import Callable, Iterator

from beamcli.events import Begin, Candidate, Probe
from beamcli.render import wording
from beamcli.render.beams import BeamTurn, Branching, Trail, View, spelt
from beamcli.render.text import visible
from beamcli.results import Summary


class LogView(View):
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write

    def begin(self, begin: Begin) -> None:
        settings = " ".join(f"{name}={value!r}" for name, value in begin.options.in_force().items())
        self._lines(f"document: {begin.document.id}", f"model: {begin.model}", f"settings: {settings}")

    def begin_passage(self, begin: Begin, trail: Trail) -> None:
        reading = begin.passages[trail.passage]
        spans = ", ".join(f"{start}-{end}" for start, end in reading.spans)
        which = f"passage {trail.passage + 1} of {len(begin.passages)}"
        self._lines("", f"{which}: {reading.tokens} tokens, characters {spans}")

    def step(self, turn: BeamTurn) -> None:
        beams = (line for beam in turn.beams for line in _beam(beam, turn.entropy(beam)))
        ranking = (_ranked(place, candidate) for place, candidate in enumerate(turn.step.candidates, 1))
        self._lines(
            "",
            f"step {turn.step.step}",
            *beams,
            f"  candidates: {len(turn.step.candidates)}",
            *ranking,
            *(f"  {wording.knocked_out(lost)}" for lost in turn.knocked_out()),
        )

    def end_passage(self, trail: Trail) -> None:
        beams = enumerate(trail.beams, 1)
        self._lines(
            "", *(f"final {place}  score {node.candidate.score:.5f}  {node.text()}" for place, node in beams)
        )

    def probe(self, probe: Probe) -> None:
        best = "none" if probe.best is None else f"{probe.best:.5f}"
        text = f"{'next' if probe.proved is None else 'winner'} {spelt(''.join(probe.pieces)).strip()}"
        self._lines(f"best-first {probe.expanded}  bound {probe.bound:.5f}  best {best}  {text}")
        if probe.proved is not None:
            self._lines(wording.probe_verdict(probe))

    def end(self, summary: Summary) -> None:
        passages = enumerate(summary.passages or (), 1)
        gave = (f"passage {place} gave: {passage.summary or 'nothing'}" for place, passage in passages)
        self._lines("", *gave, f"finish: {summary.finish}", f"summary: {summary.summary}", "")

    def _lines(self, *lines: str) -> None:
        self._write("".join(f"{visible(line)}\n" for line in lines))


def _beam(beam: Branching, entropy: float | None) -> Iterator[str]:
    yield f"  beam {beam.number}  score {beam.node.candidate.score:.5f}  {beam.node.text()}".rstrip()
    if not beam.node.finished:
        for _, candidate in sorted(beam.candidates, key=lambda placed: -placed[1].p):
            decay = f"  decay {candidate.decay:.5f}" if candidate.decay != 1 else ""
            yield f"    {candidate.p:.8f}  {candidate.piece}{decay}"
    for strike in beam.struck:
        yield f"    {strike.p:.8f}  {strike.piece}  struck by {strike.guard}: {strike.reason}"
    for passed in beam.passed_over:
        yield f"    {passed.p:.8f}  {passed.piece}  passed over"
    for draw in beam.draws:
        yield f"    {wording.drawn(*draw)}"
    if entropy is not None:
        yield f"    entropy {entropy:.3f} bits"


def _ranked(place: int, candidate: Candidate) -> str:
    rank = f"  rank {candidate.rank_score:.5f}" if candidate.rank_score != candidate.score else ""
    piece = "" if candidate.piece is None else f" + {candidate.piece}"
    origin = f"beam {candidate.parent + 1}{piece}"
    group = f"  group {candidate.group + 1}" if candidate.group else ""
    toll = f"  toll {candidate.toll:.5f}" if candidate.toll else ""
    return f"    {place:>2}  {candidate.fate:<8}  score {candidate.score:.5f}{rank}  {origin}{group}{toll}"
