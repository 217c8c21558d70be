"""Loads a model's folder through transformers."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from logging import CRITICAL
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from transformers.utils import logging

from beamcli.engines.model import Conventions
from beamcli.engines.tokenizer import Definition
from beamcli.engines.tokenizer_export import define_tokenizer
from beamcli.errors import ModelError, message_lines

_LOCAL: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}


class Pretrained(NamedTuple):
    network: Any
    tokenizer: Definition
    conventions: Conventions


def load_pretrained(folder: Path, name: str) -> Pretrained:
    try:
        with _quiet():
            network, report = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder, dtype=torch.float32, output_loading_info=True, **_LOCAL
            )
            tokenizer = define_tokenizer(load_tokenizer(folder), folder)
    except Exception as error:
        # Each file format's reader has errors of its own.
        reason = message_lines(error)[0]
        raise ModelError(f"cannot load {name}: {reason}") from error
    if report["missing_keys"]:
        # transformers would carry on with random numbers in their place.
        raise ModelError(f"{name} lacks weights such as {min(report['missing_keys'])}; save the whole model")
    return Pretrained(network.eval(), tokenizer, _conventions(network, name))


def load_tokenizer(folder: Path) -> Any:
    with _quiet():
        return transformers.AutoTokenizer.from_pretrained(folder, **_LOCAL)


def _conventions(network: Any, name: str) -> Conventions:
    generation, config = network.generation_config, network.config
    start = generation.decoder_start_token_id
    start = generation.bos_token_id if start is None else start
    if start is None:
        raise ModelError(f"{name} names no start token; set decoder_start_token_id in its config.json")
    positions = ("max_position_embeddings", "max_encoder_position_embeddings")
    return Conventions(
        start=start,
        forced=_as_list(generation.forced_bos_token_id),
        ends=_as_list(generation.eos_token_id),
        window=next((getattr(config, key) for key in positions if hasattr(config, key)), None),
    )


def _as_list(tokens: int | list[int] | None) -> list[int]:
    return [tokens] if isinstance(tokens, int) else list(tokens or [])


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence transformers, and leave it as it was for a program that uses it too."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(CRITICAL)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]
