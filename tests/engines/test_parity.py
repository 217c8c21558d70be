"""Both engines against the article's logs, against transformers, and against each other."""

import json
import math

import numpy as np
import pytest
import torch
import transformers

from beamcli import InputError, Summarizer
from beamcli.engines.files import find_model
from beamcli.events import Step
from beamcli.options import DEFAULT_MODEL, DEFAULT_PROMPT
from beamcli.search.driver import Job, run
from beamcli.search.loop import Search

RUNS = [
    "fox-greedy",
    "fox-beam4",
    "fox-beam4-t4",
    "buffalo-beam4",
    "buffalo-beam4-t4",
    "buffalo-beam4-t4-decay",
]


def reference(name):
    folder = find_model(str(name), print)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    return network, transformers.AutoTokenizer.from_pretrained(folder)


@torch.inference_mode()
def naive_search(network, tokens, steps, beam, temperature=1.0, decay=False):
    """The rules as written, with the whole of every beam through the decoder at every step."""
    encoded = network.get_encoder()(torch.tensor([tokens])).last_hidden_state
    beams = [([], 0.0)]
    for _ in range(steps):
        pool = []
        for ids, score in beams:
            if ids[-1:] == [1]:
                pool.append((ids, score))
                continue
            inputs = {"encoder_outputs": (encoded,), "decoder_input_ids": torch.tensor([[0, *ids]])}
            logits = network(**inputs, use_cache=False).logits[0, -1]
            top = torch.log_softmax(logits / temperature, -1).topk(beam)
            for logp, token in zip(top.values.tolist(), top.indices.tolist(), strict=True):
                factor = 1 + math.log(ids.count(token) + 1) if decay else 1
                pool.append(([*ids, token], score + logp * factor))
        beams = sorted(pool, key=lambda candidate: -candidate[1])[:beam]
    return beams


@pytest.mark.parametrize("name", RUNS)
def test_the_articles_runs_match_at_every_step(either, shared, name):
    lines = (shared / "article" / "runs.jsonl").read_text("utf-8").splitlines()
    published = next(entry for entry in map(json.loads, lines) if entry["name"] == name)
    flags = {flag: published[flag] for flag in ("prompt", "beam", "temperature", "decay")}
    text = (shared / "article" / published["input"]).read_text("utf-8")
    *events, end = either.events(text, raw=True, **flags)
    assert end.summary.summary == published["summary"]
    if published["beam"] > 1:
        assert end.summary.score == pytest.approx(published["score"], abs=1e-3)
        steps = [event for event in events if isinstance(event, Step)]
        for step, theirs in zip(steps, published["steps"], strict=True):
            scores = [candidate.score for candidate in step.candidates]
            assert scores == pytest.approx(theirs["candidates"], abs=1e-3), step.step


@pytest.mark.parametrize(
    ("sample", "flags"),
    [
        ("wiki-fox.txt", {"beam": 1}),
        ("wiki-fox.txt", {"beam": 4}),
        ("wiki-buffalo.txt", {"beam": 4, "temperature": 4.0, "decay": True}),
    ],
)
def test_the_samples_match_a_naive_uncached_search(summarizer, torch_summarizer, samples, sample, flags):
    network, tokenizer = reference(DEFAULT_MODEL)
    text, steps = (samples / sample).read_text("utf-8"), 24
    expected = naive_search(network, tokenizer(f"{DEFAULT_PROMPT}:\n{text}").input_ids, steps, **flags)
    for ours in (summarizer, torch_summarizer):
        best = ours.summarize(text, raw=True, max_length=steps, n_best=flags["beam"], **flags)
        found = [(summary.token_ids, summary.score) for summary in (best, *(best.alternatives or ()))]
        assert found == [(ids, pytest.approx(score, abs=1e-3)) for ids, score in expected]


@pytest.mark.parametrize("name", [DEFAULT_MODEL, "google/flan-t5-small"])
def test_greedy_tokens_are_those_of_generate(samples, name):
    engines = ["torch", "onnx"]
    text = (samples / "news-story.txt").read_text("utf-8")[:1200]
    ours = [
        Summarizer(name, engine).summarize(text, raw=True, greedy=True, max_length=30) for engine in engines
    ]
    network, tokenizer = reference(name)
    inputs = tokenizer(f"{DEFAULT_PROMPT}:\n{text}", return_tensors="pt")
    expected = network.generate(**inputs, num_beams=1, max_new_tokens=30)[0, 1:].tolist()
    assert len(set(expected)) > 3
    assert [summary.token_ids for summary in ours] == [expected] * len(engines)


def assert_engines_agree(folder):
    rows = [
        Summarizer(folder, engine).model.encode(range(50, 200)).score(tuple(range(70)))
        for engine in ("onnx", "torch")
    ]
    ours, theirs = (np.array([row.values for row in logits]) for logits in rows)
    np.testing.assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("feed_forward", ["relu", "gelu", "silu", "gated-relu", "gated-gelu", "gated-silu"])
