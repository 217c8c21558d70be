"""Follows one text through one finished search."""

from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import count

from beamcli.engines.model import Model
from beamcli.errors import OptionError
from beamcli.lab.explain.expected import read_ending
from beamcli.lab.explain.pieces import score_pieces, side_by_side
from beamcli.lab.explain.quotations import as_written, spell
from beamcli.lab.explain.reruns import Blockage, continue_from, pass_guards, smallest_width
from beamcli.lab.explain.results import Difference, ErrorType, Explanation, Piece, ScoredText
from beamcli.lab.explain.spelling import HOPELESS, Speller
from beamcli.lab.explain.wording import in_words
from beamcli.search.loop import Outcome
from beamcli.search.settings import Beam, Tokens
from beamcli.summary.assemble import summaries
from beamcli.summary.pipeline import Run
from beamcli.summary.vocabulary import vocabulary_of
from beamcli.text.folding import fold

MAX_TEXT_TOKENS = 400
# Float32 sums vary by about this much with the shape of a pass, so a smaller lead is none.
_TIE = 1e-4


class Follower:
    """Each method that takes an `Explanation` gives it back with more filled in."""

    def __init__(self, run: Run, passage: int, model: Model) -> None:
        """`run` was recorded, and has ended."""
        self._plan = plan = replace(run.plan, passages=(run.plan.passages[passage],))
        self._model, self._tree, self._kept = model, run.jobs[passage].tree, run.histories[passage]
        self._passage = passage if len(run.jobs) > 1 else None
        self._settings = plan.passages[0].settings
        self._quoting = plan.passages[0].quoting
        self._sentences: list[str] = []  # of the text in question, where the search quotes
        self._printed = self._print(run.outcome(passage))
        self._finals = run.outcome(passage).beams
        self._winner = self._finals[0]
        # Every beam that held a slot: the latest first, and of those the best.
        self._history = [beam for kept in reversed(self._kept) for beam in kept]

    def explain_winner(self) -> Explanation:
        return self.explain(self._printed[self._winner.tokens])

    def explain(self, expected: str) -> Explanation:
        winner = self._winner
        found = self._follow(
            Explanation(
                id=self._plan.document.id,
                verdict="winner",
                text=expected,
                winner=self._printed[winner.tokens],
                winner_score=winner.score,
                winner_rank_score=self._rank(winner),
                winner_pieces=self._pieces(winner.tokens),
                passage=self._passage,
            )
        )
        beside = found.winner_pieces[: len(found.pieces)] if found.prefix else found.winner_pieces
        found = replace(found, stretches=tuple(side_by_side(found.pieces, beside)))
        return replace(found, message=in_words(found))

    def _follow(self, found: Explanation) -> Explanation:
        expected = found.text
        # Printing can add or drop sentences, so a printed summary is looked up before it is spelt.
        for same in (str, fold):
            for beam in self._finals:
                if same(expected) in (same(self._printed[beam.tokens]), same(self._decode(beam.tokens))):
                    return self._final(found, beam)
        words, unfinished = read_ending(expected)
        if len(self._model.tokenizer.encode(words)) > MAX_TEXT_TOKENS:
            raise OptionError(f"--text has over {MAX_TEXT_TOKENS} tokens; give its first few sentences")
        if self._quoting and self._plan.survey:
            self._sentences = as_written(words, self._quoting, self._plan.survey)
            words = " ".join(self._sentences)
        speller = Speller(self._as_shown(words), self._model.tokenizer, cleaned=bool(self._plan.survey))
        if character := speller.unspellable():
            return replace(found, verdict="unspellable", character=character)
        return self._unfinished(found, speller) if unfinished else self._finished(found, speller)

    def _final(self, found: Explanation, beam: Beam) -> Explanation:
        found = replace(self._scored(found, beam.tokens), place=self._finals.index(beam) + 1)
        if beam is self._winner:
            return replace(found, verdict="winner")
        found = replace(found, differences=self._differences(beam.tokens))
        return replace(found, verdict="finished_lower", model_prefers=False, error_type="model")

    def _finished(self, found: Explanation, speller: Speller) -> Explanation:
        if final := next((beam for beam in self._finals if speller.is_spelt_by(beam.tokens)), None):
            return self._final(found, final)
        visited, best = map(self._as_searched, self._spellings(speller, self._settings.ends))
        # A search error in any spelling is a search error.
        tokens = best if self._beats_winner(best) else visited
        found = self._fate(self._scored(found, tokens), tokens)
        if found.verdict == "too_long":
            return found
        return self._judged(replace(found, differences=self._differences(tokens)), tokens, speller)

    def _unfinished(self, found: Explanation, speller: Speller) -> Explanation:
        tokens, heir = self._opening(speller)
        found = replace(self._scored(found, tokens), prefix=True)
        if heir is self._winner:
            return replace(found, verdict="winner_prefix", place=1)
        if heir is not None and heir in self._finals:
            return replace(self._scored(self._final(found, heir), tokens), continuation=self._described(heir))
        found = self._fate(found, self._last_try(heir) if heir else tokens)
        states = pass_guards(tokens, self._settings)
        if isinstance(states, Blockage) or found.verdict == "too_long":
            return found
        ending = continue_from(self._tree, self._settings, Beam(tokens, found.score or 0.0, False, states))
        return self._judged(replace(found, continuation=self._described(ending)), ending.tokens, speller)

    def _opening(self, speller: Speller) -> tuple[Tokens, Beam | None]:
        """An unfinished text's tokens, and the beam that took them furthest, if any had them all."""

        def heirs() -> Iterator[tuple[Tokens, Beam]]:
            for beam in self._history:
                if speller.covers(beam.tokens):
                    end = next(end for end in count() if speller.covers(beam.tokens[:end]))
                    yield beam.tokens[:end], beam

        exact = next((heir for heir in heirs() if speller.is_spelt_by(heir[0])), None)
        opening = exact or (self._spellings(speller, set())[0], None)
        # The text may stop in the middle of a piece: "la" is the start of "lazy", but "it" is not of "its".
        loose = next(heirs(), opening)
        gain = self._tree.log_prob((), loose[0]) - self._tree.log_prob((), opening[0])
        return loose if gain > HOPELESS else opening

    def _fate(self, found: Explanation, tokens: Tokens) -> Explanation:
        """Where the search, which did not end on `tokens`, lost them."""
        if isinstance(block := pass_guards(tokens, self._settings), Blockage):
            found = replace(found, blocked_at=block.step, guard=block.guard, reason=block.reason)
        for step, kept in enumerate(self._kept):
            if step == found.blocked_at:
                return replace(found, verdict="blocked")
            if all(beam.tokens != tokens[:step] for beam in kept):
                return replace(
                    found,
                    verdict="pruned",
                    pruned_at=step,
                    margin=self._rank(kept[-1]) - self._rank_of(tokens[:step]),
                    owed=self._owed(tokens[:step]),
                    rivals=tuple(map(self._described, kept)),
                )
        return replace(found, verdict="too_long", error_type="length")

    def _owed(self, tokens: Tokens) -> int | None:
        states = pass_guards(tokens, self._settings)
        return sum(seeker.owed(states[at]) for at, seeker in self._settings.seekers) or None

    def _judged(self, found: Explanation, tokens: Tokens, speller: Speller) -> Explanation:
        """Whose fault it is that `tokens` did not win."""

        def finds(outcome: Outcome) -> bool:
            best, printed = next(iter(self._print(outcome).items()))
            if found.prefix:
                return speller.covers(best) and self._beats_winner(best)
            return speller.is_spelt_by(best) or speller.is_same(self._as_shown(printed))

        prefers = self._beats_winner(tokens)
        error: ErrorType = "search" if prefers else "model"
        if prefers and isinstance(pass_guards(tokens, self._settings), Blockage):
            error = "guard"
        elif prefers and len(tokens) > self._settings.max_length:
            error = "length"
        width = smallest_width(self._tree, self._settings, speller.fits, finds) if error == "search" else None
        return replace(found, model_prefers=prefers, error_type=error, found_at_beam=width)

    def _scored(self, found: Explanation, tokens: Tokens) -> Explanation:
        pieces = self._pieces(tokens)
        score = pieces[-1].score if pieces else 0.0
        rank_score = self._settings.rank_score(score, len(tokens))
        return replace(found, token_ids=list(tokens), pieces=pieces, score=score, rank_score=rank_score)

    def _differences(self, tokens: Tokens) -> tuple[Difference, ...]:
        """The costliest first."""

        def words(side: tuple[Piece, ...]) -> str:
            return self._decode(tuple(piece.token_id for piece in side)) or "".join(p.piece for p in side)

        # Under a length penalty a token is worth having if it is likelier than the winner's average.
        credit = -self._settings.length_penalty * self._winner.score / max(len(self._winner.tokens), 1)
        differences = [
            Difference(
                step=(stretch.ours or stretch.theirs)[0].step,
                text=words(stretch.ours),
                winner=words(stretch.theirs),
                cost=stretch.cost(credit),
            )
            for stretch in side_by_side(self._pieces(tokens), self._pieces(self._winner.tokens))
            if not stretch.same
        ]
        return tuple(sorted(differences, key=lambda difference: -difference.cost))

    def _spellings(self, speller: Speller, ends: Set[int]) -> tuple[Tokens, Tokens]:
        if self._quoting:
            tokens = spell(self._sentences, self._quoting, self._tree, self._settings.forced)
            return (tokens + tuple(ends)[:1],) * 2
        visited = (beam.tokens for beam in self._history)
        return speller.likeliest(self._tree, self._settings.forced, ends, visited)

    def _last_try(self, beam: Beam) -> Tokens:
        """The best candidate that a beam put up in the step that it did not survive."""
        one_step = replace(self._settings, max_length=len(beam.tokens) + 1)
        return continue_from(self._tree, one_step, beam).tokens

    def _as_searched(self, tokens: Tokens) -> Tokens:
        """A text that just fills the search's steps needs no end token."""
        return tokens[:-1] if len(tokens) == self._settings.max_length + 1 else tokens

    def _as_shown(self, text: str) -> str:
        """The document's rare characters reach the model as stand-ins, which printing turns back."""
        if not self._plan.survey:
            return text
        stand_in = vocabulary_of(self._model.tokenizer).stand_in
        known = (character for character in set(text) if character in self._plan.document.text)
        return text.translate({ord(character): stand_in(character) or character for character in known})

    def _print(self, outcome: Outcome) -> dict[Tokens, str]:
        """A search's results, as `summarize` orders and prints them."""
        printed = summaries(self._plan, [outcome], self._model)
        return {tuple(summary.token_ids or ()): " ".join(summary.summary.split()) for summary in printed}

    def _described(self, beam: Beam) -> ScoredText:
        return ScoredText(
            text=self._decode(beam.tokens),
            last_piece=self._model.tokenizer.piece(beam.tokens[-1]),
            score=beam.score,
            rank_score=self._rank(beam),
        )

    def _beats_winner(self, tokens: Tokens) -> bool:
        return self._rank_of(tokens) > self._rank(self._winner) + _TIE

    def _pieces(self, tokens: Tokens) -> tuple[Piece, ...]:
        return score_pieces(self._tree, tokens, self._settings, self._model.tokenizer)

    def _rank_of(self, tokens: Tokens) -> float:
        return self._settings.rank_score(sum(piece.gain for piece in self._pieces(tokens)), len(tokens))

    def _rank(self, beam: Beam) -> float:
        return self._settings.rank_score_of(beam)

    def _decode(self, tokens: Tokens) -> str:
        return self._model.tokenizer.decode(tokens).strip()
