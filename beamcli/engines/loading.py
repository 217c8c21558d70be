"""Chooses an engine for a model, and loads it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from beamcli.engines.files import find_model, read_config
from beamcli.engines.model import Model
from beamcli.engines.threads import usable_cpus
from beamcli.engines.tokenizer import Tokenizer
from beamcli.errors import ModelError, OptionError
from beamcli.options import ENGINES

MAX_THREADS = 1024

_ONNX_FEED_FORWARDS = ("relu", "gelu", "silu", "gated-relu", "gated-gelu", "gated-silu")


def load_model(
    name: str, engine: str, device: str, threads: int | None, note: Callable[[str], None]
) -> Model:
    _check(engine, device, threads)
    folder = find_model(name, note)
    if engine != "torch" and device == "cpu" and _suits_onnx(read_config(folder, name)):
        try:
            return _load_onnx(folder, name, threads or usable_cpus(), note)
        except OSError as error:
            problem = (
                f"cannot write the onnx engine's cache ({error}); set BEAMCLI_CACHE to a folder with room"
            )
            if engine == "onnx":
                raise ModelError(problem) from None
            note(f"using the slower torch engine: {problem}")
    elif engine == "onnx":
        raise ModelError(f"the onnx engine runs only the T5 family; use --engine torch for {name}")
    return _load_torch(folder, name, device, threads)


def _check(engine: str, device: str, threads: int | None) -> None:
    if engine not in ENGINES:
        raise OptionError(f"--engine must be one of {', '.join(ENGINES)}, not {engine!r}")
    kind, _, number = device.partition(":")
    if device != "cpu" and not (kind in ("cuda", "mps") and (device == kind or number.isdecimal())):
        raise OptionError(f"--device must be cpu, cuda, cuda:N or mps, not {device!r}")
    if engine == "onnx" and device != "cpu":
        raise OptionError(f"the onnx engine runs only on the CPU; use --engine torch for --device {device}")
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise OptionError(f"--threads must be from 1 to {MAX_THREADS}, not {threads}")


def _suits_onnx(config: dict[str, Any]) -> bool:
    return config.get("model_type") == "t5" and config.get("feed_forward_proj", "relu") in _ONNX_FEED_FORWARDS


def _load_onnx(folder: Path, name: str, threads: int, note: Callable[[str], None]) -> Model:
    from beamcli.engines.onnx.store import open_entry

    prepared = open_entry(folder)
    if prepared is None:
        from beamcli.engines.onnx.prepare import prepare

        prepared = prepare(folder, name, note)
    # The tokenizer takes about as long to load as ONNX Runtime does, and needs no interpreter meanwhile.
    with ThreadPoolExecutor(1) as background:
        tokenizer = background.submit(Tokenizer, prepared.tokenizer)
        from beamcli.engines.onnx.engine import OnnxEngine

        return Model(name, OnnxEngine(prepared, threads), tokenizer.result(), prepared.conventions)


def _load_torch(folder: Path, name: str, device: str, threads: int | None) -> Model:
    import torch

    from beamcli.engines.pretrained import load_pretrained
    from beamcli.engines.torch_engine import TorchEngine

    torch.set_num_threads(threads or min(torch.get_num_threads(), usable_cpus()))
    network, tokenizer, conventions = load_pretrained(folder, name)
    return Model(name, TorchEngine(network, device), Tokenizer(tokenizer), conventions)
