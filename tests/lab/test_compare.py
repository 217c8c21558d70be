from itertools import product

import pytest

import beamcli
from beamcli.events import Step
from beamcli.render.report import marked

GRID = {"beam": [1, 3], "temperature": [1, 4], "decay": [False, True]}


@pytest.fixture(scope="module")
def rows(summarizer, story):
    return beamcli.compare(summarizer, story, raw=True, **GRID)


def assert_same(result, alone):
    assert (result.summary, result.token_ids, result.finish) == (alone.summary, alone.token_ids, alone.finish)
    assert result.score == pytest.approx(alone.score, abs=1e-3)


def test_each_row_is_what_summarize_gives(rows, summarizer, story):
    for row, values in zip(rows, product(*GRID.values()), strict=True):
        assert_same(row.result, summarizer.summarize(story, raw=True, **dict(zip(GRID, values, strict=True))))


@pytest.mark.parametrize(("document", "words"), [("story", None), ("long_text", 200)])
def test_guarded_rows_are_what_summarize_gives_on_one_encoding(
    summarizer, request, monkeypatch, document, words
):
    text, engine, encoded = request.getfixturevalue(document), summarizer.model.engine, []
    alone = [summarizer.summarize(text, beam=beam, words=words) for beam in (1, 2)]
    assert (alone[0].finish == "joined") == bool(words)
    encode = engine.encode
    monkeypatch.setattr(engine, "encode", lambda source: encoded.append(source) or encode(source))
    for row, summary in zip(beamcli.compare(summarizer, text, beam=[1, 2], words=words), alone, strict=True):
        assert_same(row.result, summary)
    assert len(encoded) == len(alone[0].passages or [text])


@pytest.mark.parametrize("document", ["story", "long_text"])
def test_a_row_chosen_for_its_length_has_its_own_log_prob(summarizer, request, document):
    text = request.getfixturevalue(document)
    (row,) = beamcli.compare(summarizer, text, beam=4, words=20)
    alone = summarizer.summarize(text, words=20)
    assert_same(row.result, alone)
    assert row.log_prob == pytest.approx(sum(part.score for part in alone.passages or [alone]), abs=1e-3)


def test_log_prob_is_the_score_without_temperature_or_decay(summarizer, story):
    (hot,) = beamcli.compare(summarizer, story, raw=True, beam=1, temperature=4, decay=True)
    plain = summarizer.summarize(story, raw=True, beam=1)
    assert hot.log_prob == pytest.approx(plain.score, abs=1e-3)
    assert hot.result.score < 5 * plain.score


def test_equal_texts_share_a_group_and_others_say_where_they_parted(rows, parting):
    first = rows[0].result.token_ids
    assert [(row.group, row.parted) for row in rows[:4]] == [(1, None)] * 4
    assert len({row.group for row in rows}) == len({row.result.summary for row in rows}) > 1
    for row in rows:
        if row.group > 1:
            assert row.parted.step == parting(first, row.result.token_ids)


def test_steps_are_those_of_the_trace(rows, summarizer, story):
    assert rows[4].steps == sum(
        isinstance(event, Step) for event in summarizer.events(story, rows[4].options)
    )


def test_a_text_too_short_to_search_has_no_figures(cli):
    run = cli("compare", input="Only [/] :smile: this.")
    assert run.returncode == 0
    assert "Only [/] :smile: this." in run.stdout
    assert "3 settings gave 1 text." in run.stdout


def test_differing_words_are_marked_without_colour():
    assert marked("a b c new d e f", "a b c old d e f").plain == "a b c [new] d e f"
    assert marked("a b c", "a b c d").plain == "a b c []"
    assert marked("x the y", "p the q").plain == "[x the y]"


def test_rouge_is_the_packages_with_a_sentence_a_line(cli, records, story_file):
    from rouge_score.rouge_scorer import RougeScorer

    sentences = ["Dimorphos circles a larger asteroid.", "A spacecraft struck it and changed its orbit."]
    reference = story_file.with_name("reference.txt")
    reference.write_text(" ".join(sentences))
    run = cli("compare", "--input", story_file, "--beam", "1,2", "--reference", reference, "--json")
    assert run.stderr == ""
    for row in records(run):
        summary = "\n".join(citation["sentence"] for citation in row["citations"])
        scores = RougeScorer(row["rouge"], use_stemmer=True).score("\n".join(sentences), summary)
        assert row["rouge"] == {kind: score.fmeasure for kind, score in scores.items()}
        assert 0 < row["rouge"]["rougeLsum"] < 1
    assert [row["beam"] for row in records(run)] == [1, 2]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--beam", "1,2,3,4,5", "--temperature", "1,2,3,4,5,6,7", "--decay", "both"], "70 settings"),
        (["--beam", "1,x"], "whole numbers"),
        (["--beam", "4,300"], "from 1 to 256"),
        (["--temperature", "1,nan"], "finite"),
        (["--greedy", "--beam", "1,4"], "--greedy"),
        (["--reference", "-"], "stdin can be read only once"),
        (["one.txt", "--input", "two.txt"], "one document"),
    ],
)
def test_bad_settings_are_refused_before_the_model_loads(cli, refused, flags, cause):
    refused(cli("compare", "--model", "", *flags), 2, cause)


def test_the_output_is_never_an_input(cli, refused, story_file):
    refused(cli("compare", "--reference", story_file, "--output", story_file), 2, "would overwrite")
