"""Loads a model's folder through transformers."""

from pathlib import Path
from typing import Any, NamedTuple

from beamcli.engines.families.asking import Ask, way_to_ask
from beamcli.engines.families.conventions import Conventions, conventions_of
from beamcli.engines.families.family import Family, family_of
from beamcli.engines.offline import load, loading
from beamcli.engines.tokenizer import Definition
from beamcli.engines.tokenizer_export import define_tokenizer
from beamcli.errors import ModelError
from beamcli.options import DEFAULT_MODEL


class Checkpoint(NamedTuple):
    """A model whose config has been read, but not yet its weights."""

    name: str
    folder: Path
    config: Any
    family: Family


class Pretrained(NamedTuple):
    network: Any
    tokenizer: Definition
    conventions: Conventions
    ask: Ask


def open_checkpoint(folder: Path, name: str) -> Checkpoint:
    with loading(name):
        # A config may name kernels, which transformers would fetch from the hub. None is its own choice.
        config = load("AutoConfig", folder, attn_implementation=None, experts_implementation=None)
        family = family_of(config)
    if family is None:
        raise ModelError(f"{name} does not write text from text; try {DEFAULT_MODEL} or google/flan-t5-base")
    return Checkpoint(name, folder, config, family)


def load_pretrained(checkpoint: Checkpoint) -> Pretrained:
    name, folder, config, family = checkpoint
    loader = "AutoModelForCausalLM" if family.is_decoder_only else "AutoModelForSeq2SeqLM"
    with loading(name):
        network, report = load(loader, folder, config=config, dtype="float32", output_loading_info=True)
        if report["missing_keys"]:
            # transformers would carry on with random numbers in their place.
            missing = min(report["missing_keys"])
            raise ModelError(f"{name} lacks weights such as {missing}; save the whole model")
        tokenizer = load("AutoTokenizer", folder)
        return Pretrained(
            network.eval(),
            define_tokenizer(tokenizer, folder),
            conventions_of(network),
            way_to_ask(family.is_decoder_only, tokenizer),
        )
