"""Which heading each paragraph stands under, by the headings' levels and by the numbers of clauses."""

import re
from typing import Generic, NamedTuple, TypeVar

from beamcli.documents.headings import is_capitalized

Part = TypeVar("Part")

_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,4})\.? +(?=[A-Z(“\"])")
_NAME = re.compile(r"[A-Z][^\s.:\d]+(?: [^\s.:\d]+){0,7}\.")
_ITEM = re.compile(r"\(?[a-z]{1,4}\) ")
_RUN_IN_LEVEL = 7  # below any that a format marks


class _Open(NamedTuple):
    level: int
    number: tuple[int, ...]
    is_run_in: bool


class Sections(Generic[Part]):
    """Is told, in order, of each heading and of each sentence that opens a paragraph or follows a heading."""

    def __init__(self) -> None:
        self._open: dict[Part, _Open] = {}

    @property
    def innermost(self) -> Part | None:
        return next(reversed(self._open), None)

    def place(
        self, part: Part, text: str, level: int, is_first: bool, is_last: bool
    ) -> tuple[Part | None, int]:
        """Its heading, and its level, which "4.2 Notices." has though its clause goes on in the same line."""
        found = _NUMBER.match(text)
        number = tuple(map(int, found[1].removesuffix(".0").split("."))) if found else ()
        name = text[found.end() :] if found and "." in found[0] else ""
        is_run_in = not (level or is_last) and bool(_NAME.fullmatch(name)) and is_capitalized(name)
        for depth, own in enumerate(self._open.values()):
            has_run_out = own.is_run_in and is_first and not (_ITEM.match(text) or _is_within(number, own))
            if 0 < level <= own.level or has_run_out or _comes_after(number, own, is_run_in):
                self._open = dict(list(self._open.items())[:depth])
                break
        heading = self.innermost
        if level := _RUN_IN_LEVEL + len(number) if is_run_in else level:
            self._open[part] = _Open(level, number, is_run_in)
        return heading, level


def _is_within(number: tuple[int, ...], section: _Open) -> bool:
    return number[: len(section.number)] == section.number


def _comes_after(number: tuple[int, ...], section: _Open, is_named: bool) -> bool:
    """Clause 5.1 ends section 4, whether or not section 5 has a heading. A bare "5." may be a list's."""
    is_clause = len(number) > 1 or (is_named and len(section.number) == 1)
    return is_clause and number[: len(section.number)] > section.number
