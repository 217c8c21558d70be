"""Chooses an engine for a model, and loads it."""

from collections.abc import Callable
from pathlib import Path

from beamcli.engines.files import find_model, read_config
from beamcli.engines.model import Model
from beamcli.engines.tokenizer import Tokenizer


def load_model(
    name: str, engine: str, device: str, threads: int | None, note: Callable[[str], None]
) -> Model:
    folder = find_model(name, note)
    read_config(folder, name)
    return _load_torch(folder, name, device, threads or 2)


def _load_torch(folder: Path, name: str, device: str, threads: int) -> Model:
    import torch

    from beamcli.engines.pretrained import load_pretrained
    from beamcli.engines.torch_engine import TorchEngine

    torch.set_num_threads(threads)
    network, tokenizer, conventions = load_pretrained(folder, name)
    return Model(name, TorchEngine(network, device), Tokenizer(tokenizer), conventions)
