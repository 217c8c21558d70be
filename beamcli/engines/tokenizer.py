"""Text to token ids and back."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from beamcli.search.events import SPACE_MARK


@dataclass(frozen=True, kw_only=True)
class Definition:
    """All that a `Tokenizer` is made from, as plain values."""

    library: str  # which reads `model`: "sentencepiece", "tokenizers", or "transformers" for a path
    model: bytes
    size: int
    controls: list[tuple[int, str]]  # end, padding, unknown and sentinel tokens, with their names
    before: list[int]  # the control tokens that go around an input
    after: list[int]


class _Backend(Protocol):
    def encode(self, text: str, /) -> list[int]: ...

    def decode(self, tokens: list[int], /) -> str: ...


class _TokenizersBackend:
    def __init__(self, model: bytes) -> None:
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_buffer(model)
        self._tokenizer.encode_special_tokens = True

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens))


class _TransformersBackend:
    """For the families whose tokenizers exist only as transformers' own code, such as Marian and ByT5."""

    def __init__(self, folder: bytes) -> None:
        from beamcli.engines.offline import load

        self._tokenizer = load("AutoTokenizer", Path(os.fsdecode(folder)))

    def encode(self, text: str) -> list[int]:
        return list(
            self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False)
        )

    def decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, clean_up_tokenization_spaces=False))


def _open_backend(definition: Definition) -> _Backend:
    if definition.library == "transformers":
        return _TransformersBackend(definition.model)
    if definition.library == "tokenizers":
        return _TokenizersBackend(definition.model)
    import sentencepiece

    backend: _Backend = sentencepiece.SentencePieceProcessor(model_proto=definition.model)
    return backend


class Tokenizer:
    def __init__(self, definition: Definition) -> None:
        self.size = definition.size
        self._definition = definition
        self._backend = _open_backend(definition)
        self._controls = dict(definition.controls)
        self._surfaces: dict[int, str] = {}

    def encode(self, text: str) -> list[int]:
        """The ids of `text` alone. What looks like a control token in it is text."""
        return self._backend.encode(text)

    def encode_opening(self, text: str) -> list[int]:
        """The same, after the control tokens that the model expects before its input."""
        return [*self._definition.before, *self.encode(text)]

    def encode_input(self, text: str) -> list[int]:
        """The same, between the control tokens that the model expects around its input."""
        return [*self.encode_opening(text), *self._definition.after]

    def decode(self, tokens: Iterable[int]) -> str:
        """The text of `tokens`, without the control tokens."""
        return self._backend.decode([token for token in tokens if not self.is_control(token)])

    def piece(self, token: int) -> str:
        """The vocabulary's name for a token, with `▁` for a space."""
        if self.is_control(token):
            return self._controls.get(token, f"<id {token}>")
        return self.surface(token).replace(" ", SPACE_MARK)

    def surface(self, token: int) -> str:
        """The text that a token adds in the middle of a sequence, with its leading space."""
        if token not in self._surfaces:
            # Decoders drop the space before the first token, so a word goes ahead of it.
            lead = self.encode("a")
            self._surfaces[token] = self.decode([*lead, token])[len(self.decode(lead)) :]
        return self._surfaces[token]

    def is_control(self, token: int) -> bool:
        """True for end, padding, unknown and sentinel tokens, and for ids that have no piece."""
        return token in self._controls or token >= self.size
