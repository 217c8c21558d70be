"""The closed classes of English words, in lower case."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = word_set("a an the their its his her my your our")
PREPOSITIONS = word_set(
    "of to in on at by for from with into as than about above below over under between through during against"
    " among within without upon per via after before since until near despite across around towards toward"
    " including like outside inside onto behind alongside"
)
CONJUNCTIONS = word_set("and or but nor because although whose")
# A sentence cannot end on one of these.
LEADING_WORDS = (
    (DETERMINERS - {"his", "her"}) | CONJUNCTIONS | word_set("of to in on at by for from with into as than")
)
AUXILIARIES = word_set(
    "is are was were am has have had do does did will would shall should can could may might must cannot"
    " isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't won't wouldn't can't couldn't"
)
SUBORDINATORS = word_set("that if while when where whether though although because unless once whereas")
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | CONJUNCTIONS
    | AUXILIARIES
    | SUBORDINATORS
    | word_set(
        "he she it they him them this these those such however thus therefore then instead also both i me we"
        " us you who whom which what why how there here be been being having not no so up down out off all"
        " any each either neither some other another more most much many only very too just now yet again"
        " said says s t d m re ve ll"
    )
)
REPORTING_VERBS = word_set(
    "said says say told tells added adds claimed claims believe believes revealed reported admitted explained"
    " confirmed announced warned insisted wrote argued suggested found heard showed shows think thinks"
)
_IRREGULAR_VERBS = word_set(
    "became began bought broke brought built came caught chose cut drew drove fell felt fled flew fought gave"
    " got grew held hit kept knew led left lost made meant met paid put quit ran rose sang sat saw sent set"
    " shot sold sought spent spoke stole stood struck swam taught thought threw took went woke won wore"
)
_VERBS = AUXILIARIES | REPORTING_VERBS | _IRREGULAR_VERBS

# Abbreviations that stand before what they qualify, so that their full stop never ends a sentence.
TITLES = word_set(
    "mr mrs ms messrs dr prof rev fr st mt gen sen rep gov pres lt col sgt cpl capt cmdr maj adm supt"
    " det hon vs v cf e.g i.e approx fig figs eq eqs sec vol pp ch pat ser bzw ca nr vgl mme"
)
# Abbreviations that can also be the last word of a sentence.
ABBREVIATIONS = word_set(
    "inc corp co ltd bros jr sr al etc eg ie dept ave blvd jan feb mar apr jun jul aug sep sept oct nov dec"
)
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
DATE_WORDS = WEEKDAYS | word_set(
    "january february march april may june july august september october november december"
)


def is_verb(word: str) -> bool:
    """Whether a word, as written, is surely a verb. Most in the present tense are missed."""
    return word.replace("’", "'") in _VERBS or (word.endswith("ed") and len(word) > 4 and word.islower())
