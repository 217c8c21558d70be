"""Finds the sentences and headings that refute, correct, decide or scope a sentence."""

import re
from collections.abc import Iterator
from functools import cache

from beamcli.summary.outline import Sentence
from beamcli.summary.quoting import cues
from beamcli.summary.quoting.flaws import Flaws
from beamcli.summary.quoting.names import Names
from beamcli.summary.quoting.references import Need

# How many sentences on a verdict is looked for, and how many a verdict on "all this" reaches back over.
_REACH, _RUN = 25, 6
_ON_WHAT_CAME_BEFORE = re.compile(
    r"^(?:(?:but|however|yet),? )?(?:all|both|neither|none|each|this|that|these|those|it|they|in (?:fact"
    r"|reality|truth)|actually|not so|correction|update|sorry)\b"
    r"|\b(?:this|that|these|those|it|them|the|such)(?: (?:claims?|ideas?|stor(?:y|ies)|reports?|rumou?rs?"
    r"|figures?|proposals?|motion|plans?|requests?|allegations?|charges?|accounts?|advice|above))\b"
    r"|\b(?:this|that|it|them)(?: to\b|[.,])|\bcorrect\b|\b(?:later|since)\b",
    re.IGNORECASE,
)
_OWN_CLAIM = re.compile(r"\b(?:myth|true|false|misconception|wrong) (?:that|to say)\b")
_OPENS_AGAINST = re.compile(r"(?:But|However|Yet|Instead|Actually|Unfortunately)\b")
_IMAGINED = re.compile(r"\bwould\b")
_ATTRIBUTED = re.compile(r"\b(?:said|says|told|added|reported|announced|according to)\b", re.IGNORECASE)
_FRAMING_HEADING = re.compile(
    r"\b(?:don['’]ts?|avoid|exclu\w+|options?|alternatives?|old|previous|former|before|past|future|risks?|fiction"
    r"|deprecated|obsolete|legacy|cons|against|objections?|examples?|for)\b",
    re.IGNORECASE,
)
# These say what part a section plays, and nothing of what it holds for.
_PLAIN_HEADING = re.compile(
    r"abstract|summar|introduc|background|overview|conclu|discussion|result|method|experiment|evaluat|description"
    r"|purpose|scope|general|notes?\b|usage|install|feature|history|finding|decision|approach|analysis|field|chapter"
    r"|résumé|zusammenfassung|einleitung|fazit|geschichte|histoire",
    re.IGNORECASE,
)
_LONGEST_SCOPE, _LONGEST_FRAME = 3, 10


