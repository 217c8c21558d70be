"""A checkpoint's special tokens and limits, read as transformers' `generate` reads them."""

from dataclasses import dataclass
from typing import Any

# These number their positions from the padding token's id, and leave this many more unused.
_COUNTED_FROM_PADDING = {"roberta": 1, "xlm-roberta": 1, "camembert": 1, "longformer": 1, "prophetnet": 2}


@dataclass(frozen=True, kw_only=True)
class Conventions:
    """How a model's output begins and ends, and how much it can take in and give out."""

    start: int  # a decoder-only model needs it only where there is no text to continue
    forced: list[int]
    ends: list[int]
    banned: list[list[int]]  # runs of tokens that the output must not contain
    # The most tokens that it has positions for; None where they are relative.
    window: int | None  # of the input; of a decoder-only model's input and output together
    output_window: int | None


def conventions_of(network: Any) -> Conventions:
    generation, config = network.generation_config, network.config
    ends = _as_list(generation.eos_token_id)
    starts = [generation.decoder_start_token_id, generation.bos_token_id]
    if not config.is_encoder_decoder:
        starts = [generation.bos_token_id, *ends]
    start = next((token for token in starts if token is not None), None)
    if start is None:
        raise ValueError("it names no start token; set bos_token_id in its generation_config.json")
    return Conventions(
        start=start,
        # `generate` forces it only after a lone start token, and so not after a prompt.
        forced=_as_list(generation.forced_bos_token_id) if config.is_encoder_decoder else [],
        ends=ends,
        banned=[run for run in generation.bad_words_ids or [] if not (len(run) == 1 and run[0] in ends)],
        window=_window(config, "encoder"),
        output_window=_window(config, "decoder"),
    )


def _window(config: Any, side: str) -> int | None:
    # A model joined from two, such as BERT-to-BERT, has a config for each side.
    own = (getattr(config, side, None) or config).get_text_config()
    keys = (f"max_{side}_position_embeddings", "max_position_embeddings")
    positions: int | None = next((getattr(own, key) for key in keys if hasattr(own, key)), None)
    if positions and own.model_type in _COUNTED_FROM_PADDING:
        return positions - int(own.pad_token_id) - _COUNTED_FROM_PADDING[own.model_type]
    return positions


def _as_list(tokens: int | list[int] | None) -> list[int]:
    return [tokens] if isinstance(tokens, int) else list(tokens or [])
