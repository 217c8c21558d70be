"""The settings that `compare` runs: every combination of the values given for a few flags."""

import math
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from beamcli.errors import OptionError
from beamcli.options import Options

AXES = ("beam", "temperature", "decay", "length_penalty", "no_repeat")
MAX_SETTINGS = 64
DEFAULT_WIDTHS = (1, 4, 8)


def make_grid(options: Options | None, flags: Mapping[str, Any]) -> list[Options]:
    """The last axis varies fastest. Where nothing varies and no width is given, the widths vary."""
    axes = {name: list(dict.fromkeys(flags[name])) for name in AXES if isinstance(flags.get(name), Iterable)}
    size = math.prod(map(len, axes.values()))
    if not 0 < size <= MAX_SETTINGS:
        raise OptionError(f"that makes {size:,} settings; compare takes from 1 to {MAX_SETTINGS}")
    grid = [
        Options.merge(options, {**flags, **dict(zip(axes, values, strict=True))})
        for values in product(*axes.values())
    ]
    if size == 1 and grid[0].beam is None and not grid[0].greedy:
        return make_grid(grid[0], {"beam": DEFAULT_WIDTHS})
    return grid