class Frames:
    def __init__(self, names: Names, flaws: Flaws) -> None:
        self._names = names
        self._flaws = flaws
        self._reverses = cache(lambda sentence: bool(cues.REVERSAL.search(sentence.text)))
        self._is_unsettled = cache(lambda sentence: bool(cues.UNSETTLED.search(sentence.text)))

    def needs(self, sentence: Sentence) -> Iterator[Need]:
        for frame, reason in (*self._verdicts(sentence), *self._scopes(sentence), *_headings(sentence)):
            yield Need(frame, frame.terms, reason)

    def _verdicts(self, claim: Sentence) -> Iterator[tuple[Sentence, str]]:
        # "The plan was rejected" speaks of a plan, and has settled it.
        is_settled = self._reverses(claim) or bool(cues.APPROVAL.search(claim.text))
        is_unsettled = self._is_unsettled(claim) and not is_settled
        later = [
            sentence
            for sentence in claim.after(_REACH)
            if not sentence.level and self._flaws.can_support(sentence)
        ]
        if later and later[0].index == claim.index + 1:
            text = later[0].text
            denies = (
                cues.NEGATION.search(text) and (is_unsettled or _OPENS_AGAINST.match(text)) and not is_settled
            )
            if cues.NARROWING.search(text) or (
                denies and (claim.terms & later[0].terms or _ON_WHAT_CAME_BEFORE.search(text))
            ):
                yield later[0], "what qualifies it"
        for distance, verdict in enumerate(later):
            reverses = self._reverses(verdict)
            if not (reverses or (is_unsettled and cues.APPROVAL.search(verdict.text))):
                continue
            shared = len(claim.terms & verdict.terms)
            stands_alone = _OWN_CLAIM.search(verdict.text)
            points_back = not stands_alone and bool(_ON_WHAT_CAME_BEFORE.search(verdict.text))
            if is_unsettled:
                is_near = distance < _RUN and (shared > 0 or points_back or (reverses and not stands_alone))
                bears = is_near or shared >= max(2, len(verdict.terms) / 4)
            else:
                is_covered = points_back and (
                    distance == 0 or (not is_settled and self._is_covered(claim, verdict))
                )
                bears = distance < _RUN and (is_covered or shared >= max(2, len(verdict.terms) / 3))
            if bears:
                yield verdict, "what became of it"
                return

    def _is_covered(self, claim: Sentence, verdict: Sentence) -> bool:
        """Whether a verdict on what came before it reaches back as far as this."""
        opened = any(map(self._is_unsettled, claim.before(min(_RUN, claim.index - claim.paragraph))))
        is_sweeping = verdict.length < 10 or bool(
            re.search(r"\b(?:[Nn]one|[Aa]ll|[Bb]oth|[Ee]very|[Nn]either)\b", verdict.text)
        )
        return opened or is_sweeping

    def _scopes(self, sentence: Sentence) -> Iterator[tuple[Sentence, str]]:
        text = sentence.text
        earlier = [
            other
            for other in sentence.before(min(_RUN, sentence.index - sentence.paragraph))
            if self._flaws.can_support(other)
        ]
        if _IMAGINED.search(text) and not (cues.CONDITION.search(text) or _ATTRIBUTED.search(text)):
            supposed = (
                other for other in earlier if cues.SUPPOSITION.search(other.text) or self._is_unsettled(other)
            )
            if opener := next(supposed, None):
                yield opener, "what it supposes"
        if not _ATTRIBUTED.search(text):
            for distance, other in enumerate(earlier):
                is_opener = other.index == other.paragraph or distance == 0
                is_unnamed = not any(mention.start for mention in self._names.within(sentence))
                if is_opener and (
                    cues.SUPPOSITION.search(other.text) or (is_unnamed and self._sets_scope(other))
                ):
                    yield other, "its setting"
                    break
        # The items of a list stand under the line that ends in a colon.
        for other in sentence.before(_RUN) if sentence.index == sentence.paragraph else ():
            if other.text.endswith(":") and not other.level:
                yield other, "what it is an item of"
            if (
                other.text.endswith(":")
                or other.level
                or other.index != other.paragraph
                or sentence.length > 25
            ):
                break

    def _sets_scope(self, opener: Sentence) -> bool:
        is_first = opener.index == opener.paragraph and opener.index > 0
        return bool(cues.NEW_SUBJECT.search(opener.text)) or (is_first and self._is_unsettled(opener))


def _headings(sentence: Sentence) -> Iterator[tuple[Sentence, str]]:
    for heading in sentence.headings():
        text, size = heading.text, sum(word.isalpha() for word in heading.words)
        is_title = heading.index == 0 or text.rstrip(".") == heading.outline.document.title
        frames = any(
            cue.search(text)
            for cue in (
                cues.NEGATION,
                cues.UNSETTLED,
                cues.REVERSAL,
                cues.CONDITION,
                cues.SUPPOSITION,
                _FRAMING_HEADING,
            )
        )
        is_innermost = heading is sentence.heading
        scopes = (
            is_innermost
            and size <= _LONGEST_SCOPE
            and not _PLAIN_HEADING.search(text)
            and heading.terms.isdisjoint(sentence.terms)
        )
        if not is_title and (
            (frames and size <= _LONGEST_FRAME and not _PLAIN_HEADING.search(text)) or scopes
        ):
            yield heading, "its heading"
