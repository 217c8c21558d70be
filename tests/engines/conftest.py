import shutil

import pytest

from beamcli.engines.files import find_model
from beamcli.options import DEFAULT_MODEL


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
def tiny_bart(tmp_path_factory, samples):
    """Random weights, with bart-large-cnn's start, forced and end tokens, and its window."""
    import tokenizers
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("bart")
    pieces = tokenizers.ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces.train(str(samples / "wiki-fox.txt"), vocab_size=700, special_tokens=specials, show_progress=False)
    pieces.save_model(str(folder))
    torch.manual_seed(0)
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    config = transformers.BartConfig(
        vocab_size=pieces.get_vocab_size(),
        d_model=16,
        init_std=0.5,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    network = transformers.BartForConditionalGeneration(config)
    network.generation_config.update(forced_bos_token_id=0, forced_eos_token_id=None)
    network.save_pretrained(folder)
    return folder
