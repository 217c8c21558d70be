import pytest

from beamcli.summary.choosing.boilerplate import find_boilerplate
from beamcli.summary.plan import default_words
from beamcli.summary.words.sentences import split_sentences

TOPICS = ("glacier", "orchard", "harbour", "foundry")
CONTENTS = "\n\n".join(
    f"How the workers at the glacier found the ice number {n} ..... {n * 7}" for n in range(40)
)
REFERENCES = "\n\n".join(
    f"Hale, R. T., and Moss, K. ({1980 + n}). Workers at the orchard found that apple pruning changes harvest"
    f" number {n}. Journal of Fruit, {n}(2), 10-19."
    for n in range(40)
)
LICENCE = "\n\n".join(
    f"Under this License, workers at the foundry may copy part {n} of the work. They must then keep every"
    f" notice that part {n} of the work came with."
    for n in range(40)
)


@pytest.fixture(scope="module")
def summary(summarizer, long_report):
    return summarizer.summarize(long_report, words=100)


def test_every_part_of_a_long_document_is_read(summary, long_report):
    read = " ".join(long_report[start:end] for passage in summary.passages for start, end in passage.spans)
    assert all(topic in read for topic in TOPICS)


def test_passages_are_joined_in_document_order(summary):
    spans = [span for passage in summary.passages for span in passage.spans]
    assert spans == sorted(spans) and len(summary.passages) > 1
    assert summary.summary == " ".join(passage.summary for passage in summary.passages if passage.summary)
    assert (summary.finish, summary.score, summary.token_ids) == ("joined", None, None)


def test_every_word_was_decoded_by_the_model(summary, summarizer):
    for passage in summary.passages:
        decoded = summarizer.model.tokenizer.decode(passage.token_ids).lower()
        assert all(word.strip(".,") in decoded for word in passage.summary.lower().split())


def test_passages_do_not_repeat_each_other(summary):
    words = summary.summary.lower().replace(".", "").split()
    runs = [tuple(words[at : at + 4]) for at in range(len(words) - 3)]
    assert len(set(runs)) == len(runs)


def test_a_real_document_gets_the_length_wanted(summarizer, shared):
    text = (shared / "files" / "book-alice.txt").read_text("utf-8")
    assert 170 <= len(summarizer.summarize(text, words=200).summary.split()) <= 230


def test_boilerplate_is_not_read(summarizer, long_report):
    plan = summarizer.plan("\n\n".join([CONTENTS, long_report, REFERENCES, LICENCE]), words=200)
    read = [plan.document.text[start:end] for passage in plan.passages for start, end in passage.spans]
    assert read and all(part in long_report for part in read)


def test_a_document_that_is_all_licence_is_still_summarized():
    sentences = split_sentences(LICENCE)
    assert find_boilerplate(LICENCE, sentences, [15] * len(sentences)) == set()


@pytest.mark.parametrize("line", ["Item; 12; 40.\n\n", "Yes.\n\n", "... !!! ", "the ", "9"])
def test_a_long_document_with_no_prose_is_still_read(summarizer, line):
    plan = summarizer.plan("Start. " + line * 15_000)
    assert plan.passages and all(len(passage.source.tokens) <= 1500 for passage in plan.passages)


def test_the_default_length_grows_gently_and_is_bounded():
    lengths = [default_words(words) for words in (1200, 12_000, 120_000, 12_000_000)]
    assert lengths == sorted(lengths) and lengths[0] < lengths[1] < 2.5 * lengths[0] and lengths[-1] == 250


def test_a_summary_in_passages_opens_with_the_lead_and_not_with_front_matter(summarizer, samples):
    front_matter = "This copy was printed on recycled paper, and may be ordered in larger type by post."
    story = (samples / "news-story.txt").read_text("utf-8")
    summary = summarizer.summarize(f"{front_matter}\n\n{story}", words=100)
    assert summary.citations[0].sources[0].text.startswith("A NASA spacecraft has changed the orbit")
