"""The English phrases by which a writer hedges, attributes, judges or scopes a statement."""

import re


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases.split())})\b".replace("_", " "), re.IGNORECASE)


NEGATION = _any_of(r"no not never none nor neither nobody nothing without cannot hardly \w+n['’]t")

# What is put forward, but not as settled fact.
UNSETTLED = _any_of(
    r"""believe[sd]? belief thought think assum\w+ suspect(?:ed|s_that)? suspici\w+ fear(?:ed|s) rumou?r\w*
    claim(?:s|ed)? alleg\w+ accus\w+ propos\w+ suggest\w+ recommended moved_that motion request(?:ed)?
    appl(?:ied|ication)_(?:for|to) ask(?:ed)?_(?:for|the|whether) (?:had_)?planned plan_to draft offered bid
    stated_that reported_that (?:others|some|many|people|critics)_(?:\w+_)?(?:say|argue|insist) said_to
    supposed\w* seem(?:ed|s) appeared_to looked_like pointed_to expected_to_be hypothes\w+ theor(?:y|ies)
    at_first initial(?:ly)? original(?:ly)? preliminary provisional\w* early_(?:reports?|results?|tests?)
    first_(?:reports?|results?|tests?|estimates?) myths? according_to blamed? possibl[ey]
    probabl[ey] likely"""
)
# What takes back or overturns something said before it.
REVERSAL = _any_of(
    r"""wrong(?:ly)? false(?:ly)? untrue (?:not|n['’]t)_(?:true|so|the_case|correct|accurate|real|happen)
    none_of_(?:this|that|these|those|it|them) incorrect(?:ly)? inaccurate mistaken? (?:an|in)_error
    erroneous\w* misprint typo corrected correction correct_(?:figure|number|date|amount|\w+_is)
    should_have_(?:read|said) myths? hoax fake fabricated unfounded baseless groundless debunked disproved?
    refuted? misconceptions?
    no_(?:evidence|sign|trace|basis|truth|link|such) in_fact in_(?:reality|truth) turn(?:ed|s)_out ruled_out
    came_back come_back prov(?:ed|en)_(?:to_be|otherwise|not) den(?:y|ies|ied) disputed? rejected? refused
    declined_(?:the|it|to_(?:approve|adopt|fund)) (?:voted|turned|struck)_(?:\w+_)?down voted_against defeated
    (?:motion|proposal|bill|bid|plan|amendment|vote|appeal)_(?:\w+_)?(?:failed|fell|lost) overturned quashed
    acquitted cleared not_guilty never_been_(?:charged|convicted|accused) withdr[ae]wn? retracted reversed
    rescinded revoked superseded cancell?ed called_off scrapped abandoned shelved postponed deferred lifted
    (?:was|were|been)_dropped (?:claim|case|charges?|appeal)_(?:\w+_){1,2}dismissed no_longer revised
    disregard ignore_(?:that|this|the|my) decided_(?:against|not) (?:not|n['’]t)_(?:go_ahead|proceed)"""
)
# What settles a proposal in its favour.
APPROVAL = _any_of(r"approved agreed adopted carried passed upheld granted accepted decided resolved voted")
CONTRAST = _any_of(r"but however yet although though despite whereas while instead nevertheless still rather")
CONDITION = _any_of(
    r"""if unless provided providing (?:so|as)_long_as except\w* excluding apart_from other_than only until
    subject_to in_(?:the_)?(?:\w+_)?(?:case|event) depend\w+ assuming when whenever otherwise"""
)
# What the sentences after it are still inside of: a supposition, or one part of the subject.
SUPPOSITION = re.compile(
    r"^(?:if|suppose|imagine|assume|let us|let's|picture|consider|were|had|should)\b"
    r"|\b(?:scenario|hypothetical\w*|simulat(?:ed|ion)|worst.case|best.case|fictional|drill|dream(?:t|ed))\b",
    re.IGNORECASE,
)
NEW_SUBJECT = re.compile(
    r"\b(?:turn(?:s|ing)?|mov(?:e|ing)|come|start(?:ing)?|begin(?:ning)?) (?:\w+ )?(?:to|with) (?:the "
    r"|our )?[A-Z]"
    r"|^(?:Turning|As for|As to|Regarding|Concerning|For|Among|Under|(?:In|At|Across) (?:the |our )?[A-Z])\b"
    r"|\b(?:appl(?:y|ies) (?:only )?(?:to|in)|the following|as follows|(?:this|next) (?:section|part))\b"
)
# What narrows the sentence before it.
NARROWING = re.compile(
    r"^(?:(?:but|however),? )?(?:this|that|these|it|they|the \w+)\b[^.]{0,40}?"
    r"\b(?:only|(?:does|do|will) not (?:apply|include|cover|extend)|excludes?|(?:is|are) (?:subject"
    r"|limited) to"
    r"|depends? on|conditional|assumes?)\b|\bexceptions?\b|^(?:except|unless|provided)\b",
    re.IGNORECASE,
)

_HEDGE_OR_SOURCE = _any_of(
    r"""may might could would should must perhaps apparent(?:ly)? reported(?:ly)? estimated?
    about_\d+ sa(?:id|ys?) told adding saying wrote heard warn\w+ insist\w+ argu\w+ admit\w+ later since
    then formerly once even that_is i\.e namely meaning those minus
    negative per each adjusted at_(?:least|most) up_to"""
)
_NEVER_CUT = (NEGATION, UNSETTLED, REVERSAL, CONTRAST, CONDITION, _HEDGE_OR_SOURCE)


def qualifies(text: str) -> bool:
    """Whether these words may bear on the truth of the rest of their sentence."""
    return any(cue.search(text) for cue in _NEVER_CUT)
