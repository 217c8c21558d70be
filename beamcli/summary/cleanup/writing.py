"""Turns the model's tokens into sentences as a person would write them, each traced to its source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from beamcli.summary.cleanup.alignment import align, is_content
from beamcli.summary.cleanup.punctuation import Word, punctuate
from beamcli.summary.guards.endings import ends_sentence
from beamcli.summary.words.english import FUNCTION_WORDS, NEGATIONS, REFERRING_WORDS, SUBJECT_WORDS
from beamcli.summary.words.excerpt import NUMBER_SIGNS, UNIT, Excerpt
from beamcli.summary.words.sentences import CLOSERS, STOPS, is_abbreviation, last_word

_LONGEST_LABEL = 4


@dataclass(frozen=True)
class Sentence:
    text: str
    sources: tuple[int, ...]  # indexes into the excerpt's sentences, in order
    is_whole: bool
    is_supported: bool  # at least half of its words come from those sentences
    refers_back: bool


def write(tokens: Sequence[int], excerpt: Excerpt) -> list[Sentence]:
    text = "".join(excerpt.vocabulary.text(token) or "" for token in tokens)
    found = list(UNIT.finditer(text))
    places = align([unit[0].lower() for unit in found], excerpt)
    words = [
        Word(unit[0].lower(), unit[0], text[unit.start() - 1 : unit.start()].isspace(), place)
        for unit, place in zip(found, places, strict=True)
    ]
    groups = [group for group in _split(words, excerpt) if any(word.is_word for word in group)]
    return [
        _sentence(group, excerpt, group[-1] is not words[-1] or ends_sentence(_as_written(group)))
        for group in groups
    ]


def _split(words: Sequence[Word], excerpt: Excerpt) -> Iterator[list[Word]]:
    group: list[Word] = []
    for word in words:
        if group and not _is_closing(word) and _breaks_before(word, group, excerpt):
            yield group
            group = []
        group.append(word)
    yield group


def _is_closing(word: Word) -> bool:
    return word.key[0] in STOPS + ",;:" or (word.key in CLOSERS and not word.spaced)


def _breaks_before(word: Word, group: Sequence[Word], excerpt: Excerpt) -> bool:
    last = group[-1]
    if _skips_full_stop(last, word, excerpt):
        return True
    if last.is_word or not ends_sentence(text := _as_written(group)):
        return False
    if not text.rstrip(CLOSERS + " ").endswith(tuple(STOPS)):
        is_apart = word.spaced or (last.key == '"' and word.form.istitle())
        return is_apart and _opens_after_quotation(word, last, excerpt)
    if last.key == "." and last.spaced:
        return True
    if word.follows(last):
        assert last.place is not None
        return excerpt.ends_sentence(last.place)
    if not word.spaced:
        return False
    if last.place is not None and excerpt.ends_sentence(last.place):
        return True
    if last.place is not None and text[-2:-1] in ("?", "!"):  # "Why?" he asked
        return word.place is not None and excerpt.units[word.place].opens
    return not (last.key == "." and is_abbreviation(last_word(text, len(text) - 1)))


def _skips_full_stop(last: Word, word: Word, excerpt: Excerpt) -> bool:
    """Whether the model copied one sentence up to its stop, and ran straight on into the next."""
    if last.place is None or word.place != last.place + 2 or not word.is_word:
        return False
    return excerpt.units[last.place + 1].key == "." and excerpt.ends_sentence(last.place + 1)


def _opens_after_quotation(word: Word, mark: Word, excerpt: Excerpt) -> bool:
    units = excerpt.units
    if word.key == mark.key:
        return not word.follows(mark)
    if word.place is None:
        return word.key in SUBJECT_WORDS
    is_further_on = mark.place is not None and mark.place < word.place
    if is_further_on and units[mark.place or 0].sentence == units[word.place].sentence:
        return False
    return units[word.place].opens or word.key in SUBJECT_WORDS or word.key in excerpt.names


def _as_written(words: Sequence[Word]) -> str:
    return "".join(" " * word.spaced + word.form for word in words)


def _sentence(words: Sequence[Word], excerpt: Excerpt, is_whole: bool) -> Sentence:
    words = _without_stutter(_without_label(words, excerpt))
    if not is_whole:
        words = _without_loose_end(words, excerpt)
    content = [word for word in words if is_content(word.key)]
    placed = [word.place for word in content if word.place is not None]
    restored = [_restore(words, index, excerpt) for index in range(len(words))]
    text = punctuate(list(_with_lost_units(restored, excerpt)), is_whole)
    return Sentence(
        text=text.upper() if excerpt.text.isupper() else text,
        sources=tuple(sorted({excerpt.units[place].sentence for place in placed})),
        is_whole=is_whole,
        is_supported=bool(placed) and 2 * len(placed) >= len(content),
        refers_back=next(word.key for word in words if word.is_word) in REFERRING_WORDS,
    )


def _without_label(words: Sequence[Word], excerpt: Excerpt) -> Sequence[Word]:
    """News highlights taught the model to open with labels of its own, such as "new:"."""
    for index, word in enumerate(words[:_LONGEST_LABEL]):
        if excerpt.is_fact(word.key):
            break
        is_label = word.key == ":" and all(earlier.place is None for earlier in words[:index])
        if is_label and any(later.is_word for later in words[index:]):
            return words[index + 1 :]
    return words


def _without_loose_end(words: Sequence[Word], excerpt: Excerpt) -> Sequence[Word]:
    """A search that was stopped may have stopped in the middle of a word."""
    is_cut = words[-1].is_word and words[-1].key not in excerpt.places
    return words[:-1] if is_cut and any(word.is_word for word in words[:-1]) else words


def _without_stutter(words: Sequence[Word]) -> list[Word]:
    """Write "deceive, deceive" as one word, unless the source doubles it too."""
    kept: list[Word] = []
    for word in words:
        has_comma = len(kept) > 1 and kept[-1].key == ","
        earlier = kept[-1 - has_comma :]
        is_copied = all(second.follows(first) for first, second in pairwise([*earlier, word]))
        if kept and word.key.isalpha() and word.spaced and earlier[0].key == word.key and not is_copied:
            del kept[len(kept) - has_comma :]
        else:
            kept.append(word)
    return kept


def _restore(words: Sequence[Word], index: int, excerpt: Excerpt) -> Word:
    """The word with the source's capitals, characters and spacing."""
    word = words[index]
    continues = index > 0 and word.follows(words[index - 1])
    if word.place is None:
        known = word.is_word and word.key in excerpt.places
        form = excerpt.usual_form(word.key) if known else word.form
        return word._replace(form=_spelling(word, form))
    unit = excerpt.units[word.place]
    form = unit.form
    if word.is_word:
        in_run = continues or (index + 1 < len(words) and words[index + 1].follows(word))
        if not in_run or (not continues and word.key in FUNCTION_WORDS and form.istitle()):
            form = _spelling(word, excerpt.usual_form(word.key))
        elif not continues or (len(form) > 1 and form.isupper()):
            form = _spelling(word, excerpt.form_at(word.place))
    return word._replace(form=form, spaced=unit.spaced if continues else word.spaced)


def _spelling(word: Word, form: str) -> str:
    return "I" if word.key == "i" else form


def _with_lost_units(words: Sequence[Word], excerpt: Excerpt) -> Iterator[Word]:
    """Put back what a copied phrase lost: a currency sign, a "not", or a symbol that the model lacks."""
    units, lacks = excerpt.units, excerpt.vocabulary.lacks
    for earlier, word in pairwise([Word("", "", False, None), *words]):
        if word.place and word.is_word and not word.follows(earlier):
            lost = units[word.place - 1]
            is_sign = lost.key in NUMBER_SIGNS - {"%", "°"} and not units[word.place].spaced
            is_needed = lost.key in NEGATIONS or (not lost.key.isalnum() and lacks(lost.form[:1]))
            if lost.key != earlier.key and (is_sign or (is_needed and earlier.place == word.place - 2)):
                yield Word(lost.key, lost.form, lost.spaced, word.place - 1)
                word = word._replace(spaced=units[word.place].spaced)
        yield word
