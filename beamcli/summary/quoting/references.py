"""Finds the earlier sentence that owns each thing that a sentence refers back to."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from beamcli.results import Span
from beamcli.summary.outline import Sentence
from beamcli.summary.quoting.flaws import Flaws
from beamcli.summary.quoting.names import Names
from beamcli.text.english import DATE_WORDS, FUNCTION_WORDS, REPORTING_VERBS, is_verb, word_set
from beamcli.text.quotations import find_quotations
from beamcli.text.words import WORD, term_of, terms_of

_REACH, _OPENING = 60, 5
_LONGEST_CAPTION = 20
# This many words into a sentence, "that time" or "the site" is likely its own.
_OWN_CONTEXT = 20
_PEOPLE = word_set(
    "man woman boy girl child baby teenager teen mother father son daughter wife husband brother sister"
    " friend"
    " suspect victim driver officer patient student teacher doctor nurse lawyer judge spokesman spokeswoman"
    " star actor actress singer player striker midfielder defender winger manager boss coach owner author"
    " president minister leader chief chairman senator governor worker employee tenant landlord customer"
    " person neighbour neighbor"
)
# After "the", these mean nothing without what came before, even where that used another word.
_STAND_INS = _PEOPLE | word_set(
    "company firm business group pair couple duo trio family team side club incident attack accident crash"
    " case"
    " move decision deal plan proposal scheme project event study report video footage clip drug former"
    " latter"
    " same rest others two three men women problem issue change result results figure money"
)
_TIMES = DATE_WORDS | word_set(
    "day week weekend month year season summer winter spring autumn fall morning afternoon evening night"
    " quarter"
    " century time past future world moment paper work report article document agreement section guide"
)
_HE, _SHE = re.compile(r"\b[Hh](?:e|is|im)\b"), re.compile(r"\b(?:[Hh]er|[Ss]he)\b")
_PERSONAL = re.compile(f"{_HE.pattern}|{_SHE.pattern}")
# Where a clause's subject stands: first, after an opening phrase, or after "said".
_SUBJECT = re.compile(rf"^\W*|^(?:[^,]{{0,60}}, )|\b(?:{'|'.join(sorted(REPORTING_VERBS))})(?: that)? ")
# Where a subject would stand, these lean on the sentence before: in English, then French and German.
_LEANING = re.compile(
    r"""(?: it(?!(?:['’]s|\ is|\ was|\ has\ been|\ can\ be|\ will\ be)\ (?:\w+\ ){1,4}(?:that|to)\b)
    | its | they | their | this | these | those(?!\ who) | such(?!\ as) | both | neither | another | others?
    | (?<![\w,]\ )that | that(?=\ (?:is|was|would|will|means)\b) | each(?!\ \w+\ of)
    | (?:one|all|none|some|many|most)\ of\ (?:them|this|these|it|that)
    | (?:all\ )?(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\ (?:of\ them|were|have|had)
    | there(?!\ (?:is|are|was|were|has|have|had|will|would|may|might|can|could|must|should)\b|['’]s)
    | then | here | thus | hence | therefore | instead | otherwise | later | afterwards? | consequently
    | accordingly | similarly | likewise | conversely | specifically | as\ a\ result | not\ only | so | or
    | (?:in|by)\ (?:contrast|comparison|other\ words|particular|turn|return|response) | because | which
    | on\ the\ (?:other\ hand|contrary) | at\ (?:the\ (?:same\ )?time|any\ other) | (?:until|since|by)\ then
    | for\ (?:example|instance) | (?:second(?:ly)?|third(?:ly)?|next)(?=,) | back\ then
    | ils? | elles? | ces? | cet | cette | cela | ceux | celle | celui | ses | leurs? | mais | donc | ainsi
    | er | sie | dies(?:e[mnrs]?)? | da(?:bei|her|mit|durch|zu|für|nach|von) | deshalb | doch | aber | seine?
    | ihre? )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTING = re.compile(
    r"\b(?:this|these|such(?! as)(?: an?)?"
    r"|(?:of|in|at|for|on|to|with|after|from|by) (?:that(?! of)|those(?! who| with| in| of))"
    r"|that(?= (?:claim|idea|plan|view|account|figure|decision|point|day|night|year|time|advice|offer)\b))"
    r"\b ?([\w-]*)",
    re.IGNORECASE,
)
_DEFINITE = re.compile(
    r"\b[Tt]he((?: (?:[a-z\d][\w-]*|[A-Z][a-z]+(?:ian|ish|ese|ard|man)\b)){1,4})(?=(.{0,8}))"
)
_SELF_EXPLAINING = re.compile(r" (?:of|that|who|which|where|to|for|between|behind|[A-Z'‘\"“(])|, [A-Z]")
_SUPERLATIVE = re.compile(r"\w+est|most|first|last|only|next|following|best|worst")


class Need(NamedTuple):
    """A sentence that must come too, and the terms of it that no cut may take."""

    sentence: Sentence
    terms: frozenset[str]
    reason: str


class References:
    def __init__(self, names: Names, flaws: Flaws) -> None:
        self._names = names
        self._flaws = flaws

    def needs(self, sentence: Sentence, start: int) -> Iterator[Need]:
        """`start` is where its text goes on after a dateline or connective."""
        text = sentence.text
        for first, last in find_quotations(text).spans:
            # Within someone's words, only the opening can be mistaken for the summary's own.
            keep = min(last, first + 12)
            text = text[:keep] + "_" * (last - keep) + text[last:]
        text = " " * start + text[start:]
        subjects = {found.end() for found in _SUBJECT.finditer(text)}
        subjects |= {text.find(", ", 0, start + 60) + 2} - {1}
        for found in (*self._pronouns(sentence, text, subjects), *self._phrases(sentence, text, subjects)):
            if found:
                yield found
        for mention in self._names.within(sentence):
            full = self._names.introduction(mention)
            if full and full.sentence is not sentence and not self._names.given_names(mention):
                word = mention.words[0]
                first_named = self._names.first_use(full, self._flaws.of)
                yield Need(first_named.sentence, terms_of(" ".join(full.words)), f'"{word}"')

    def rests_on(self, sentence: Sentence, cut: Span) -> bool:
        """Whether the rest of a sentence may refer to something in this part of it."""
        start, end = cut
        rest = sentence.text[end:]
        has_person = set(self._people(sentence, end)) > set(self._people(sentence, start))
        only_here = terms_of(sentence.text[start:end]) - terms_of(sentence.text[:start])
        is_named = any(start <= mention.start < end for mention in self._names.within(sentence))
        is_pointed_at = bool(only_here & terms_of(rest)) or (
            is_named and bool(re.search(r"\b(?:there|it|them)\b", rest))
        )
        return is_pointed_at or (
            has_person and bool(_PERSONAL.search(rest)) and (is_named or not self._people(sentence, start))
        )

    def previous(self, sentence: Sentence, reason: str) -> Need:
        """With nothing before it but headings and captions, a sentence is its own owner."""
        unfinished = (own for own in sentence.before(1) if own.length > _LONGEST_CAPTION and not own.level)
        earlier = next(chain(self._earlier(sentence, 3), unfinished), sentence)
        return Need(earlier, earlier.terms if earlier is not sentence else frozenset(), reason)

    def _pronouns(self, sentence: Sentence, text: str, subjects: set[int]) -> Iterator[Need | None]:
        if found := _PERSONAL.search(text):
            # "Smith met him" speaks of two people, and so does "she said he left".
            wanted = 2 if found[0] == "him" or (_HE.search(text) and _SHE.search(text)) else 1
            if len(self._people(sentence, found.start())) < wanted:
                yield self._person(sentence, f'"{found[0]}"')
        for at in sorted(subjects):
            found = _LEANING.match(text, at)
            is_opening = len(terms_of(text[:at])) < 2 and not self._people(sentence, at)
            if found and (is_opening or found[0] in ("this", "these", "such")) and not _is_timely(text, at):
                yield self.previous(sentence, f'"{found[0]}"')

    def _phrases(self, sentence: Sentence, text: str, subjects: set[int]) -> Iterator[Need | None]:
        for found in _POINTING.finditer(text):
            before, phrase = text[: found.start()], f'"{found[0].strip()}"'
            is_own = not terms_of(" ".join(text[found.start(1) :].split()[:3])).isdisjoint(terms_of(before))
            if not is_own and not _is_timely(text, found.start()):
                is_early = len(before.split()) < _OWN_CONTEXT
                yield self._owner_of_phrase(sentence, found) or (
                    self.previous(sentence, phrase) if is_early else None
                )
        for found in _DEFINITE.finditer(text):
            words = _noun_phrase(found[1].split())
            if (
                not words
                or words[-1] in _TIMES - {"report"}
                or term_of(words[-1]) in terms_of(text[: found.start()])
            ):
                continue
            phrase, head = f'"the {" ".join(words)}"', words[-1]
            rest = text[found.start(1) + 1 + len(" ".join(words)) :]
            is_subject = found.start() in subjects
            if text.count(" ", 0, found.start()) > 2 * _OWN_CONTEXT:
                break
            is_person = head in _PEOPLE or "year-old" in head or "-of-" in head or head[0].isupper()
            if (
                _SELF_EXPLAINING.match(rest)
                or _SUPERLATIVE.fullmatch(words[0])
                or (head[0].isupper() and not is_subject)
            ):
                continue
            if owner := self._owner(
                sentence, head, phrase, only_introduced=not (is_subject or head in _STAND_INS)
            ):
                yield owner
            elif is_person:
                yield (
                    None
                    if self._people(sentence, found.start()) and not is_subject
                    else self._person(sentence, phrase)
                )
            elif head in _STAND_INS or (is_subject and len(words) == 1):
                yield self.previous(sentence, phrase)

    def _owner_of_phrase(self, sentence: Sentence, found: re.Match[str]) -> Need | None:
        """For "this plan": the latest sentence with a plan in it."""
        term = "" if is_verb(found[1]) else term_of(found[1].lower())
        holder = next((earlier for earlier in self._earlier(sentence, 4) if term in earlier.terms), None)
        return Need(holder, frozenset({term}), f'"{found[0]}"') if holder else None

    def _owner(self, sentence: Sentence, noun: str, phrase: str, *, only_introduced: bool) -> Need | None:
        """The latest sentence to bring in such a thing as new, or else the first to speak of one."""
        term = term_of(noun.lower())
        holders = [
            earlier
            for earlier in self._earlier(sentence, _REACH)
            if term in earlier.terms and not self._flaws.of(earlier)
        ]
        stem = re.escape(noun.lower().removesuffix("s"))
        new = re.compile(
            rf"\b(?:[Aa]n?|[Aa]nother|second) (?:(?!the |of |in |to )[\w-]+ ){{0,3}}{stem}\b"
            rf"|[A-Z]\w+ {stem.capitalize()}\b"
        )
        owner = next((holder for holder in holders if new.search(holder.text)), None)
        if owner is None and holders and not only_introduced:
            owner = holders[-1]
        return Need(owner, frozenset({term}), phrase) if owner else None

    def _person(self, sentence: Sentence, reason: str) -> Need | None:
        """The latest sentence with a person in it. No rival can then come between the two."""
        passed: list[Need] = []
        for earlier in sentence.before(_REACH):
            if not earlier.level and (people := self._people(earlier, len(earlier.text))):
                need = Need(earlier, terms_of(" ".join(people)), reason)
                if self._flaws.can_support(earlier):
                    # A caption or a speech in between may be passed only if it is about the same person.
                    return next((other for other in passed if other.terms.isdisjoint(need.terms)), need)
                passed.append(need)
        return passed[0] if passed else self.previous(sentence, reason)

    def _people(self, sentence: Sentence, end: int) -> list[str]:
        mentions = [mention for mention in self._names.within(sentence) if mention.end <= end]
        named = [" ".join(mention.words) for mention in mentions if self._names.is_person(mention)]
        return named + [
            word for word in WORD.findall(sentence.text[:end]) if word in _PEOPLE or "year-old" in word
        ]

    def _earlier(self, sentence: Sentence, reach: int) -> Iterator[Sentence]:
        """The sentences that a reference may point to, the nearest first."""
        before = sentence.before(reach + _OPENING)
        if reach == _REACH:
            before += sentence.outline.sentences[: min(_OPENING, sentence.index - len(before))][::-1]
        return (earlier for earlier in before if not earlier.level and not self._flaws.is_aside(earlier))


def _noun_phrase(words: list[str]) -> list[str]:
    """The words after "the", up to the verb or the next small word."""
    for at, word in enumerate(words):
        is_present_tense = (
            at > 0
            and word.endswith("s")
            and words[at + 1 : at + 2] in (["a"], ["an"], ["the"], ["that"], ["to"])
        )
        if (
            (word in FUNCTION_WORDS and word not in ("other", "most", "only"))
            or (at > 0 and (is_verb(word) or word.endswith(("ly", "ing"))))
            or is_present_tense
        ):
            return words[:at]
    return words


def _is_timely(text: str, at: int) -> bool:
    """True of "this week" and "this report", which point at no other sentence."""
    words = WORD.findall(text[at : at + 40].lower())
    return words[:1] == ["this"] and not _TIMES.isdisjoint(words[1:3])
