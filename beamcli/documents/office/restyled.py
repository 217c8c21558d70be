"""Reads RTF and OpenDocument through anydoc, once their formatting is restated in terms that it reports.

anydoc reports only bold, italic, struck and code, and would give 10⁶ as 106 and hidden text as live. So the
callers remove a file's own bold and italic, and set raised text in bold, lowered text in italic, text in the
Symbol font in both, and hidden or deleted text as struck.
"""

import re
from collections.abc import Iterable
from typing import Literal

import anydoc

from beamcli.documents.flow import from_blocks
from beamcli.documents.notation import formula
from beamcli.documents.prose import Content
from beamcli.documents.writer import Writer
from beamcli.errors import InputError, message_lines

_GROUP = r"\{([^{}]*)\}"
_LATEX = {
    "mfrac": re.compile(rf"\\frac{_GROUP}{_GROUP}"),
    "msqrt": re.compile(rf"\\sqrt{_GROUP}"),
    "msup": re.compile(rf"()\^{_GROUP}"),
    "msub": re.compile(rf"()_{_GROUP}"),
}


def read_restyled(data: bytes, format: Literal["rtf", "odt", "odp"]) -> Content:
    try:
        # Unlike the library's Markdown functions, this one has no way to a hosted service.
        document = anydoc.to_document(data, format)
    except anydoc.EncryptedError as error:
        raise InputError("needs a password; save a copy without one") from error
    except anydoc.ResourceLimitError as error:
        raise InputError("is too large or too deeply nested to read; save it as DOCX or PDF") from error
    except anydoc.ConvertError as error:
        cause = message_lines(error)[0]
        raise InputError(f"cannot be read as .{format} ({cause}); open it and save it again") from error
    writer = Writer()
    _write_blocks(writer, document.blocks, is_item=format == "odp")
    return from_blocks(writer.blocks)


def _write_blocks(writer: Writer, blocks: Iterable[anydoc.Block], *, is_item: bool) -> None:
    for block in blocks:
        if block.kind == "table" and (table := block.table):
            for row in table.grid:
                writer.start_row()
                for cell in filter(None, (slot.cell for slot in row)):
                    _write_blocks(writer, cell.blocks, is_item=is_item)
                writer.end_row()
        elif block.kind == "list" and (listing := block.list):
            for item in listing.items:
                _write_blocks(writer, item.blocks, is_item=True)
        elif block.kind == "block_quote":
            _write_blocks(writer, block.blocks or (), is_item=is_item)
        else:
            _write_runs(writer, block.content or ())
            writer.write(_from_latex(block.text or "") if block.kind == "math" else block.text or "")
            writer.end_block(block.level or 0, is_item=is_item)


def _write_runs(writer: Writer, runs: Iterable[anydoc.Inline]) -> None:
    for run in runs:
        if run.kind == "text" and (style := run.style) and not style.strike:
            writer.write(run.text or "", style.bold - style.italic, "symbol" * (style.bold and style.italic))
        elif run.kind == "line_break":
            writer.write("\n")
        elif run.kind == "math":
            writer.write(_from_latex(run.text or ""))
        elif run.kind == "link":
            _write_runs(writer, run.content or ())


def _from_latex(latex: str) -> str:
    """What is nested stays as LaTeX, which says the same."""
    for kind, pattern in _LATEX.items():
        latex = pattern.sub(lambda found: formula(kind, found.groups()), latex)  # noqa: B023
    return latex