def test_the_engines_agree_on_each_kind_of_t5(save_tiny_t5, tmp_path, private_cache, feed_forward):
    assert_engines_agree(
        save_tiny_t5(tmp_path / "t5", feed_forward_proj=feed_forward, relative_attention_max_distance=20)
    )


@pytest.mark.parametrize("settings", [{"dense_act_fn": "gelu_new"}, {"is_gated_act": True}])
def test_a_t5s_own_activation_overrules_its_feed_forward_proj(
    save_tiny_t5, tmp_path, private_cache, settings
):
    assert_engines_agree(save_tiny_t5(tmp_path / "t5", feed_forward_proj="relu", **settings))


@pytest.mark.parametrize(
    "settings", [{}, {"activation_function": "relu", "scale_embedding": True}, {"tie_word_embeddings": False}]
)
def test_the_engines_agree_on_each_kind_of_bart(save_tiny_bart, tmp_path, private_cache, settings):
    assert_engines_agree(save_tiny_bart(tmp_path / "bart", **settings))


def test_a_layer_in_which_no_neuron_fires_adds_nothing(save_tiny_t5, tmp_path, private_cache):
    folder = save_tiny_t5(tmp_path / "t5")
    network, _ = reference(folder)
    for stack in (network.encoder, network.decoder):
        stack.block[0].layer[-1].DenseReluDense.wi.weight.data.zero_()
    network.save_pretrained(folder)
    ours, theirs = (
        Summarizer(folder, engine).summarize("A cat.", raw=True, max_length=4) for engine in ("onnx", "torch")
    )
    assert ours.score == pytest.approx(theirs.score, abs=1e-3)


def assert_same_together_as_alone(summarizer, text):
    passages = [
        summarizer.plan(text[:size], raw=True, max_length=16).passages[0] for size in (900, 40, 350, 120, 600)
    ]

    def results(group):
        jobs = [Job(summarizer.model.encode(passage.source), Search(passage.settings)) for passage in group]
        run(jobs)
        return [job.search.results()[0] for job in jobs]

    for passage, together in zip(passages, results(passages), strict=True):
        (alone,) = results([passage])
        assert (together.tokens, together.score) == (alone.tokens, pytest.approx(alone.score, abs=1e-3))


def test_sources_of_mixed_lengths_give_the_same_together_as_alone(either, samples):
    assert_same_together_as_alone(either, (samples / "news-story.txt").read_text("utf-8"))


@pytest.mark.parametrize("engine", ["onnx", "torch"])
def test_bart_sources_give_the_same_together_as_alone(tiny_bart, samples, engine):
    text = (samples / "news-story.txt").read_text("utf-8")
    assert_same_together_as_alone(Summarizer(tiny_bart, engine), text)


def test_barts_window_is_its_limit_and_its_forced_token_comes_first(tiny_bart):
    bart = Summarizer(tiny_bart)
    assert bart.summarize("~" * 1022, prompt="", raw=True, max_length=2).token_ids[0] == 0
    with pytest.raises(InputError, match="1,024 tokens"):
        bart.summarize("~" * 1023, prompt="", raw=True)


def test_a_beam_wider_than_one_pass_gives_the_same_on_both_engines(summarizer, torch_summarizer, samples):
    text = (samples / "news-story.txt").read_text("utf-8")[:400]
    ours, theirs = (
        each.summarize(text, raw=True, beam=140, max_length=4) for each in (summarizer, torch_summarizer)
    )
    assert (ours.token_ids, ours.score) == (theirs.token_ids, pytest.approx(theirs.score, abs=1e-3))


@pytest.mark.parametrize("name", [DEFAULT_MODEL, "a folder with no spiece.model"])
def test_tokens_are_transformers_own_but_control_tokens_stay_text(save_tiny_t5, tmp_path, samples, name):
    if name != DEFAULT_MODEL:
        name = save_tiny_t5(tmp_path)
        (name / "spiece.model").unlink()
    ours, (_, theirs) = Summarizer(name, "torch").model.tokenizer, reference(name)
    texts = [path.read_text("utf-8") for path in sorted(samples.glob("*.txt"))]
    for text in [*texts, "Café  “ﬁne”,\t½ of £3.50 —\r\n\nŁódź 東京 a\u00a0b"]:
        assert ours.encode_input(text) == theirs(text).input_ids
    assert ours.decode(ours.encode("one </s> two<pad> <extra_id_0>")) == "one /s> twopad> extra_id_0>"
    assert [ours.piece(token) for token in (1, 3, 8, 32099, 32127)] == [
        "</s>",
        "▁",
        "▁the",
        "<extra_id_0>",
        "<id 32127>",
    ]
