"""The ways to put a prompt and a text to a model."""

from collections.abc import Callable
from typing import Any

from beamcli.engines.tokenizer import Tokenizer

Ask = Callable[[Tokenizer, str, str], list[int]]  # from a prompt and a text to the model's input


def prompt_first(tokenizer: Tokenizer, prompt: str, text: str) -> list[int]:
    """An encoder-decoder's way."""
    return tokenizer.encode_input(_request(prompt, text))


def prompt_last(tokenizer: Tokenizer, prompt: str, text: str) -> list[int]:
    """A model that only continues text answers a cue at the end, such as "TL;DR:"."""
    return tokenizer.encode_opening(f"{text.rstrip()}\n\n{_label(prompt)}" if prompt.strip() else text)


class Chat:
    """As a user's message, in the model's own template."""

    def __init__(self, pretrained: Any) -> None:
        self._pretrained = pretrained
        self._names = {
            token: entry.content for token, entry in pretrained.added_tokens_decoder.items() if entry.special
        }
        one, other = self._conversation("a"), self._conversation("b")
        message = next((place for place, token in enumerate(one) if token != other[place]), None)
        if message is None:
            raise ValueError("its chat template leaves out the user's message")
        self._controls_before = len(self._controls(one[:message]))
        self._controls_after = len(self._controls(one[message:]))

    def __call__(self, tokenizer: Tokenizer, prompt: str, text: str) -> list[int]:
        message = _request(prompt, text)
        tokens = self._conversation(message)
        # Any control token beyond the template's own was typed, and is spelt out again as text.
        places = self._controls(tokens)
        for place in reversed(places[self._controls_before : len(places) - self._controls_after]):
            if (name := self._names[tokens[place]]) in message:
                tokens[place : place + 1] = tokenizer.encode(name)
        return tokens

    def _conversation(self, message: str) -> list[int]:
        text = self._pretrained.apply_chat_template(
            [{"role": "user", "content": message}], add_generation_prompt=True, tokenize=False
        )
        return list(self._pretrained.encode(text, add_special_tokens=False, verbose=False))

    def _controls(self, tokens: list[int]) -> list[int]:
        return [place for place, token in enumerate(tokens) if token in self._names]


def way_to_ask(is_decoder_only: bool, pretrained_tokenizer: Any) -> Ask:
    if not is_decoder_only:
        return prompt_first
    return Chat(pretrained_tokenizer) if pretrained_tokenizer.chat_template else prompt_last


def _request(prompt: str, text: str) -> str:
    return f"{_label(prompt)}\n{text}" if prompt.strip() else text


def _label(prompt: str) -> str:
    return f"{prompt.strip().removesuffix(':')}:"
