"""From the user's flags and the model's conventions to one search's settings."""

import zlib
from collections.abc import Sequence
from typing import Any

from beamcli.engines.model import Model
from beamcli.errors import InputError
from beamcli.options import Options
from beamcli.search.rules import Banned, Guard, MinLength
from beamcli.search.settings import SearchSettings, Tokens
from beamcli.search.strategies.beam import KeepBest
from beamcli.search.strategies.sample import Sampling
from beamcli.search.strategies.strategy import Strategy

_MOST_PASS_TOKENS = 4096


def pass_limit(model: Model) -> int:
    return min(_MOST_PASS_TOKENS, model.conventions.window or _MOST_PASS_TOKENS)


def search_settings(
    options: Options, model: Model, source: Tokens, guards: Sequence[Guard[Any]], steps: int
) -> SearchSettings:
    """`guards` and `steps` are those of the mode."""
    ends, room = frozenset(model.conventions.ends), model.room_after(source)
    if room == 0:
        raise InputError(
            f"fills the whole window of {model.name}, which leaves it no room to write; shorten it"
        )
    is_quoting = options.mode == "quote"
    guards = list(guards)
    # A source's words are quoted even where the checkpoint would not choose them.
    if model.conventions.banned and not is_quoting:
        guards.append(Banned([tuple(tokens) for tokens in model.conventions.banned]))
    if options.min_length:
        guards.append(MinLength(options.min_length, ends))
    return SearchSettings(
        width=options.width,
        max_length=min(steps, room or steps),
        ends=ends,
        temperature=options.temperature,
        decay=options.decay,
        length_penalty=options.penalty,
        forced=tuple(model.conventions.forced),
        guards=(*guards, *options.rules),
        # Two beams may print the same, so spares are kept.
        wanted=None if is_quoting and options.n_best > 1 else options.n_best,
    )


def strategy_for(options: Options, source: Tokens) -> Strategy:
    if options.seed is None:
        return KeepBest(options.group_count, options.toll if options.group_count > 1 else 0.0)
    # Each input has luck of its own, whatever else is in its batch.
    seed = (options.seed, zlib.crc32(repr(source).encode()))
    return Sampling(seed, options.top_k, options.top_p, options.min_p)
