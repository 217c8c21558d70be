import random

import pytest

from beamcli.summary.guards.endings import Length, WholeSentences
from beamcli.summary.guards.grounding import Grounding
from beamcli.summary.guards.repeats import NoRepeat

SOURCE = (
    "Captain Steven Gerrard scored 12 goals for Aston Villa on March 5. The club paid £3.5 million for Frank"
    " Lampard, who won 2-1 at Wembley. President Barack Obama may watch. Fans were accused of seeking"
    " compensation from the New York Yankees. Its defense lost 4 billion in April."
)


@pytest.fixture
def grounding(excerpt_of):
    return Grounding(excerpt_of(SOURCE), "summarize the following document", {1})


@pytest.mark.parametrize(
    "text",
    [
        "the former captain says he didn't win .",
        "steven gerrard was jailed and sentenced .",
        "president obama paid £3.5 million on 5 march .",
        "lampard's club won 2-1 .",
        "fans may leave .",
    ],
)
def test_source_words_and_ordinary_words_are_allowed(grounding, first_strike, text):
    assert first_strike(grounding, text) is None


@pytest.mark.parametrize(
    "text",
    [
        "john smith scored .",
        "he went to china .",
        "he met Brown .",
        "steven gerrrard scored .",
        "steven gerr scored .",
        "steven lampard scored .",
        "he scored on tuesday .",
        "he scored yesterday .",
        "he scored in may .",
        "he scored on april 5 .",
        "he scored 13 goals .",
        "he scored 120 goals .",
        "he scored seven goals .",
        "he won 2-4 .",
        "it paid $3.5 million .",
        "it paid £3.5 billion .",
        "it paid £3 .",
        "its defence lost .",
        "the document says so .",
    ],
)
def test_an_invented_name_number_or_date_is_struck(grounding, first_strike, text):
    assert first_strike(grounding, text) is not None


def test_sentinels_and_the_unknown_token_are_struck(grounding):
    assert all(grounding.strike(grounding.start(), token) for token in (0, 2, 32099, 32127))


def test_byte_level_pieces_are_guarded_too(excerpt_of, byte_vocabulary, first_strike):
    guard = Grounding(excerpt_of("The train to Győr costs 40.", byte_vocabulary), "", {1})
    assert first_strike(guard, "The mayor says Gyor costs 40.", byte_vocabulary) is None
    assert first_strike(guard, "The train to Gyula", byte_vocabulary)[0] == "The train to Gy"
    assert first_strike(guard, "The train to Győr", byte_vocabulary)[1] == "is not text"


@pytest.fixture
def no_repeat(excerpt_of, vocabulary):
    return lambda length: NoRepeat(length, SOURCE, vocabulary, excerpt_of(SOURCE).rest_of_name)


def test_a_name_of_many_pieces_can_be_written_twice(no_repeat, first_strike):
    assert first_strike(no_repeat(3), "steven gerrard scored . fans love steven gerrard .") is None


@pytest.mark.parametrize(
    ("text", "stopped_after"),
    [
        ("he met Gerrard . He met Gerrard", "he met Gerrard . He met"),
        ("we like Aston Villa . they like Aston Villa", "we like Aston Villa . they like"),
        ("were seeking compensation . were seeking compensate", "were seeking compensation . were seeking"),
        ("go go go go", "go go go"),
    ],
)
def test_a_repeat_is_struck_before_its_word_or_name_begins(no_repeat, first_strike, text, stopped_after):
    assert first_strike(no_repeat(3), text)[0] == stopped_after


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_a_text_is_struck_exactly_when_it_repeats_a_run(no_repeat, first_strike, length):
    chance = random.Random(length)
    for _ in range(60):
        words = chance.choices(["club", "wembley", "3.5"], k=chance.randint(1, 3 * length))
        runs = [tuple(words[at : at + length]) for at in range(len(words) - length + 1)]
        text = " ".join(word + chance.choice(["", "", ",", " ."]) for word in words)
        assert (first_strike(no_repeat(length), text) is not None) == (len(set(runs)) < len(runs)), text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("fans love the club .", None),
        ('fans say the club is "great"', None),
        ("fans love the club", "middle of a sentence"),
        ("fans love the great Mr.", "middle of a sentence"),
        ("fans love .", "before 4 words"),
        ("fans love the .", 'on "the"'),
        ("fans love it , , so .", "punctuation"),
        ("fans love the club and its captain and its ground . they", "long enough"),
        ("fans love the club and it paid just about £3.5 million .", None),
    ],
)
def test_a_summary_ends_only_after_a_whole_sentence(excerpt_of, first_strike, text, reason):
    struck = first_strike(WholeSentences(excerpt_of(SOURCE), {1}, Length(4, 8)), text)
    assert struck is None if reason is None else reason in struck[1]
