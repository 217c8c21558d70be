import random

import pytest

from beamcli.summary.cleanup.writing import write
from beamcli.summary.words.sentences import LONGEST_SENTENCE, split_sentences


@pytest.fixture
def written(excerpt_of, vocabulary):
    return lambda source, text: write(vocabulary.tokenizer.encode(text), excerpt_of(source))


@pytest.mark.parametrize(
    ("source", "model_text", "expected"),
    [
        (
            "A villa was sold to Aston Villa by NASA.",
            "nasa sold a villa to aston villa .",
            "NASA sold a villa to Aston Villa.",
        ),
        ("Sales of the iPhone rose.", "iphone sales rose . i like it .", "iPhone sales rose. I like it."),
        ("Police held a man.", "a man was held by police .", "A man was held by police."),
        ("Bill Gates spoke. He left.", "it was bill gates .", "It was Bill Gates."),
        ("It runs from Łódź to Győr.", "gyor is far from lódz .", "Győr is far from Łódź."),
        ("The word Москва means a city.", "moskva is a city .", "Москва is a city."),
        ("Swap them if a < b or c ≥ d.", "swap them if a = b .", "Swap them if a < b."),
        ("Swap them if a < b.", "swap them if a b .", "Swap them if a < b."),
        ("It fills {x} in (twice).", "it fills (x) in .", "It fills {x} in."),
        ("Tea costs ₹40 and cake $5.", "tea costs $40 .", "Tea costs ₹40."),
        ("Tea costs ₹40 here.", "tea is 40 .", "Tea is ₹40."),
        ("The drug does not cure colds.", "the drug does cure colds .", "The drug does not cure colds."),
        (
            "Dr. Ruiz of the U.S. Navy spoke.",
            "dr. ruiz of the u.s. navy spoke .",
            "Dr. Ruiz of the U.S. Navy spoke.",
        ),
        (
            "She said “it’s late” and left.",
            'she said "it\'s late" she left .',
            "She said “it’s late”. She left.",
        ),
        ('"Why now?" she asked.', '"why now?" she asked .', '"Why now?" she asked.'),
        ('He said, "Come in. Sit down."', 'he said, "come in .', 'He said, "Come in."'),
        ("The plan (a bad one) failed badly.", "the plan (a failed .", "The plan a failed."),
        ("The players' bus was late.", "the players' bus was late .", "The players' bus was late."),
        (
            "The dam broke. Roads are shut.",
            "new: the dam broke roads are shut .",
            "The dam broke. Roads are shut.",
        ),
        ("Call merge_sort(xs) to sort.", "merge_sort(xs) sorts .", "merge_sort(xs) sorts."),
        ("They trick, deceive or bully.", "they trick, trick, deceive .", "They trick, deceive."),
        ('"Go away!" the old man said.', '"go away!" he said .', '"Go away!" he said.'),
        ("The dam broke in the storm.", "the dam broke in the st", "The dam broke in the…"),
        ("SNOW IS DUE IN VERMONT.", "snow is due in vermont .", "SNOW IS DUE IN VERMONT."),
        (
            "Rain Floods Town Centre.\nThe floods closed a school.",
            "heavy rain closed a school .",
            "Heavy rain closed a school.",
        ),
        ("The dam broke in the night.", "the dam broke in,", "The dam broke in…"),
    ],
)
def test_text_is_restored_from_the_source(written, source, model_text, expected):
    assert " ".join(sentence.text for sentence in written(source, model_text)) == expected


def test_byte_level_text_is_restored(excerpt_of, byte_vocabulary):
    excerpt = excerpt_of("The train to Győr won’t cost ₹40.", byte_vocabulary)
    assert excerpt.text == "The train to Gyor won't cost $40."
    (sentence,) = write(byte_vocabulary.tokenizer.encode(excerpt.text), excerpt)
    assert sentence.text == "The train to Győr won’t cost ₹40."


def test_a_stitched_sentence_cites_each_of_its_sources(written):
    source = "Ms Okafor opened the bridge. It rained all day. The builder was fined for late work. It is red."
    stitched, copied, invented = written(source, "okafor was fined for late work . it is red . cats purr .")
    assert (stitched.sources, copied.sources, invented.sources) == ((0, 2), (3,), ())
    assert (stitched.is_supported, invented.is_supported) == (True, False)


def test_any_tokens_can_be_written(excerpt_of, vocabulary):
    source = "“Łódź (a city),” said Dr. O'Hare... costs ₹40; 'why?' [1] ½ 東京 😀 new: `x` - not so."
    excerpt = excerpt_of(source)
    tokens = vocabulary.tokenizer.encode(excerpt.text + " . ' \" ) (")
    chance = random.Random(0)
    for _ in range(400):
        start = chance.randrange(len(tokens))
        chosen = chance.choices(tokens, k=chance.randrange(6)) + tokens[start : start + chance.randrange(9)]
        for sentence in write(chosen, excerpt):
            assert sentence.text == " ".join(sentence.text.split()) != ""


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. R. Hall paid $3.50 at No. 10.", "He left the U.S.", "The end came fast."],
        ['"Is it?" she asked.', '"It is."', "Nobody moved."],
        ["It is used, e.g. by pilots.[1]", "Few know it."],
        ["1. Open the valve.", "2. Wait."],
        ["A still from ‘Night Train’", "The film opens soon."],
        ["it was late.", "we left."],
        ["A view of the garden", "The owner said it was sold."],
    ],
)
def test_sentences_are_split_where_a_reader_would(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


@pytest.mark.parametrize("text", ["so we went on " * 500, "x" * 5000])
def test_text_without_stops_is_taken_in_stretches_and_none_is_lost(text):
    stretches = [text[start:end] for start, end in split_sentences(text)]
    assert max(map(len, stretches)) <= LONGEST_SENTENCE
    assert "".join(stretches).replace(" ", "") == text.replace(" ", "")
