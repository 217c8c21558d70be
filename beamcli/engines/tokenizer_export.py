"""Turns the tokenizer that transformers made into a `Definition`."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import sentencepiece

from beamcli.engines.tokenizer import Definition, Tokenizer

_PROBE = "The Dog's 1,204 ﬁne cafés\tcost  £3.50 —\n\n“Łódź”, a < b</s>."


def define_tokenizer(pretrained: Any, folder: Path) -> Definition:
    """The quickest to load of the forms that give the same tokens."""
    framed = pretrained("a", return_special_tokens_mask=True)
    tokens = framed["input_ids"]
    text_places = [place for place, is_added in enumerate(framed["special_tokens_mask"]) if not is_added]
    if not text_places or "a" not in pretrained.decode(tokens, skip_special_tokens=True):
        # transformers makes up an empty vocabulary where the files are missing.
        raise ValueError("it has no tokenizer; save that into the folder too")
    added = {
        token: entry.content for token, entry in pretrained.added_tokens_decoder.items() if entry.special
    }
    general = Definition(
        library="transformers",
        model=os.fsencode(folder),
        size=len(pretrained),
        controls=list(added.items()),
        before=tokens[: text_places[0]],
        after=tokens[text_places[-1] + 1 :],
    )
    if not hasattr(pretrained, "backend_tokenizer"):
        return general
    backend = pretrained.backend_tokenizer
    general = replace(
        general, library="tokenizers", model=_without_control_pieces(json.loads(backend.to_str()))
    )
    return _as_sentencepiece(general, backend, folder / "spiece.model") or general


def _as_sentencepiece(general: Definition, backend: Any, path: Path) -> Definition | None:
    """The same tokenizer from its original file, which loads 0.1 s sooner, if it is the same."""
    if not path.exists():
        return None
    original = replace(general, library="sentencepiece", model=path.read_bytes())
    processor, controls = (
        sentencepiece.SentencePieceProcessor(model_proto=original.model),
        dict(general.controls),
    )
    # A fine-tuned model may have gained pieces, or had them renumbered.
    same_pieces = all(
        token in controls or processor.piece_to_id(piece) == token
        for piece, token in backend.get_vocab().items()
    )
    return (
        original
        if same_pieces and Tokenizer(original).encode(_PROBE) == Tokenizer(general).encode(_PROBE)
        else None
    )


def _without_control_pieces(model: dict[str, Any]) -> bytes:
    model.update(truncation=None, padding=None)
    if model["model"]["type"] == "Unigram":
        # A unigram model would find its `</s>` in a document. No word holds a space, so the name gets one.
        controls = {entry["content"]: entry for entry in model["added_tokens"] if entry["special"]}
        for entry in model["model"]["vocab"]:
            if entry[0] in controls:
                controls[entry[0]]["content"] = entry[0] = f"{entry[0]} "
    return json.dumps(model).encode()
