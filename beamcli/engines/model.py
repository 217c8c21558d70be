"""A loaded model, whichever engine runs it."""

from collections.abc import Sequence
from dataclasses import dataclass

from beamcli.engines.families.asking import Ask, prompt_first
from beamcli.engines.families.conventions import Conventions
from beamcli.engines.families.family import Habits
from beamcli.engines.tokenizer import Tokenizer
from beamcli.errors import ModelError
from beamcli.options import DEFAULT_PROMPT
from beamcli.search.engine import Engine
from beamcli.search.tree import Tree


@dataclass(frozen=True)
class Model:
    name: str
    engine: Engine
    tokenizer: Tokenizer
    conventions: Conventions
    habits: Habits
    is_decoder_only: bool = False
    ask: Ask = prompt_first

    def input_for(self, prompt: str, text: str) -> tuple[int, ...]:
        """The source that asks the model to do `prompt` to `text`."""
        return tuple(self.ask(self.tokenizer, prompt, text) or [self.conventions.start])

    def input_to_summarize(self, prompt: str, text: str) -> tuple[int, ...]:
        """The same, less the default prompt where the model was trained without one."""
        return self.input_for("" if self.habits.unprompted and prompt == DEFAULT_PROMPT else prompt, text)

    def continuing(self, text: str) -> tuple[int, ...]:
        """The source whose output goes on from where `text` stops."""
        if not self.is_decoder_only:
            raise ModelError(
                f"{self.name} is an encoder-decoder, which cannot continue a text; try distilbert/distilgpt2"
            )
        return tuple(self.tokenizer.encode_opening(text) or [self.conventions.start])

    def room_after(self, source: Sequence[int]) -> int | None:
        """The most tokens that can be written for `source`. None where there is no limit."""
        room = self.conventions.output_window
        return max(0, room - len(source)) if room and self.is_decoder_only else room

    def encode(self, source: Sequence[int]) -> Tree:
        """Read the source. Any number of searches can share the result."""
        if self.is_decoder_only:
            # The first of the output follows the source's last token, as it otherwise does the start token.
            return Tree(self.engine, source[:-1], source[-1], source[-1:])
        text = self.tokenizer.decode(source)
        restyled = self.habits.restyle(text)
        paraphrase = self.tokenizer.encode(restyled) if restyled != text else []
        return Tree(self.engine, source, self.conventions.start, paraphrase)
