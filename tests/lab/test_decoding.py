"""Each way to decode, on the real models, through the library and the command."""

import csv
import json
import re

import pytest

import beamcli
from beamcli import OptionError, Options
from beamcli.events import Probe

SHORT = {"raw": True, "max_length": 12}


def test_a_seed_gives_one_text_on_either_engine_alone_or_in_a_batch(summarizer, torch_summarizer, story, fox):
    flags = {**SHORT, "sample": True, "temperature": 1.5, "top_p": 0.95}
    alone = summarizer.summarize(story, **flags)
    again = {**flags, "seed": alone.seed}
    assert summarizer.summarize(story, **again).token_ids == alone.token_ids
    fixed = {**flags, "seed": 5}
    _, batched = summarizer.summarize_many([fox[:400], story], **fixed)
    assert batched.token_ids == torch_summarizer.summarize(story, **fixed).token_ids
    assert batched.token_ids != summarizer.summarize(story, **{**fixed, "seed": 6}).token_ids


def test_diverse_results_open_differently(summarizer, fox):
    result = summarizer.summarize(fox, groups=4, n_best=4, **SHORT)
    assert len({own.token_ids[0] for own in (result, *result.alternatives)}) == 4


@pytest.mark.parametrize(
    "flags", [{"sample": True, "seed": 1}, {"groups": 2}, {"exact": True, "budget": 300}]
)
def test_every_strategy_quotes_by_default(summarizer, fox, flags):
    result = summarizer.summarize(fox, **flags)
    text = summarizer.plan(fox).document.text
    quoted = ["".join(text[start:end] for start, end in citation.kept) for citation in result.citations]
    assert result.finish == "eos" and len(quoted) > 1
    assert re.findall(r"\w+", " ".join(quoted).lower()) == re.findall(r"\w+", result.summary.lower())


def test_exact_search_proves_its_result_or_says_what_is_left(summarizer, story):
    trace = summarizer.trace(story, raw=True, exact=True, greedy=True, max_length=3)
    proved = trace.summary
    assert proved.proved and proved.bound <= proved.score >= proved.beam_score
    assert [event.proved for event in trace.events if isinstance(event, Probe)][-1]
    short = summarizer.summarize(story, raw=True, exact=True, budget=3, min_length=10)
    assert (short.proved, short.expanded, len(short.token_ids) > 10) == (False, 3, True)
    assert short.bound > short.score
    assert "proved" not in summarizer.summarize(story, **SHORT).to_json()


@pytest.mark.parametrize("mode", ["raw", "paraphrase"])
def test_phrases_hold_where_the_model_writes_its_own_words(summarizer, fox, mode):
    flags = {mode: True, "prefix": "This pangram", "require": ["Moscow"], "ban": "the"}
    text = summarizer.summarize(fox, **flags).summary
    assert text.startswith("This pangram") and "Moscow" in text and "the" not in text.lower().split()


def test_explain_names_the_rule_that_blocked_a_text(summarizer, fox):
    class NoQuick:
        name = "no-quick"

        def start(self):
            return None

        def advance(self, state, token):
            return None

        def strike(self, state, token):
            return "too quick" if summarizer.model.tokenizer.piece(token) == "▁quick" else None

    for flags, guard in (({"rules": [NoQuick()]}, "no-quick"), ({"ban": ["Quick"]}, "ban")):
        found = beamcli.explain(summarizer, fox, '"the quick brown', **SHORT, **flags)
        assert (found.verdict, found.guard) == ("blocked", guard)


@pytest.mark.parametrize(
    "flags",
    [
        *({"decay": "off"}, {"raw": "no"}, {"beam": True}, {"prompt": None}, {"about": 3}, {"n_best": None}),
        *(
            {"top_k": 3},
            {"sample": True, "top_p": 0},
            {"sample": True, "beam": 4},
            {"sample": True, "seed": -1},
        ),
        *({"groups": 3, "beam": 4}, {"diversity": 1}, {"exact": True, "groups": 2}, {"budget": 5}),
        *({"ban": [" "]}, {"require": [1]}, {"require": "a dog", "ban": "Dog"}, {"rules": [print]}),
    ],
    ids=str,
)
def test_a_flag_of_the_wrong_type_or_company_is_refused(flags):
    with pytest.raises(OptionError):
        Options(**flags)


def test_raw_needs_saying_once(summarizer, samples):
    path = samples / "news-story.txt"
    cleaned, raw = (beamcli.read_document(path, raw=raw) for raw in (False, True))
    assert summarizer.plan(cleaned, raw=True).document == raw != cleaned


