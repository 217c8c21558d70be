"""The tokens in which a quoting search would write a text that someone typed."""

from collections.abc import Iterator

from beamcli.search.settings import Tokens
from beamcli.search.tree import Tree
from beamcli.summary.quoting.guard import SourceGuard
from beamcli.summary.quoting.printing import cite
from beamcli.summary.survey import Survey
from beamcli.text.folding import fold
from beamcli.text.sentences import has_stop, split_sentences


def as_written(text: str, guard: SourceGuard, survey: Survey) -> list[str]:
    """Its sentences as the search has them: with no added name, and in the source's case."""
    quotes = guard.menu.quotes
    known = {
        fold(form): quote for quote in quotes for form in (quote.text, next(cite([quote], survey)).sentence)
    }
    cased = {fold(word): word for quote in quotes for word in quote.text.split()}
    own_words = {word for quote in quotes for word in quote.text.split()}
    sentences = []
    for start, end in split_sentences(text):
        quote = known.get(fold(text[start:end]))
        words = (
            word if word in own_words else cased.get(fold(word), word) for word in text[start:end].split()
        )
        sentences.append(quote.text if quote else " ".join(words))
    return sentences


def spell(sentences: list[str], guard: SourceGuard, tree: Tree, start: Tokens) -> Tokens:
    """Where a word has several spellings, each token is the likeliest, as it is in the search."""
    tokens = start
    for spellings in _words(sentences, guard):
        while spellings and all(spellings):
            firsts = {spelling[:1] for spelling in spellings}
            best = (
                max(firsts, key=lambda first: tree.log_prob(tokens, first))
                if len(firsts) > 1
                else firsts.pop()
            )
            tokens += best
            spellings = tuple(spelling[1:] for spelling in spellings if spelling[:1] == best)
    return tokens


def _words(sentences: list[str], guard: SourceGuard) -> Iterator[tuple[Tokens, ...]]:
    for number, sentence in enumerate(sentences):
        words = guard.words_of(sentence)
        for at, word in enumerate(words):
            yield guard.spellings(
                word, at == 0, at == number == 0, at == len(words) - 1 and has_stop(sentence)
            )
