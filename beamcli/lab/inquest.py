"""Follows one text through one finished search."""

from collections.abc import Iterator, Set
from dataclasses import replace
from itertools import count
from typing import Any

from beamcli.engines.model import Model
from beamcli.errors import OptionError
from beamcli.lab.expected import read_ending
from beamcli.lab.explanation import Difference, ErrorType, Explanation, ScoredText
from beamcli.lab.pieces import Piece, align, log_prob, score_pieces
from beamcli.lab.quotations import as_written, spell
from beamcli.lab.searches import Block, RecordedSearch, continue_from, pass_guards, smallest_width
from beamcli.lab.spelling import HOPELESS, Speller, fold
from beamcli.lab.verdicts import in_words
from beamcli.search.loop import Search
from beamcli.search.settings import Beam, Tokens
from beamcli.search.tree import Tree
from beamcli.summary.assemble import summaries
from beamcli.summary.plan import Plan
from beamcli.summary.vocabulary import vocabulary_of

MAX_TEXT_TOKENS = 400
# Float32 sums vary by about this much with the shape of a pass, so a smaller lead is none.
_TIE = 1e-4

Facts = dict[str, Any]  # some of an `Explanation`'s fields


class Inquest:
    def __init__(
        self, plan: Plan, model: Model, tree: Tree, search: RecordedSearch, passage: int | None = None
    ) -> None:
        """`plan` has one passage, which `search` has read to the end."""
        self._plan = plan
        self._model, self._tree, self._search, self._passage = model, tree, search, passage
        self._settings = plan.passages[0].settings
        self._quoting = plan.passages[0].quoting
        self._sentences: list[str] = []  # of the text in question, where the search quotes
        self._printed = self._print(search.with_every_result())
        self._finals = search.with_every_result().results()
        self._winner = self._finals[0]
        # Every beam that held a slot: the latest first, and of those the best.
        self._history = [beam for kept in reversed(search.kept) for beam in kept]

    def explain_winner(self) -> Explanation:
        return self._report(self._printed[self._winner.tokens], self._final(self._winner))

    def explain(self, expected: str) -> Explanation:
        # Printing can reorder or drop sentences, so a printed summary is looked up before it is spelt.
        for same in (str, fold):
            for beam in self._finals:
                if same(expected) in (same(self._printed[beam.tokens]), same(self._decode(beam.tokens))):
                    return self._report(expected, self._final(beam))
        words, unfinished = read_ending(expected)
        if len(self._model.tokenizer.encode(words)) > MAX_TEXT_TOKENS:
            raise OptionError(f"--text has over {MAX_TEXT_TOKENS} tokens; give its first few sentences")
        if self._quoting and self._plan.survey:
            self._sentences = as_written(words, self._quoting, self._plan.survey)
            words = " ".join(self._sentences)
        speller = Speller(self._as_shown(words), self._model.tokenizer, cleaned=bool(self._plan.survey))
        if character := speller.unspellable():
            return self._report(expected, {"verdict": "unspellable", "character": character})
        return self._report(expected, self._unfinished(speller) if unfinished else self._finished(speller))

    def _final(self, beam: Beam) -> Facts:
        facts = {**self._scored(beam.tokens), "place": self._finals.index(beam) + 1}
        if beam is self._winner:
            return {**facts, "verdict": "winner"}
        facts["differences"] = self._differences(beam.tokens)
        return {**facts, "verdict": "finished_lower", "model_prefers": False, "error_type": "model"}

    def _finished(self, speller: Speller) -> Facts:
        if final := next((beam for beam in self._finals if speller.is_spelt_by(beam.tokens)), None):
            return self._final(final)
        visited, best = map(self._as_searched, self._spellings(speller, self._settings.ends))
        # A search error in any spelling is a search error.
        tokens = best if self._beats_winner(best) else visited
        facts = {**self._scored(tokens), **self._fate(tokens)}
        if facts["verdict"] == "too_long":
            return facts
        differences = self._differences(tokens)
        return {**facts, **self._judged(tokens, speller, unfinished=False), "differences": differences}

    def _unfinished(self, speller: Speller) -> Facts:
        tokens, heir = self._opening(speller)
        facts = {**self._scored(tokens), "prefix": True}
        if heir is self._winner:
            return {**facts, "verdict": "winner_prefix", "place": 1}
        if heir is not None and heir in self._finals:
            return {**self._final(heir), **facts, "continuation": self._described(heir)}
        facts |= self._fate(self._last_try(heir) if heir else tokens)
        states = pass_guards(tokens, self._settings)
        if isinstance(states, Block) or facts["verdict"] == "too_long":
            return facts
        ending = continue_from(self._tree, self._settings, Beam(tokens, facts["score"], False, states))
        judged = self._judged(ending.tokens, speller, unfinished=True)
        return {**facts, **judged, "continuation": self._described(ending)}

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
        gain = log_prob(self._tree, (), loose[0]) - log_prob(self._tree, (), opening[0])
        return loose if gain > HOPELESS else opening

    def _fate(self, tokens: Tokens) -> Facts:
        """Where the search, which did not end on `tokens`, lost them."""
        block = pass_guards(tokens, self._settings)
        facts: Facts = {}
        if isinstance(block, Block):
            facts = {"blocked_at": block.step, "guard": block.guard, "reason": block.reason}
        for step, kept in enumerate(self._search.kept):
            if step == facts.get("blocked_at"):
                return {**facts, "verdict": "blocked"}
            if all(beam.tokens != tokens[:step] for beam in kept):
                return {
                    **facts,
                    "verdict": "pruned",
                    "pruned_at": step,
                    "margin": self._rank(kept[-1]) - self._rank_of(tokens[:step]),
                    "rivals": tuple(map(self._described, kept)),
                }
        return {**facts, "verdict": "too_long", "error_type": "length"}

    def _judged(self, tokens: Tokens, speller: Speller, *, unfinished: bool) -> Facts:
        """Whose fault it is that `tokens` did not win."""

        def found(search: Search) -> bool:
            best, printed = next(iter(self._print(search).items()))
            if unfinished:
                return speller.covers(best) and self._beats_winner(best)
            return speller.is_spelt_by(best) or speller.is_same(self._as_shown(printed))

        prefers = self._beats_winner(tokens)
        error: ErrorType = "search" if prefers else "model"
        if prefers and isinstance(pass_guards(tokens, self._settings), Block):
            error = "guard"
        elif prefers and len(tokens) > self._settings.max_length:
            error = "length"
        facts: Facts = {"model_prefers": prefers, "error_type": error}
        if error == "search":
            facts["found_at_beam"] = smallest_width(self._tree, self._settings, speller.fits, found)
        return facts

    def _report(self, text: str, facts: Facts) -> Explanation:
        explanation = Explanation(
            id=self._plan.document.id,
            text=text,
            winner=self._printed[self._winner.tokens],
            winner_score=self._winner.score,
            winner_rank_score=self._rank(self._winner),
            winner_pieces=self._pieces(self._winner.tokens),
            passage=self._passage,
            **facts,
        )
        return replace(explanation, message=in_words(explanation))

    def _scored(self, tokens: Tokens) -> Facts:
        pieces = self._pieces(tokens)
        score = pieces[-1].score if pieces else 0.0
        rank_score = self._settings.rank_score(score, len(tokens))
        return {"token_ids": list(tokens), "pieces": pieces, "score": score, "rank_score": rank_score}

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
            for stretch in align(self._pieces(tokens), self._pieces(self._winner.tokens))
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

    def _print(self, search: Search) -> dict[Tokens, str]:
        """A search's results, as `summarize` orders and prints them."""
        printed = summaries(self._plan, [search], self._model)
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
        return float(self._scored(tokens)["rank_score"])

    def _rank(self, beam: Beam) -> float:
        return self._settings.rank_score(beam.score, len(beam.tokens))

    def _decode(self, tokens: Tokens) -> str:
        return self._model.tokenizer.decode(tokens).strip()
