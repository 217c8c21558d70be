"""Porter's stemmer, in the variant of NLTK, since published ROUGE scores depend on its every choice."""

from functools import lru_cache


def _table(entries: str) -> dict[str, str]:
    return {old: new for old, _, new in (entry.partition(":") for entry in entries.split())}


_IRREGULAR = _table(
    "skies:sky dying:die lying:lie tying:tie news:news inning:inning innings:inning outing:outing"
    " outings:outing canning:canning cannings:canning howe:howe proceed:proceed exceed:exceed succeed:succeed"
)
# Porter's steps 2 to 4. Each takes the longest suffix that it knows, or none if too short a stem is left.
_COMPOUND = _table(
    "ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e ousli:ous"
    " ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al iviti:ive"
    " biliti:ble fulli:ful"
)
_DERIVED = _table("icate:ic ative alize:al iciti:ic ical:ic ful ness")
_LAST = _table("al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Of a word in lower case, with four or more letters."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    word = _without_tense(_singular(word))
    if word.endswith("y") and len(word) > 2 and _shape(word)[-2] == "c":
        word = word[:-1] + "i"
    word = _replaced(word, {"alli": "al"}, 1)
    word = word[:-1] if word.endswith("logi") and _measure(word[:-3]) else _replaced(word, _COMPOUND, 1)
    word = _replaced(word, _DERIVED, 1)
    word = _replaced(word, {"ion": ""} if word.endswith(("sion", "tion")) else _LAST, 2)
    if word.endswith("e") and _measure(word[:-1]) > _ends_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _singular(word: str) -> str:
    if word.endswith(("sses", "ies")) and word[1:] != "ies":
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _without_tense(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return _replaced(word, {"eed": "ee"}, 1)
    root = word.removesuffix("ed" if word.endswith("ed") else "ing")
    if root == word or "v" not in _shape(root):
        return word
    if root[-2:] == root[-1] * 2 and _shape(root)[-1] == "c":
        return root if root[-1] in "lsz" else root[:-1]
    lost_e = root.endswith(("at", "bl", "iz")) or (_measure(root) == 1 and _ends_short(root))
    return root + "e" * lost_e


def _replaced(word: str, suffixes: dict[str, str], least_measure: int) -> str:
    suffix = max(filter(word.endswith, suffixes), key=len, default="")
    root = word.removesuffix(suffix)
    return root + suffixes[suffix] if suffix and _measure(root) >= least_measure else word


def _shape(word: str) -> str:
    """A "v" for each vowel and a "c" for each consonant. After a consonant, "y" is a vowel."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape.endswith("c")) else "c"
    return shape


def _measure(word: str) -> int:
    """Roughly, its syllables."""
    return _shape(word).count("vc")


def _ends_short(word: str) -> bool:
    shape = _shape(word)
    return shape == "vc" or (shape.endswith("cvc") and word[-1] not in "wxy")
