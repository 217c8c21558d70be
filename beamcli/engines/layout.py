"""The files in a model's folder, as transformers names them."""

import json
from pathlib import Path

SMALL_FILES = ("*.json", "*.model", "*.spm", "merges.txt", "vocab.txt", "chat_template.jinja")
WEIGHTS = ("model.safetensors", "pytorch_model.bin")  # in the order that it looks for them


def is_whole(folder: Path) -> bool:
    """False after an interrupted download, or another program's download of only some files."""
    has_vocabulary = any(any(folder.glob(pattern)) for pattern in ("tokenizer.json", "vocab.*", "*.model"))
    return has_vocabulary and (folder / "config.json").exists() and has_weights(folder)


def has_weights(folder: Path) -> bool:
    return any(all((folder / file).exists() for file in weight_files(folder, weights)) for weights in WEIGHTS)


def weight_files(folder: Path, weights: str) -> set[str]:
    """That one file, or the shards that its index names. Variants such as `model.fp16.*` are never read."""
    index = folder / f"{weights}.index.json"
    if (folder / weights).exists() or not index.exists():
        return {weights}
    return set(json.loads(index.read_bytes())["weight_map"].values())
