"""Text to token ids and back."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property

import tokenizers


class Tokenizer:
    def __init__(self, definition: str) -> None:
        """`definition` comes from `define`."""
        self._backend = tokenizers.Tokenizer.from_str(definition)
        self._backend.encode_special_tokens = True
        self._surfaces: dict[int, str] = {}

    def encode(self, text: str) -> list[int]:
        """The ids of `text` alone. What looks like a control token in it is text."""
        return list(self._backend.encode(text, add_special_tokens=False).ids)

    def encode_input(self, text: str) -> list[int]:
        """The same, between the control tokens that the model expects around its input."""
        return list(self._backend.encode(text).ids)

    def decode(self, tokens: Iterable[int]) -> str:
        """The text of `tokens`, without the control tokens."""
        return str(self._backend.decode([token for token in tokens if not self.is_control(token)]))

    def piece(self, token: int) -> str:
        """The vocabulary's name for a token, with `▁` for a space."""
        piece = self._backend.id_to_token(token)
        if piece is None:
            return f"<id {token}>"
        return str(piece).strip() if self.is_control(token) else self.surface(token).replace(" ", "▁")

    def surface(self, token: int) -> str:
        """The text that a token adds in the middle of a sequence, with its leading space."""
        if token not in self._surfaces:
            # Decoders drop the space before the first token, so another goes ahead of it.
            lead = self._lead
            self._surfaces[token] = self.decode([*lead, token])[len(self.decode(lead)) :]
        return self._surfaces[token]

    def is_control(self, token: int) -> bool:
        """True for end, padding, unknown and sentinel tokens, and for ids that have no piece."""
        return token in self._controls or token >= self.size

    @cached_property
    def size(self) -> int:
        return int(self._backend.get_vocab_size())

    @cached_property
    def _controls(self) -> frozenset[int]:
        added = self._backend.get_added_tokens_decoder()
        return frozenset(token for token, entry in added.items() if entry.special)

    @cached_property
    def _lead(self) -> Sequence[int]:
        return self.encode("a")


def define(backend: tokenizers.Tokenizer) -> str:
    """A `Tokenizer`'s definition, from the one that transformers made."""
    definition = json.loads(backend.to_str())
    definition.update(truncation=None, padding=None)
    if definition["model"]["type"] == "Unigram":
        # A unigram model would find its own `</s>` in a document. No word holds a space, so the name gets one.
        controls = {entry["content"]: entry for entry in definition["added_tokens"] if entry["special"]}
        for entry in definition["model"]["vocab"]:
            if entry[0] in controls:
                controls[entry[0]]["content"] = entry[0] = f"{entry[0]} "
    return json.dumps(definition)
