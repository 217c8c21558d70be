"""What CSS says about an element's words: that they are hidden, struck out, raised, lowered or Greek."""

import re
from collections.abc import Iterator

_LOOKS = {
    "hidden": re.compile(r"(?<![\w-])display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all"),
    "struck": re.compile(r"text-decoration(?:-line)?\s*:[^;]{0,60}line-through"),
    "raised": re.compile(r"vertical-align\s*:\s*super"),
    "lowered": re.compile(r"vertical-align\s*:\s*sub"),
    "symbol": re.compile(r"font-family\s*:\s*[\"']?symbol[\"']?\s*(?:[;,]|$)"),
}
_SHOWN = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_UP_TO_BRACE = re.compile(r"([^{}]*+)([{}]|\Z)")
_ONE_CLASS = re.compile(r"[a-z\d]*\.[\w-]+")
_CLASS = re.compile(r"\.[\w-]+")


def looks_in(declarations: str) -> set[str]:
    declarations = declarations.lower()
    return {look for look, pattern in _LOOKS.items() if pattern.search(declarations)}


class Stylesheet:
    """Only rules for a single class are followed, which is how word processors and e-books write theirs."""

    def __init__(self) -> None:
        self._looks: dict[str, set[str]] = {}
        self._shown_somewhere: set[str] = set()

    def add(self, css: str) -> None:
        for selectors, declarations, is_conditional in _rules(css):
            if _SHOWN.search(declarations):
                self._shown_somewhere.update(_CLASS.findall(selectors))
            if not is_conditional and (looks := looks_in(declarations)):
                for selector in filter(_ONE_CLASS.fullmatch, map(str.strip, selectors.split(","))):
                    self._looks.setdefault(selector, set()).update(looks)

    def looks_of(self, tag: str, classes: list[str]) -> set[str]:
        looks: set[str] = set()
        for name in classes if self._looks else ():
            looks.update(self._looks.get(f".{name}", ()), self._looks.get(f"{tag}.{name}", ()))
        # Tabs and folded sections are hidden only until a click or a wider screen shows them.
        if looks and any(f".{name}" in self._shown_somewhere for name in classes):
            looks.discard("hidden")
        return looks


def _rules(css: str) -> Iterator[tuple[str, str, bool]]:
    opened: list[str] = []
    for found in _UP_TO_BRACE.finditer(_COMMENT.sub("", css)):
        if found[2] == "{":
            opened.append(found[1].rpartition(";")[2])
        elif opened:
            yield opened.pop(), found[1], bool(opened)
