"""Default summaries of short documents, from the real model."""

import json
import re

import pytest

import beamcli

RAILWAY = (
    "The mayor of Łódź, Małgorzata Wiśniewska, signed a rail agreement with the Hungarian city of "
    "Győr on Monday.\n\nThe deal will bring a direct night train between Łódź and Győr by 2027. Tickets"
    " will cost ₹40 for Indian students under a scheme backed by NASA and the maker of the iPhone.\n\n"
    "Wiśniewska said the line would cut the journey from 14 hours to nine. Officials in Győr expect "
    "120,000 passengers in the first year. The trains will be built by Škoda in Plzeň."
)
NOTICE = (
    "Copyright (c) 2020 The Authors. All rights reserved.\n\nYou may use this file only as this License"
    " allows, and must keep the copyright notice in each copy of it that you make or give away.\n\nIt "
    "comes without warranty, and the authors will not be liable for any loss or damage that arises "
    "from its use.\n\n"
)


def repeats(text, length):
    words = re.findall(r"\w+(?:['’.,-]\w+)*", text.lower())
    runs = [tuple(words[at : at + length]) for at in range(len(words) - length + 1)]
    return len(set(runs)) < len(runs)


def test_the_command_restores_characters_and_cites_lines(cli, tmp_path):
    path = tmp_path / "railway.txt"
    path.write_text(RAILWAY, "utf-8")
    result = json.loads(cli("summarize", path, "--json").stdout)
    text = cli("read", path).stdout
    assert "Łódź" in result["summary"] and "Győr" in result["summary"]
    assert result["finish"] == "eos"
    assert " ".join(citation["sentence"] for citation in result["citations"]) == result["summary"]
    for citation in result["citations"]:
        assert citation["sentence"][0].isupper() and citation["sources"]
        for source in citation["sources"]:
            assert text[source["start"] : source["end"]] == source["text"]
            assert source["text"] in RAILWAY.split("\n")[source["line"] - 1]


def test_the_fox_keeps_the_articles_words(summarizer, shared):
    summary = summarizer.summarize(beamcli.read_document(shared / "article" / "wiki-fox.txt"), beam=4)
    assert summary.summary == (
        '"The quick brown fox jumps over the lazy dog" is an English-language pangram. The phrase is commonly'
        " used for touch-typing practice, typing typewriters and keyboards. It is used in the annual"
        " Zaner-Bloser National Handwriting Competition."
    )


@pytest.mark.parametrize("flags", [{}, {"greedy": True}, {"beam": 2, "temperature": 0.2}, {"temperature": 4}])
def test_the_buffalo_text_does_not_loop(summarizer, shared, flags):
    summary = summarizer.summarize(beamcli.read_document(shared / "article" / "wiki-buffalo.txt"), **flags)
    assert not repeats(summary.summary, 3)
    assert "sentence" in summary.summary and summary.summary.rstrip('"').endswith(".")


def test_a_summary_that_hits_the_limit_ends_at_its_last_full_sentence(summarizer):
    summary = summarizer.summarize(RAILWAY, min_length=45, max_length=45)
    assert (summary.finish, len(summary.token_ids)) == ("length", 45)
    assert summary.summary.endswith(".") and "last full sentence" in summary.warnings[0]


def test_a_limit_too_low_for_one_sentence_is_marked(summarizer):
    summary = summarizer.summarize(RAILWAY, max_length=4)
    assert summary.finish == "length" and summary.summary.endswith("…")
    assert "before it finished a sentence" in summary.warnings[0]


@pytest.mark.parametrize(
    "text", ["Hello", "The dam broke on Friday. Nobody was hurt, the police said later."]
)
def test_a_short_text_comes_back_as_it_is(summarizer, text):
    summary = summarizer.summarize(text)
    assert (summary.summary, summary.finish, summary.score, summary.token_ids) == (
        text,
        "too_short",
        None,
        None,
    )
    assert "too short" in summary.warnings[0]


@pytest.mark.parametrize(
    "text", ["今天天气很好。我们去公园散步。", "Поезд прибыл на станцию с большим опозданием."]
)
def test_text_outside_the_vocabulary_is_refused(summarizer, text):
    with pytest.raises(beamcli.InputError, match=r"outside the vocabulary.*--model"):
        summarizer.summarize(text)


def test_another_task_gets_the_models_answer(summarizer):
    flags = {"prompt": "translate English to German"}
    assert summarizer.plan("The house is wonderful.", **flags).kind == "task"
    assert summarizer.summarize("The house is wonderful.", **flags).summary == "Das Haus ist wunderbar."


def test_another_task_is_never_silently_cut(summarizer, long_report):
    with pytest.raises(beamcli.InputError, match="split it"):
        summarizer.plan(long_report * 2, prompt="translate English to German")


def test_raw_has_only_the_guards_that_are_asked_for(summarizer):
    def guards(**flags):
        (passage,) = summarizer.plan("Hello", raw=True, **flags).passages
        assert passage.source.focus is None
        return [guard.name for guard in passage.settings.guards]

    assert guards() == []
    assert guards(no_repeat=2, min_length=5) == ["no-repeat", "min-length"]


@pytest.mark.parametrize("words", [50, 120])
def test_words_sets_the_length_of_a_short_documents_summary(summarizer, samples, words):
    summary = summarizer.summarize(beamcli.read_document(samples / "news-story.txt"), words=words)
    assert abs(len(summary.summary.split()) - words) <= 0.15 * words


@pytest.mark.parametrize("words", [10, 20])
def test_a_length_that_whole_sentences_miss_is_reported(summarizer, samples, words):
    summary = summarizer.summarize(beamcli.read_document(samples / "news-story.txt"), words=words)
    length = len(summary.summary.split())
    expected = [f"whole sentences came to {length} words, not the {words} wanted"]
    assert length < 30 and summary.warnings == (expected if abs(length - words) > 0.15 * words else [])


def test_a_licence_does_not_take_over_a_short_document(summarizer):
    summary = summarizer.summarize(NOTICE + RAILWAY)
    assert all(source.start >= len(NOTICE) for citation in summary.citations for source in citation.sources)


def test_news_is_read_whole_with_its_opening_favoured(summarizer, samples):
    document = beamcli.read_document(samples / "news-story.txt")
    (passage,) = summarizer.plan(document).passages
    focus = passage.source.focus
    assert passage.spans == ((0, len(document.text)),)
    assert focus[:100].mean() > focus[-100:].mean() > -3


def test_alternatives_are_cleaned_and_cited_too(summarizer):
    summary = summarizer.summarize(RAILWAY, n_best=3)
    assert len(summary.alternatives) == 2
    assert all(other.citations and " ." not in other.summary for other in summary.alternatives)
