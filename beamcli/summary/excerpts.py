"""Short excerpts of a text that has no sentences to quote, such as a log or unpunctuated captions."""

import re
from collections.abc import Iterator
from itertools import islice

from beamcli.summary.outline import Sentence
from beamcli.summary.survey import Survey
from beamcli.text.words import terms_of

_MOST_EXCERPTS = 3
_CANDIDATES = 200
# Whole words only, so that no identifier is cut in two.
_OPENING_WORDS = re.compile(r"\S{1,100}(?: \S{1,100}){0,19}(?!\S)")


def excerpts(survey: Survey) -> list[tuple[Sentence, int]]:
    """The best stretches that differ from each other, in source order, each with where its excerpt ends."""

    def unlike() -> Iterator[tuple[Sentence, int]]:
        seen: set[str] = set()
        for sentence in survey.best(_CANDIDATES):
            found = _OPENING_WORDS.match(sentence.text)
            terms = {term for term in terms_of(found[0]) if term.isalpha()} if found else set()
            if found and len(terms) > 1 and 2 * len(terms - seen) > len(terms):
                seen |= terms
                yield sentence, sentence.start + found.end()

    return sorted(islice(unlike(), _MOST_EXCERPTS), key=lambda excerpt: excerpt[0].place)
