"""The value that every reader gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    id: str
    text: str

    def locate(self, offset: int) -> tuple[str, int]:
        return "line", self.text.count("\n", 0, offset) + 1
