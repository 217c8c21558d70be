"""The Symbol font, which draws Greek letters and mathematical signs at the codes of other characters."""

import re

_FROM_0X20 = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
_FROM_0XA0 = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_BY_CODE = dict(enumerate(_FROM_0X20, 0x20)) | dict(enumerate(_FROM_0XA0, 0xA0)) | {0xF1: "⟩", 0xF2: "∫"}
# Word stores such a font's characters in the private use area, from U+F000.
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_PRIVATE_BULLET = re.compile("^([ \t]*)[\uf020-\uf0ff](?=[ \t]+[^\\W\\d]|\t)", re.MULTILINE)


def in_symbol_font(text: str) -> str:
    return text.translate(_BY_CODE)


def without_private_symbols(text: str) -> str:
    """Spell Symbol's characters in Unicode. One that opens a line alone is a bullet, in any such font."""
    if not _PRIVATE.search(text):
        return text
    text = _PRIVATE_BULLET.sub(r"\1•", text)
    return _PRIVATE.sub(lambda found: _BY_CODE.get(ord(found[0]) - 0xF000, "•"), text)