def test_compare_varies_strategies_and_prompts(summarizer, story):
    rows = beamcli.compare(summarizer, story, beam=[1, 2], sample="both", top_k=[1, 50], **SHORT)
    assert [(row.options.beam, row.options.top_k) for row in rows] == [
        (1, None),
        (None, 1),
        (None, 50),
        (2, None),
    ]
    assert rows[0].group == rows[1].group and rows[1].options.seed == rows[2].options.seed
    rows = beamcli.compare(
        summarizer, story, prompt=["summarize", "translate English to German"], decay="both", **SHORT
    )
    assert [row.options.decay for row in rows] == [False, True] * 2 and rows[0].group != rows[2].group


def test_compare_gives_means_over_a_corpus(cli, summarizer, story, fox, tmp_path):
    examples = [(story, "A spacecraft hit an asteroid."), (fox[:600], "The quick brown fox is a pangram.")]
    lines = [json.dumps({"text": text, "reference": reference}) for text, reference in examples]
    (tmp_path / "corpus.jsonl").write_text("\n".join([*lines, "{oops"]))
    run = cli("compare", "corpus.jsonl", "--raw", "--max-length", 12, "--beam", "1,2", "--csv", cwd=tmp_path)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1) and "corpus.jsonl:3: is not JSON" in run.stderr
    singly = [
        beamcli.compare(summarizer, text, reference=own, beam=[1, 2], **SHORT) for text, own in examples
    ]
    for row, *each in zip(csv.DictReader(run.stdout.splitlines()), *singly, strict=True):
        assert float(row["rouge1"]) == pytest.approx(sum(one.rouge["rouge1"] for one in each) / 2)
        assert float(row["log_prob"]) == pytest.approx(sum(one.log_prob for one in each) / 2, abs=1e-3)
    assert "Means over 2 documents" in beamcli.compare_corpus(summarizer, examples, **SHORT)._repr_html_()


def test_a_sampled_batch_carries_on_with_the_seed_that_it_chose(cli, story_file, tmp_path):
    words = ("batch", story_file, "-o", tmp_path / "out.jsonl", "--raw", "--sample", "--max-length", 5)
    first, second = cli(*words), cli(*words)
    assert f"--seed {json.loads((tmp_path / 'out.jsonl').read_text('utf-8'))['seed']}" in first.stderr
    assert "1 already done" in second.stderr
    assert "--seed was" in cli(*words, "--seed", 1).stderr


def test_a_decoder_only_model_continues_a_text_and_can_be_questioned():
    gpt2, text = beamcli.Summarizer("distilbert/distilgpt2"), "We do this as a"
    assert gpt2.complete(text, max_length=3).summary == " matter of principle"
    found = beamcli.explain(gpt2, text, "matter of course", complete=True, max_length=3)
    assert (found.verdict, found.pruned_at) == ("pruned", 3)
    written = gpt2.complete(text, require="Zürich", ban="matter", max_length=8).summary
    assert "Zürich" in written and "matter" not in written


def test_what_cannot_work_is_refused_in_a_line(cli, refused, story_file):
    for flag in ("--sample", "--groups=2", "--exact"):
        refused(cli("explain", story_file, "--text", "a", flag), 2, f"cannot take {flag.partition('=')[0]};")
    refused(cli("complete", "a", "--model", "google-t5/t5-small"), 1, "cannot continue a text")
    refused(cli("summarize", story_file, "--raw", "--require", "🦊"), 2, "cannot spell --require")


def test_a_notebook_shows_text_as_text(summarizer, story):
    text = f"<img src=x onerror=alert(1)> {story}"
    shown = [
        summarizer.summarize("<img src=x> is short."),
        summarizer.trace(text, **SHORT),
        beamcli.compare(summarizer, story, prompt=["<img>", "b"], **SHORT),
        beamcli.explain(summarizer, "<img src=x> is short.", "Other words."),
    ]
    for own in shown:
        html = own._repr_html_()
        assert "img" in html and "<img" not in html


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"sample": True, "top_k": 9, "n_best": 2}, "of 9 in the running"),
        ({"groups": 2}, "toll"),
        ({"exact": True, "budget": 40}, "Not proved"),
        ({"greedy": True}, "passed"),
        ({"prefix": "Rocks", "require": ["Moscow"], "ban": ["a"]}, "prefix goes on with"),
    ],
)
def test_every_trace_style_shows_each_way_to_decode(summarizer, story, capsys, tmp_path, flags, words):
    trace = summarizer.trace(story, **SHORT, **flags)
    for style in ("compact", "full", "log"):
        trace.show(style)
        assert words in capsys.readouterr().err, style
    trace.save(tmp_path / "trace.jsonl")
    *_, end = map(json.loads, (tmp_path / "trace.jsonl").read_text().splitlines())
    assert end["result"]["token_ids"] == trace.summary.token_ids
