"""Takes Project Gutenberg's header and licence off its books, and leaves whatever else is in the file."""

import re

_MARKER = r"\*\*\* ?{} OF TH(?:E|IS) PROJECT GUTENBERG[^*]{{0,300}}\*\*\*"
_START, _END = _MARKER.format("START"), _MARKER.format("END")
# The licence runs to about 19,000 characters, and has always closed with these words.
_LICENCE = rf"(?:(?!{_START}).){{0,25000}}?about\s+new\s+eBooks\."
_FOOTER = re.compile(rf"(?:End of (?:the )?Project Gutenberg[^*]{{0,300}})?{_END}(?:{_LICENCE})?", re.DOTALL)
_HEADER = re.compile(_START)
_FIRST_LINE = re.compile(r"^.{0,40}Project Gutenberg", re.MULTILINE)
_LONGEST_HEADER = 5000


def without_gutenberg_licence(text: str) -> str:
    """What remains stays on the lines where it was."""
    if "PROJECT GUTENBERG" not in text:
        return text
    text = _FOOTER.sub(lambda footer: _blanked(footer[0]), text)
    kept, position = [], 0
    for marker in _HEADER.finditer(text):
        first_line = _FIRST_LINE.search(text, max(position, marker.start() - _LONGEST_HEADER), marker.start())
        start = (first_line or marker).start()
        kept += [text[position:start], _blanked(text[start : marker.end()])]
        position = marker.end()
    return "".join([*kept, text[position:]])


def _blanked(text: str) -> str:
    return "\n" * text.count("\n")
