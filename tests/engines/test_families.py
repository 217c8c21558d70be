"""Each type of encoder-decoder that docs/models.md names, and what its family says of it."""

import re

import pytest

from beamcli import ModelError, Summarizer
from beamcli.options import DEFAULT_PROMPT

TEXT = "The fox is a small animal with a long tail, and it lives on every continent but one."

SIDES = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
LIKE_BART = {"d_model": 16, "max_position_embeddings": 64} | {
    f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in SIDES.items()
}
LIKE_T5 = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_decoder_layers": 2, "num_heads": 2}
LIKE_BERT = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
GEMMA = LIKE_BERT | {"head_dim": 8, "num_key_value_heads": 1}
LED = {key: size for key, size in LIKE_BART.items() if key != "max_position_embeddings"}
PROPHET = {"hidden_size": 16, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32} | {
    f"num_{side}_{name}": 2 for side in ("encoder", "decoder") for name in ("layers", "attention_heads")
}


def sides(settings, **decoder):
    return {
        "encoder": settings | {"max_position_embeddings": 64},
        "decoder": settings | {"max_position_embeddings": 32} | decoder,
    }


def joined(model_type):
    return sides(LIKE_BERT | {"model_type": model_type}, is_decoder=True, add_cross_attention=True)


# The type, its settings, and the windows of its input and output.
TYPES = {
    "Marian": ("marian", LIKE_BART | {"decoder_vocab_size": 700}, 64, 64),
    "Pegasus": ("pegasus", LIKE_BART, 64, 64),
    "mBART": ("mbart", LIKE_BART, 64, 64),
    "M2M100": ("m2m_100", LIKE_BART, 64, 64),
    "Blenderbot": ("blenderbot", LIKE_BART, 64, 64),
    "LED": (
        "led",
        LED
        | {
            "max_encoder_position_embeddings": 64,
            "max_decoder_position_embeddings": 32,
            "attention_window": 8,
        },
        64,
        32,
    ),
    "LongT5": ("longt5", LIKE_T5 | {"local_radius": 4}, None, None),
    "mT5": ("mt5", LIKE_T5, None, None),
    "Switch": (
        "switch_transformers",
        LIKE_T5 | {"num_experts": 2, "num_sparse_encoder_layers": 1, "num_sparse_decoder_layers": 1},
        None,
        None,
    ),
    "T5Gemma": ("t5gemma", sides(GEMMA), 64, 32),
    "ProphetNet": ("prophetnet", PROPHET | {"max_position_embeddings": 64, "pad_token_id": 0}, 62, 62),
    "BERT-to-BERT": ("encoder-decoder", joined("bert"), 64, 32),
    "RoBERTa-to-RoBERTa": ("encoder-decoder", joined("roberta"), 62, 30),
}


@pytest.mark.parametrize("name", TYPES)
def test_greedy_tokens_are_those_of_generate_up_to_both_windows(
    save_tiny, assert_as_generate, tmp_path, name
):
    model_type, settings, window, output_window = TYPES[name]
    folder = save_tiny(tmp_path, model_type, {"eos_token_id": None}, **settings)
    model = Summarizer(folder).model
    assert (model.conventions.window, model.conventions.output_window) == (window, output_window)
    source = model.input_for("", TEXT * 3)[: window or 64]
    assert_as_generate(model, source, model.room_after(source) or 32)


@pytest.mark.parametrize("engine", ["onnx", "torch"])
def test_barts_greedy_tokens_are_those_of_generate(tiny_bart, assert_as_generate, engine):
    model = Summarizer(tiny_bart, engine).model
    assert_as_generate(model, model.input_for("summarize", TEXT), 30)


def test_the_manual_names_just_the_types_that_are_checked(samples):
    manual = (samples.parent / "docs" / "models.md").read_text("utf-8")
    named = re.search(r"\| Small random (Marian.*?) \|", manual)[1]
    assert re.split(", | and ", named) == list(TYPES)


def test_bad_words_are_passed_on_but_never_the_end_alone(save_tiny, tmp_path, private_cache):
    folder = save_tiny(tmp_path / "bart", "bart", {"bad_words_ids": [[7], [2], [8, 2]]}, **LIKE_BART)
    for engine in ("torch", "onnx"):
        assert Summarizer(folder, engine).model.conventions.banned == [[7], [8, 2]]


@pytest.mark.parametrize("length", [1, 2])
def test_a_checkpoints_bad_words_turn_the_search_as_they_turn_generate(
    save_tiny, tmp_path, private_cache, length
):
    import torch
    import transformers

    def written(folder):
        summarizer = Summarizer(folder)
        source = summarizer.model.input_for("", TEXT)
        return source, list(
            summarizer.summarize(TEXT, raw=True, prompt="", greedy=True, max_length=8).token_ids
        )

    _, free = written(save_tiny(tmp_path / "free", "bart", **LIKE_BART))
    folder = save_tiny(tmp_path / "bound", "bart", {"bad_words_ids": [free[:length]]}, **LIKE_BART)
    source, bound = written(folder)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    assert bound == network.generate(torch.tensor([source]), num_beams=1, max_new_tokens=8)[0, 1:].tolist()
    assert bound != free


def test_only_the_first_t5s_write_in_lower_case(either, save_tiny_t5, tiny_bart, tmp_path):
    assert either.model.habits.lower_case
    for folder in (save_tiny_t5(tmp_path / "flan", feed_forward_proj="gated-gelu"), tiny_bart):
        assert not Summarizer(folder, either.model.engine.name).model.habits.lower_case


@pytest.mark.parametrize(
    ("prompt", "asked"), [("summarize", "summarize:\n"), (" summarize: ", "summarize:\n"), (" ", "")]
)
def test_an_encoder_decoder_reads_the_prompt_and_then_the_text(summarizer, prompt, asked):
    model = summarizer.model
    assert model.input_for(prompt, TEXT) == tuple(model.tokenizer.encode_input(asked + TEXT))


def test_bart_summarizes_a_bare_text_unless_the_user_gives_a_prompt(summarizer, tiny_bart):
    bart, t5 = Summarizer(tiny_bart).model, summarizer.model
    assert bart.input_to_summarize(DEFAULT_PROMPT, TEXT) == tuple(bart.tokenizer.encode_input(TEXT))
    for model, prompt in ((bart, "summarize briefly"), (t5, DEFAULT_PROMPT)):
        assert model.tokenizer.decode(model.input_to_summarize(prompt, TEXT)).startswith(prompt)


def test_an_encoder_decoder_cannot_continue_a_text(summarizer):
    assert not summarizer.model.is_decoder_only
    with pytest.raises(ModelError, match="cannot continue"):
        summarizer.model.continuing(TEXT)
