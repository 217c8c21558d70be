"""Checks of one flag's type and range. The library's callers can pass anything."""

import math
from collections.abc import Iterable
from numbers import Integral, Real

from beamcli.errors import OptionError


def flag_for(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def check_switch(name: str, value: object) -> None:
    # NumPy's booleans are no bools, but are equal to them.
    if isinstance(value, Iterable) or value not in (True, False):
        raise OptionError(f"{flag_for(name)} is on or off: give {name}=True or False, not {value!r}")


def check_count(name: str, value: object, low: int, high: int) -> None:
    if isinstance(value, bool) or not (isinstance(value, Integral) and low <= int(value) <= high):
        raise OptionError(f"{flag_for(name)} must be a whole number from {low} to {high}, not {value!r}")


def check_number(name: str, value: object, low: float, high: float) -> None:
    if isinstance(value, bool) or not (isinstance(value, Real) and low <= float(value) <= high):
        raise OptionError(f"{flag_for(name)} must be from {low:g} to {high:g}, not {value!r}")


def check_positive(name: str, value: object, high: float = math.inf) -> None:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (0 < number <= high and math.isfinite(number)):
        kind = "a finite number above 0" if high == math.inf else f"above 0 and at most {high:g}"
        raise OptionError(f"{flag_for(name)} must be {kind}, not {value!r}")


def check_text(name: str, value: object) -> None:
    if not isinstance(value, str):
        raise OptionError(f"{flag_for(name)} takes text, not {value!r}")
    if any("\ud800" <= character <= "\udfff" for character in value):
        raise OptionError(f"{flag_for(name)} holds bytes that are not text; type it in UTF-8")


def check_rule(rule: object) -> None:
    has_methods = all(callable(getattr(rule, method, None)) for method in ("start", "advance", "strike"))
    if isinstance(rule, type) or not (has_methods and isinstance(getattr(rule, "name", None), str)):
        raise OptionError(f"a rule is an object with a name, start, advance and strike; not {rule!r}")
