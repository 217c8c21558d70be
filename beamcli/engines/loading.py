"""Chooses an engine for a model, and loads it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import TYPE_CHECKING

from beamcli.engines.files import find_model
from beamcli.engines.machine import usable_cpus
from beamcli.engines.model import Model
from beamcli.engines.onnx.store import Prepared, open_entry
from beamcli.engines.tokenizer import Tokenizer
from beamcli.errors import ModelError, OptionError, message_lines
from beamcli.options import ENGINES

if TYPE_CHECKING:
    from beamcli.engines.pretrained import Checkpoint

MAX_THREADS = 1024


def load_model(
    name: str, engine: str, device: str, threads: int | None, note: Callable[[str], None]
) -> Model:
    _check(engine, device, threads)
    folder = find_model(name, note)
    wants_onnx = engine != "torch" and device == "cpu"
    # A prepared model is the one case that needs nothing of transformers, not even its config.
    if wants_onnx and (prepared := open_entry(folder)):
        return _load_onnx(prepared, name, threads)
    from beamcli.engines.pretrained import open_checkpoint

    checkpoint = open_checkpoint(folder, name)
    if wants_onnx and (prepared := _prepare(checkpoint, note, must=engine == "onnx")):
        return _load_onnx(prepared, name, threads)
    return _load_torch(checkpoint, device, threads)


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


def _prepare(checkpoint: "Checkpoint", note: Callable[[str], None], *, must: bool) -> Prepared | None:
    from beamcli.engines.onnx.prepare import can_prepare, prepare

    if not can_prepare(checkpoint):
        if must:
            raise ModelError(
                "the onnx engine runs only T5 and BART, with their usual activations;"
                f" use --engine torch for {checkpoint.name}"
            )
        return None
    try:
        return prepare(checkpoint, note)
    except OSError as error:
        problem = f"cannot write the onnx engine's cache ({error}); set BEAMCLI_CACHE to a folder with room"
        if must:
            raise ModelError(problem) from None
        note(f"using the slower torch engine: {problem}")
        return None


def _load_onnx(prepared: Prepared, name: str, threads: int | None) -> Model:
    # The tokenizer takes about as long to load as ONNX Runtime does, and needs no interpreter meanwhile.
    # Importing its library does, so that comes first.
    import_module(prepared.tokenizer.library)
    with ThreadPoolExecutor(1) as background:
        tokenizer = background.submit(Tokenizer, prepared.tokenizer)
        from beamcli.engines.onnx.engine import OnnxEngine

        engine = OnnxEngine(prepared, threads or usable_cpus())
        return Model(name, engine, tokenizer.result(), prepared.conventions, prepared.habits)


def _load_torch(checkpoint: "Checkpoint", device: str, threads: int | None) -> Model:
    import torch

    from beamcli.engines.pretrained import load_pretrained
    from beamcli.engines.torch.decoder_only import DecoderOnlyEngine
    from beamcli.engines.torch.encoder_decoder import EncoderDecoderEngine

    name, family = checkpoint.name, checkpoint.family
    torch.set_num_threads(threads or min(torch.get_num_threads(), usable_cpus()))
    network, tokenizer, conventions, ask = load_pretrained(checkpoint)
    try:
        network = network.to(device)
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = message_lines(error)[0]
        raise ModelError(f"cannot use --device {device} ({reason}); try --device cpu") from None
    engine = (
        DecoderOnlyEngine(network, family.reaches)
        if family.is_decoder_only
        else EncoderDecoderEngine(network)
    )
    return Model(name, engine, Tokenizer(tokenizer), conventions, family.habits, family.is_decoder_only, ask)
