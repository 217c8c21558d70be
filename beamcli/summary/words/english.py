"""The closed classes of English words that the guards and the clean-up need. All are in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A sentence cannot end on one of these.
LEADING_WORDS = _words(
    "a an the and or but nor of to in on at by for from with into as than because although whose"
    " their its my your our"
)
# A sentence that opens with one of these leans on the sentence before it.
REFERRING_WORDS = _words(
    "he she it they his her its their him them this these that those such but however thus therefore"
    " then instead also both"
)
SUBJECT_WORDS = _words("the a an he she it they we i his her their its this there but")
FUNCTION_WORDS = (
    LEADING_WORDS
    | REFERRING_WORDS
    | _words(
        "i me we us you who whom which what when where why how there here is are was were be been being"
        " am has have had having do does did will would shall should can could may might must not no so if"
        " while since until after before about above below over under between through during against among"
        " within without up down out off upon per via all any each either neither some other another more"
        " most much many only very too just now yet again whether though said says"
    )
)
CLAUSE_OPENERS = _words(
    ", ; - – — ( but which who while whereas after because when where although despite by"
)
NEGATIONS = _words("not never no")
# What follows the apostrophe in a contraction.
CLITICS = _words("s t d m re ve ll")

NUMBER_WORDS = _words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
    " hundred thousand million billion trillion dozen tens hundreds thousands millions billions"
    " trillions dozens first second third fourth fifth sixth seventh eighth ninth tenth eleventh"
    " twelfth twentieth half twice percent"
)
# "May" is left out: only its neighbours tell it from the verb.
MONTHS = _words(
    "january february march april june july august september october november december jan feb mar"
    " apr jun jul aug sep sept oct nov dec"
)
BEFORE_A_MONTH = _words("in on of since until by from last next early late mid")
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
DATE_WORDS = MONTHS | WEEKDAYS | _words("yesterday today tonight tomorrow")

# Abbreviations that stand before what they qualify, so that their full stop never ends a sentence.
TITLES = _words(
    "mr mrs ms messrs dr prof rev fr st mt gen sen rep gov pres lt col sgt cpl capt cmdr maj adm supt"
    " det hon vs v cf e.g i.e approx fig figs eq eqs sec vol pp ch pat ser"
)
# Abbreviations that can also be the last word of a sentence.
ABBREVIATIONS = _words("inc corp co ltd bros jr sr al etc dept ave blvd jan feb aug sept oct nov dec")
