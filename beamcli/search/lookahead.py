"""Guesses at the prefixes that a search will ask for next, to fill the free rows of a model pass.

A guess only decides what is computed early. The search reads the model's own logits either way.

The search is played forward a few steps. Where the model has seen a prefix, its logits are used. Elsewhere
they are drafted: beams often differ only in an earlier word, so a prefix that ends like one already seen
will likely go on like it; failing that, summaries mostly copy, so it will likely go on as the source does.
Where a guard proposes the tokens, there is no need to draft: its proposals are followed.
"""

import math
from collections import defaultdict
from functools import cached_property
from heapq import heapify, heappop, heappush
from operator import itemgetter
from typing import Any

from beamcli.search.logits import FIRST_FEW, Choice
from beamcli.search.loop import Search
from beamcli.search.pool import best_spellings
from beamcli.search.rules import proposed_ways
from beamcli.search.settings import Beam, SearchSettings, Tokens
from beamcli.search.tree import Tree

_DEPTH = 12
# Roughly how often a draft is right, by the number of last tokens that it matched.
_TRUST = (0.0, 0.4, 0.6, 0.8, 0.9)
_CONTEXT = len(_TRUST) - 1
# What each further step leaves of a guess's chance, since any beam may yet be overtaken.
_SURVIVAL = 0.9
_LED_SURVIVAL = 0.95
_OTHER_SPELLING = 0.3

_Draft = tuple[list[Choice], int]  # likely next tokens, and the number of last tokens matched


def is_led(search: Search) -> bool:
    """Whether a guard is naming the next tokens."""
    return any(proposed_ways(search.settings.guards, beam.states) is not None for beam in search.live)


class Lookahead:
    def __init__(self, tree: Tree) -> None:
        self._known = tree.logits
        self._least_chance = tree.engine.least_chance
        self._tree = tree
        self._copies: dict[Tokens, _Draft] = {}
        self._echoes: dict[Tokens, list[Choice]] = {}
        self._heard: set[Tokens] = set()

    def guess(self, searches: list[Search], count: int) -> list[Tokens]:
        """Up to `count` new prefixes past the live beams, likeliest first, and so parents before children."""
        chances: dict[Tokens, float] = {}
        for search in searches:
            if is_led(search):
                self._follow(search, chances, count)
            else:
                self._hear_all(search)
                for rivals, slots in search.contests():
                    self._play(search, rivals, slots, chances, count)
        for search in searches:
            for beam in search.live:
                chances.pop(beam.tokens, None)
        likeliest = sorted(chances, key=chances.__getitem__, reverse=True)[:count]
        return [prefix for prefix in likeliest if chances[prefix] > self._least_chance]

    @cached_property
    def _places(self) -> dict[int, list[int]]:
        places: dict[int, list[int]] = defaultdict(list)
        for place, token in enumerate(self._tree.copyable[:-1]):
            places[token].append(place)
        return places

    def _follow(self, search: Search, chances: dict[Tokens, float], count: int) -> None:
        """Note the unseen prefixes that the guards' proposals lead to, the surest first."""
        settings, known = search.settings, self._known
        waiting = [(-1.0, beam.tokens, beam.states) for beam in search.live]
        heapify(waiting)
        count += sum(beam.tokens not in known for beam in search.live)
        while waiting and count:
            doubt, tokens, states = heappop(waiting)
            if tokens not in known:
                chances[tokens] = max(-doubt, chances.get(tokens, 0.0))
                count -= 1
            if len(tokens) + 1 >= settings.max_length:
                continue
            for token, share in self._shares(settings, tokens, states).items():
                if token not in settings.ends:
                    chance = doubt * share * _LED_SURVIVAL
                    heappush(waiting, (chance, (*tokens, token), settings.advance(states, token)))

    def _shares(self, settings: SearchSettings, tokens: Tokens, states: tuple[Any, ...]) -> dict[int, float]:
        """Roughly how likely each proposed token is to be kept."""
        if len(tokens) < len(settings.forced):
            return {settings.forced[len(tokens)]: 1.0}
        ways = proposed_ways(settings.guards, states) or ()
        if tokens in self._known:
            best = best_spellings(ways, self._known[tokens], settings.temperature)[: settings.width]
            return {token: 1 / place for place, (token, _) in enumerate(best, 1)}
        return {
            token: (_OTHER_SPELLING if place else 1.0) / len(ways)
            for way in ways
            for place, token in enumerate(way)
        }

    def _play(
        self, search: Search, rivals: list[Beam], slots: int, chances: dict[Tokens, float], count: int
    ) -> None:
        """Note the unseen prefixes that would be kept if every draft were right, and the chance of that."""
        settings, known = search.settings, self._known
        beams = [(beam.score, beam.tokens, 1.0) for beam in rivals]
        for _ in range(min(_DEPTH, settings.max_length - search.steps - 1)):
            # Seen prefixes go first, so that the others can echo them.
            seen = {tokens: self._hear(search, tokens) for _, tokens, _ in beams if tokens in known}
            pool = []
            for score, tokens, chance in beams:
                if (choices := seen.get(tokens)) is None:
                    choices, matched = self._draft(tokens[-_CONTEXT:])
                    chance *= _TRUST[matched]
                for token, logp in choices:
                    pool.append((score + logp, tokens, token, chance * _SURVIVAL))
            pool.sort(key=itemgetter(0), reverse=True)
            beams = []
            for score, tokens, token, chance in pool[:slots]:
                if token in settings.ends:
                    slots -= 1
                else:
                    beams.append((score, prefix := (*tokens, token), chance))
                    if prefix not in known and chance > chances.get(prefix, 0.0):
                        chances[prefix] = chance
            best = max((chance for _, _, chance in beams), default=0.0)
            if not best or (len(chances) >= count and sorted(chances.values())[-count] >= best):
                return

    def _hear_all(self, search: Search) -> None:
        """Even a wrong guess shows how the model goes on from its last few tokens."""
        for tokens in self._known:
            if tokens not in self._heard:
                self._hear(search, tokens)
        self._heard = set(self._known)

    def _hear(self, search: Search, tokens: Tokens) -> list[Choice]:
        choices = self._known[tokens].likeliest(
            min(search.settings.width, FIRST_FEW), search.settings.temperature
        )
        for length in range(1, _CONTEXT + 1):
            self._echoes[tokens[-length:]] = choices
        return choices

    def _draft(self, tail: Tokens) -> _Draft:
        if tail not in self._copies:
            self._copies[tail] = self._copy(tail)
        copy = self._copies[tail]
        for length in range(len(tail), max(copy[1] - 1, 0), -1):
            if choices := self._echoes.get(tail[-length:]):
                return choices, length
        return copy

    def _copy(self, tail: Tokens) -> _Draft:
        """What follows, in the source, the longest ending of `tail` that is there."""
        source = self._tree.copyable
        places, matched = self._places[tail[-1]] if tail else [], 1
        while matched < len(tail):
            longer = [at for at in places if at >= matched and source[at - matched] == tail[-1 - matched]]
            if not longer:
                break
            places, matched = longer, matched + 1
        counts: dict[int, int] = {}
        for at in places:
            counts[source[at + 1]] = counts.get(source[at + 1], 0) + 1
        commonest = sorted(counts, key=counts.__getitem__, reverse=True)[:2]
        return [(token, math.log(counts[token] / len(places))) for token in commonest], matched
