import json
import shutil

import numpy as np
import pytest

from beamcli.engines.files import find_model
from beamcli.options import DEFAULT_MODEL
from beamcli.search.driver import Job, run
from beamcli.search.loop import Search
from beamcli.search.settings import SearchSettings


@pytest.fixture(params=["onnx", "torch"])
def either(request):
    """t5-small on each engine."""
    chosen = request.getfixturevalue("summarizer" if request.param == "onnx" else "torch_summarizer")
    assert chosen.model.engine.name == request.param
    return chosen


@pytest.fixture
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BEAMCLI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def save_tiny_t5():
    """Saves a T5 with random weights and t5-small's tokenizer, as a fine-tuner would."""
    import torch
    import transformers

    def save(folder, seed=0, **settings):
        torch.manual_seed(seed)
        sizes = {
            "d_model": 24,
            "d_kv": 5,
            "d_ff": 40,
            "num_layers": 2,
            "num_decoder_layers": 3,
            "num_heads": 3,
        }
        config = transformers.T5Config(decoder_start_token_id=0, **sizes, **settings)
        transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
        for name in ("spiece.model", "tokenizer.json"):
            shutil.copy(find_model(DEFAULT_MODEL, print) / name, folder)
        return folder

    return save


@pytest.fixture(scope="session")
def save_tiny(samples):
    """Saves a model of any type with random weights, and a byte-level tokenizer with BART's controls."""
    import tokenizers
    import torch
    import transformers

    controls = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    pieces = tokenizers.ByteLevelBPETokenizer()
    pieces.train(
        str(samples / "wiki-fox.txt"),
        vocab_size=700,
        special_tokens=[*controls.values()],
        show_progress=False,
    )
    ids = {"vocab_size": 700, "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}

    def configure(model_type, **settings):
        for side in {"encoder", "decoder"} & settings.keys():
            settings[side] = ids | settings[side]
        return transformers.AutoConfig.for_model(model_type, **ids | settings)

    def save(folder, model_type, generation=(), chat_template=None, **settings):
        torch.manual_seed(0)
        config = configure(model_type, **settings)
        kind = "Seq2SeqLM" if config.is_encoder_decoder else "CausalLM"
        network = getattr(transformers, f"AutoModelFor{kind}").from_config(config)
        # As initialised, biases are 0 and gains 1, which would hide mistakes.
        for tensor in [*network.parameters(), getattr(network, "final_logits_bias", torch.empty(0))]:
            if tensor.requires_grad or not tensor.any():
                tensor.data += 0.3 * torch.randn_like(tensor)
        network.generation_config = transformers.GenerationConfig(
            **{"decoder_start_token_id": 2, "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
            | dict(generation)
        )
        network.save_pretrained(folder)
        backend = tokenizers.Tokenizer.from_str(pieces.to_str())
        frame = "<s> $A </s>" if config.is_encoder_decoder else "<s> $A"
        backend.post_processor = tokenizers.processors.TemplateProcessing(
            frame, None, [("<s>", 0), ("</s>", 2)]
        )
        tokenizer = transformers.TokenizersBackend(tokenizer_object=backend, **controls)
        tokenizer.chat_template = chat_template
        tokenizer.save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def save_tiny_bart(save_tiny):
    """With bart-large-cnn's start, forced and end tokens, and its window. Its two sides differ in shape."""
    sizes = {"d_model": 24, "encoder_layers": 3, "encoder_attention_heads": 2, "encoder_ffn_dim": 32}
    sizes |= {"decoder_layers": 2, "decoder_attention_heads": 3, "decoder_ffn_dim": 40}
    return lambda folder, **settings: save_tiny(
        folder, "bart", {"forced_bos_token_id": 0}, **sizes, **settings
    )


@pytest.fixture(scope="session")
def session_bart(save_tiny_bart, tmp_path_factory):
    return save_tiny_bart(tmp_path_factory.mktemp("bart"))


@pytest.fixture
def tiny_bart(session_bart, private_cache):
    return session_bart


@pytest.fixture(scope="session")
def edit_config():
    def edit(folder, without=(), **changes):
        config = json.loads((folder / "config.json").read_text()) | changes
        (folder / "config.json").write_text(json.dumps({key: config[key] for key in config.keys() - without}))
        return folder

    return edit


@pytest.fixture(scope="session")
def assert_as_generate():
    """Greedy search finds transformers' tokens, from its logits: a random model's tokens say little."""
    import torch
    import transformers

    def check(model, source, steps):
        kind = "CausalLM" if model.is_decoder_only else "Seq2SeqLM"
        network = getattr(transformers, f"AutoModelFor{kind}").from_pretrained(find_model(model.name, print))
        inputs = torch.tensor([source])
        theirs = network.generate(
            inputs,
            attention_mask=torch.ones_like(inputs),
            num_beams=1,
            max_new_tokens=steps,
            output_logits=True,
            return_dict_in_generate=True,
        )
        tokens = tuple(theirs.sequences[0, -len(theirs.logits) :].tolist())
        ends, forced = frozenset(model.conventions.ends), tuple(model.conventions.forced)
        search = Search(SearchSettings(width=1, max_length=steps, ends=ends, forced=forced))
        run([Job(model.encode(source), search)])
        assert search.results()[0].tokens == tokens
        ours = [logits.values for logits in model.encode(source).score(tokens)]
        np.testing.assert_allclose(ours, torch.cat(theirs.logits), atol=1e-3)

    return check
