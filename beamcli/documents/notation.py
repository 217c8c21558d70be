"""Spells on one line what a page sets above and below it, so that 10⁶ never reads as 106.

A reader wraps text with `raised` or `lowered`, and passes each finished block to `spelled_out`.
"""

import re
from collections.abc import Sequence

# Non-characters, which no document has a use for.
_UP, _UP_END, _DOWN, _DOWN_END = "\ufdd0\ufdd1\ufdd2\ufdd3"
_SHIFTED = re.compile(rf"( ?)([{_UP}{_DOWN}])(\s*+)([^{_UP}-{_DOWN_END}]*+)[{_UP_END}{_DOWN_END}]")
_STACKED = re.compile(rf"(?<![^\W\d]){_UP}(\d+){_UP_END}[/⁄]?{_DOWN}(\d+){_DOWN_END}")
_SUPERSCRIPTS = str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
_SUBSCRIPTS = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
ORDINAL = re.compile(r"st|nd|rd|th|er|[eè]?re|[eè]?me|e|lle", re.IGNORECASE)
_SIGNS = {"TM": "™", "SM": "℠", "o": "º"}
_ALWAYS_A_MARK = re.compile(r"[,*∗†‡§¶ ]+|\[[\da-z].*\]")
_MAY_BE_A_MARK = re.compile(r"[\d*∗†‡]{1,3}(?:[,–-] ?[\d*∗†‡]{1,3})*,?|[a-z]")
_ENDS_WORD_OR_CLAUSE = re.compile(r"(?:[.,;:!?\"”’»%]|[^\W\d_]{3})$")
_IS_A_PHRASE = re.compile(r"[^\W\d_]{3} |[^\W\d_]{9}")
_ONE_TERM = re.compile(r"[\w.]+|\([^()]*\)")
_CONTEXT = 16


def raised(text: str) -> str:
    return f"{_UP}{text}{_UP_END}"


def lowered(text: str) -> str:
    return f"{_DOWN}{text}{_DOWN_END}"


def spelled_out(text: str) -> str:
    """Give exponents and indices their Unicode forms, and drop the marks that point to notes."""
    if _UP not in text and _DOWN not in text:
        return text
    text = text.replace(_UP_END + _UP, "").replace(_DOWN_END + _DOWN, "")
    return _SHIFTED.sub(_spelled, _STACKED.sub(r" \1/\2", text))


def superscript(text: str) -> str:
    return _script(text, _SUPERSCRIPTS, "^")


def subscript(text: str) -> str:
    return _script(text, _SUBSCRIPTS, "_")


def formula(kind: str, parts: Sequence[str]) -> str:
    """One construct of an equation, by MathML's name for it, from the text of its parts."""
    match kind, [part.strip() for part in parts]:
        case "mfrac", [above, below]:
            return f" {_grouped(above)}/{_grouped(below)}"
        case "msup", [base, power]:
            return base + superscript(power)
        case "msub" | "munder", [base, index]:
            return base + subscript(index)
        case "msubsup" | "munderover", [base, index, power]:
            return base + subscript(index) + superscript(power)
        case "mroot", [base, degree]:
            return f"{superscript(degree)}√{_grouped(base)}"
        case "msqrt", terms:
            return f"√{_grouped(''.join(terms))}"
        case "mfenced", terms:
            return f"({', '.join(terms)})"
        case "mtr", cells:
            return ", ".join(cells)
        case "mtable", rows:
            return "; ".join(rows)
    return "".join(parts)


def _spelled(found: re.Match[str]) -> str:
    space, text = found[1] + found[3], found[4].rstrip()
    after = found[4][len(text) :]
    if _IS_A_PHRASE.search(text) and not text.startswith("["):
        return f" {text}{after}"
    if found[2] == _DOWN:
        return space + subscript(text) + after
    if ORDINAL.fullmatch(text) or text in _SIGNS:
        return space + _SIGNS.get(text, text) + after
    before = found.string[max(0, found.start() - _CONTEXT) : found.start()]
    if space:  # a mark may stand apart, but so does the mass in ¹⁴C
        may_be_mark = bool(after) or not found.string[found.end() : found.end() + 1].isalnum()
        may_be_mark &= not before[-1:].isdigit()
    else:
        may_be_power = text in ("2", "3") and before[-1:].isalpha()  # as in metres²
        may_be_mark = bool(_ENDS_WORD_OR_CLAUSE.search(before)) and not may_be_power
    if _ALWAYS_A_MARK.fullmatch(text) or (may_be_mark and _MAY_BE_A_MARK.fullmatch(text)):
        return after or " " * found.string[found.end() : found.end() + 1].isalnum()
    return space + superscript(text) + after


def _script(text: str, forms: dict[int, int], sign: str) -> str:
    if all(ord(character) in forms for character in text):
        return text.translate(forms)
    return sign + _grouped(text) if any(map(str.isalnum, text)) else text


def _grouped(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
