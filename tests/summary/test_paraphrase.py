"""--paraphrase: no loops, whole sentences, the source's spelling, and each sentence's nearest source."""

import json
import random

import pytest

import beamcli
from beamcli.summary.paraphrase.endings import Length, WholeSentences
from beamcli.summary.paraphrase.repeats import NoRepeat
from beamcli.summary.paraphrase.writing import write
from beamcli.text.words import WORD

SOURCE = "Steven Gerrard scored for Aston Villa. The club paid £3.5 million. Fans were seeking compensation."


def repeats(text, length):
    words = WORD.findall(text.lower())
    runs = [tuple(words[at : at + length]) for at in range(len(words) - length + 1)]
    return len(set(runs)) < len(runs)


def test_the_command_restores_the_spelling_and_warns_once(cli, railway):
    run = cli("summarize", "--paraphrase", "--json", input=railway)
    result = json.loads(run.stdout)
    assert run.stderr.count("\n") == 1 and "may be wrong" in run.stderr
    assert "Łódź" in result["summary"] and "Győr" in result["summary"]
    for citation in result["citations"]:
        assert citation["sentence"][0].isupper() and citation["sentence"].endswith(".")
        assert len(citation["sources"]) == 1 and citation["kept"] == []


@pytest.mark.parametrize("flags", [{}, {"greedy": True}, {"beam": 2, "temperature": 0.2}, {"temperature": 4}])
def test_the_buffalo_text_does_not_loop(summarizer, samples, flags):
    document = beamcli.read_document(samples / "wiki-buffalo.txt")
    summary = summarizer.summarize(document, paraphrase=True, **flags).summary
    assert not repeats(summary, 3) and summary.rstrip('"').endswith(".")


def test_a_summary_that_hits_the_limit_ends_at_its_last_full_sentence(summarizer, railway):
    summary = summarizer.summarize(railway, paraphrase=True, min_length=45, max_length=45)
    assert (summary.finish, len(summary.token_ids)) == ("length", 45)
    assert summary.summary.endswith(".") and "last full sentence" in summary.warnings[0]


def test_a_limit_too_low_for_one_sentence_is_marked(summarizer, railway):
    summary = summarizer.summarize(railway, paraphrase=True, max_length=4)
    assert summary.summary.endswith("…") and "before it finished a sentence" in summary.warnings[0]


def test_a_long_document_is_paraphrased_in_passages(summarizer, samples):
    text = "\n\n".join(path.read_text("utf-8") for path in sorted(samples.glob("*.txt")))
    summary = summarizer.summarize(text, paraphrase=True, words=160)
    assert len(summary.passages) == 2 and all(passage.summary for passage in summary.passages)
    assert 120 <= len(summary.summary.split()) <= 210


@pytest.mark.parametrize(
    ("source", "model_text", "expected"),
    [
        (
            "A villa was sold to Aston Villa by NASA.",
            "nasa sold a villa to aston villa .",
            "NASA sold a villa to Aston Villa.",
        ),
        ("Sales of the iPhone rose.", "iphone sales rose . i like it .", "iPhone sales rose. I like it."),
        ("Police held a man. The police left.", "a man was held by police .", "A man was held by police."),
        ("Police held a man.", "a man was held by police .", "A man was held by police."),
        ("Bill Gates spoke. He left.", "it was bill gates .", "It was Bill Gates."),
        ("It runs from Łódź to Győr.", "gyor is far from lódz .", "Győr is far from Łódź."),
        ("The word Москва means a city.", "moskva is a city .", "Москва is a city."),
        ("Tea costs ₹40 here.", "tea costs $40 .", "Tea costs ₹40."),
        ("Swap them if a < b.", "swap them if a = b .", "Swap them if a < b."),
        (
            "Dr. Ruiz of the U.S. Navy spoke.",
            "dr. ruiz of the u.s. navy spoke .",
            "Dr. Ruiz of the U.S. Navy spoke.",
        ),
        ("The dam broke in the night.", "the dam broke in,", "The dam broke in…"),
    ],
)
def test_spelling_is_restored_from_the_source(outline_of, vocabulary, source, model_text, expected):
    written = write(model_text, outline_of(source).sentences, vocabulary)
    assert " ".join(sentence.text for sentence in written) == expected


def test_each_sentence_gets_its_nearest_source_or_none(outline_of, vocabulary):
    sentences = outline_of("Ms Okafor opened the bridge. The builder was fined for late work.").sentences
    written = write("okafor was fined for late work . cats purr .", sentences, vocabulary)
    assert [sentence.source for sentence in written] == [sentences[1], None]


def test_a_name_of_many_pieces_can_be_written_twice(vocabulary, first_strike):
    guard = NoRepeat(3, SOURCE, vocabulary)
    assert first_strike(guard, "steven gerrard scored . fans love steven gerrard .") is None


@pytest.mark.parametrize(
    ("text", "stopped_after"),
    [
        ("he met Gerrard . He met Gerrard", "he met Gerrard . He met"),
        ("were seeking compensation . were seeking compensate", "were seeking compensation . were seeking"),
        ("go go go go", "go go go"),
    ],
)
def test_a_repeat_is_struck_before_its_word_begins(vocabulary, first_strike, text, stopped_after):
    assert first_strike(NoRepeat(3, SOURCE, vocabulary), text)[0] == stopped_after


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_a_text_is_struck_exactly_when_it_repeats_a_run(vocabulary, first_strike, length):
    chance = random.Random(length)
    for _ in range(60):
        words = chance.choices(["club", "villa", "3.5"], k=chance.randint(1, 3 * length))
        text = " ".join(word + chance.choice(["", "", ",", " ."]) for word in words)
        assert (first_strike(NoRepeat(length, SOURCE, vocabulary), text) is not None) == repeats(
            text, length
        ), text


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
def test_a_summary_ends_only_after_a_whole_sentence(vocabulary, first_strike, text, reason):
    struck = first_strike(WholeSentences(SOURCE, vocabulary, {1}, Length(4, 8)), text)
    assert struck is None if reason is None else reason in struck[1]
