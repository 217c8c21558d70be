"""Lists of phrases to look for in a sentence."""

import re
from functools import cached_property


class Phrases:
    """Patterns between spaces, each for whole words in any case. An underscore stands for a space.

    They are compiled on first use, and against lower-case text, as both are several times faster.
    """

    def __init__(self, *lists: str) -> None:
        self._patterns = " ".join(lists).split()

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(rf"\b(?:{'|'.join(self._patterns)})\b".replace("_", " "))

    def search(self, text: str) -> bool:
        return self._compiled.search(text.lower()) is not None
