"""What a document's title and headings say of its sentences.

These weights are set and not fitted. The reference summaries were cut out of their documents, headings and
all, so the data has no abstract to learn from.
"""

import re

import numpy as np

from beamcli.summary.outline import Outline, Sentence
from beamcli.summary.salience.counts import Counts, Numbers
from beamcli.text.phrases import Phrases
from beamcli.text.words import terms_of

_NUMBER = re.compile(r"\W*(?:[\dIVX]+[.)\d]* )?")
_SUMMING_UP = Phrases(
    r"""^abstract ^(?:\w+_)?summary ^synopsis ^in_(?:brief|short) ^tl;?dr ^highlights ^résumé ^synthèse
    ^(?:key|main)_(?:points|findings|messages|takeaways) ^zusammenfassung ^kurzfassung"""
)
_CONCLUDING = Phrases(r"conclu\w+ decisions? resolutions? outcomes? recommendations? fazit")
_HOUSEKEEPING = Phrases(
    r"""^(?:related|prior|previous)_work ^references ^bibliography ^works_cited ^acknowledg\w+ ^appendix
    ^(?:table_of_)?contents ^index(?=\W*$) ^address(?:es)? ^contacts? ^for_further_information ^see_also
    ^about_(?:the_author|us) ^authors?(?=\W*$) ^further_reading ^external_links
    ^(?:foot|end)?notes(?=\W*$) ^notes_(?:to|for)_editors ^attend\w+ ^present(?=\W*$) ^apologies ^welcome
    ^copyright ^licen[cs]e(?=\W*$) ^disclaimer ^forward.looking ^safe_harbou?r ^cross.references?
    ^literatur ^weblinks ^voir_aussi ^références ^call_to_order ^approval_of ^adjourn\w* ^roll_call
    ^definitions of_the_drawings previous_minutes"""
)
_SUMMING_UP_WORTH, _CONCLUDING_WORTH, _HOUSEKEEPING_WORTH = 1.6, 1.2, 0.2
# For a sentence that has all the title's terms.
_TITLE_BONUS = 0.4


def worth_by_structure(outline: Outline, counts: Counts) -> Numbers:
    """What each sentence's score is multiplied by."""
    worth = np.ones(counts.size)
    under: dict[Sentence | None, float] = {None: 1}
    for sentence in outline.sentences:
        if sentence.level:
            under[sentence] = max(
                _worth_under(sentence), under[sentence.heading], key=lambda own: abs(own - 1)
            )
        worth[sentence.index] = under[sentence.heading]
    if title := terms_of(outline.document.title or ""):
        in_title = np.isin(counts.cell_terms, [counts.term_ids.get(term, -1) for term in title])
        worth *= 1 + _TITLE_BONUS * counts.over_cells(in_title) / len(title)
    return worth


def sums_up(heading: Sentence) -> bool:
    return _SUMMING_UP.search(_unnumbered(heading))


def _worth_under(heading: Sentence) -> float:
    if sums_up(heading):
        return _SUMMING_UP_WORTH
    if heading.index == 0:
        return 1  # a title's words name the subject, not a part
    if _HOUSEKEEPING.search(_unnumbered(heading)):
        return _HOUSEKEEPING_WORTH
    return _CONCLUDING_WORTH if _CONCLUDING.search(heading.text) else 1


def _unnumbered(heading: Sentence) -> str:
    return _NUMBER.sub("", heading.text, 1)
