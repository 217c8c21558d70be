"""How much arithmetic the process can really do at once."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def usable_cpus() -> int:
    """The CPUs that this process may run on, or fewer where a container's quota allows fewer."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min([allowed, *map(math.floor, quotas(_CGROUPS, _MEMBERSHIP))]))


def register_floats() -> int:
    """How many floats a vector register holds: 16 with AVX-512, and otherwise taken to be 8, as with AVX2."""
    extensions = np.show_config(mode="dicts").get("SIMD Extensions", {})
    usable = {*extensions.get("baseline", ()), *extensions.get("found", ())}
    # NumPy has had both names for it.
    return 16 if usable & {"AVX512F", "X86_V4"} else 8


def quotas(root: Path, membership: Path) -> Iterator[float]:
    """Linux's limits on this process, in CPUs. A group's limit binds all the groups below it."""
    with suppress(OSError, ValueError):  # cgroup v1
        quota, period = (
            int((root / "cpu" / f"cpu.cfs_{name}_us").read_text()) for name in ("quota", "period")
        )
        if quota > 0:
            yield quota / period
    with suppress(OSError):  # cgroup v2
        group = Path(membership.read_text().rpartition("0::/")[2].strip())
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):  # the quota is "max" where there is none
                quota, period = map(int, (root / level / "cpu.max").read_text().split())
                yield quota / period
