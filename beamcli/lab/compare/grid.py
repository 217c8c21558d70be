"""The settings that `compare` runs: every combination of the values given for a few flags."""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from beamcli.errors import OptionError
from beamcli.options import NEEDS, Options, new_seed

SWITCH_AXES = ("decay", "sample", "exact")
AXES = (
    *("prompt", "beam", "temperature", "decay", "length_penalty", "no_repeat"),
    *("groups", "diversity", "exact", "sample", "top_k", "top_p", "min_p", "seed"),
)
SWITCH_WORDS = {"off": [False], "on": [True], "both": [False, True]}
MAX_SETTINGS = 64
DEFAULT_WIDTHS = (1, 4, 8)
# What a strategy has no use for, when it is set beside a beam search that has.
_UNUSED_BY: dict[str, dict[str, object]] = {
    "sample": {"beam": None, "greedy": False, "groups": None, "exact": False},
    "exact": {"groups": None},
}


def make_grid(options: Options | None, flags: Mapping[str, Any]) -> list[Options]:
    """The last axis varies fastest. Where nothing varies and no search is named, the widths vary."""
    axes = {name: values for name in AXES if (values := _values(name, flags.get(name))) is not None}
    size = math.prod(map(len, axes.values()))
    if not 0 < size <= MAX_SETTINGS:
        raise OptionError(f"that makes {size:,} settings; compare takes from 1 to {MAX_SETTINGS}")
    varied, seed = {name for name, values in axes.items() if len(values) > 1}, new_seed()
    grid: dict[str, Options] = {}
    for combination in product(*axes.values()):
        given = {**vars(options or Options()), **flags, **dict(zip(axes, combination, strict=True))}
        if given["sample"] and given["seed"] is None:
            given["seed"] = seed
        setting = Options.merge(None, _fitted(given, varied))
        grid.setdefault(repr(setting.in_force()), setting)
    first, *_ = grid.values()
    if size == 1 and not (first.beam or first.greedy or first.sample or first.groups or first.exact):
        return make_grid(first, {"beam": DEFAULT_WIDTHS})
    return list(grid.values())


def _values(name: str, given: object) -> list[Any] | None:
    if isinstance(given, str | bytes):
        return SWITCH_WORDS.get(str(given)) if name in SWITCH_AXES else None
    return list(given) if isinstance(given, Iterable) else None


def _fitted(given: dict[str, Any], varied: set[str]) -> dict[str, Any]:
    """Where the strategy varies, each setting takes only the flags of its own."""
    for strategy, unused in _UNUSED_BY.items():
        if strategy in varied and given[strategy]:
            given |= unused
    if varied & _UNUSED_BY.keys():
        given |= {name: None for name, needed in NEEDS.items() if not given[needed]}
    return given
