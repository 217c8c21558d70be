"""The families, and which of them a model belongs to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

_UNPROMPTED = {"bart", "mbart", "pegasus", "led", "prophetnet", "encoder-decoder"}


@dataclass(frozen=True, kw_only=True)
class Habits:
    """How a model reads and writes."""

    lower_case: bool = False  # a sentence's first word is in lower case, and a space precedes its full stop
    unprompted: bool = False  # it learnt to summarize a bare text, and would take a prompt for part of it

    def restyle(self, text: str) -> str:
        """Roughly as the model would write it."""
        return text.lower().replace(". ", " . ") if self.lower_case else text


@dataclass(frozen=True, kw_only=True)
class Family:
    is_decoder_only: bool = False
    habits: Habits = field(default_factory=Habits)
    graphs: str | None = None  # the module that writes its arithmetic for the onnx engine
    # How many tokens back each kind of a decoder-only model's layers attends.
    reaches: Mapping[str, float] = field(default_factory=dict)


def family_of(config: Any) -> Family | None:
    """From transformers' config, which knows each type's defaults. None for a model that writes no text."""
    import transformers

    kind = type(config)
    if not config.is_encoder_decoder:
        # BERT and its kin are listed as causal too, though their checkpoints are not.
        is_masked = kind in transformers.MODEL_FOR_MASKED_LM_MAPPING
        is_causal = kind in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and not is_masked
        return _decoder_only(config) if is_causal else None
    if config.model_type == "t5":
        # The first T5s learnt to summarize from text in lower case. The gated ones, such as FLAN-T5, did not.
        return Family(habits=Habits(lower_case=not config.is_gated_act), graphs="beamcli.engines.onnx.t5")
    habits = Habits(unprompted=config.model_type in _UNPROMPTED)
    if config.model_type == "bart":
        return Family(habits=habits, graphs="beamcli.engines.onnx.bart")
    return Family(habits=habits) if kind in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING else None


def _decoder_only(config: Any) -> Family:
    from transformers import MODEL_FOR_CAUSAL_LM_MAPPING
    from transformers.cache_utils import get_layer_types_and_kwargs

    text = config.get_text_config(decoder=True)
    kinds, _ = get_layer_types_and_kwargs(text)
    known = {"full_attention": None, "sliding_attention": getattr(text, "sliding_window", None)}
    # Only a model on transformers' common attention code takes its positions and mask as it is given them.
    network_class: Any = MODEL_FOR_CAUSAL_LM_MAPPING[type(config)]
    if not network_class.is_backend_compatible() or not set(kinds) <= known.keys():
        raise ValueError(f"beams cannot share a {config.model_type} model's cache; try a GPT-2 or Llama type")
    return Family(is_decoder_only=True, reaches={kind: known[kind] or math.inf for kind in kinds})
