"""The search flags as one frozen, self-checking value, shared by the command line and the library."""

import math
import re
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal

from beamcli.errors import OptionError

DEFAULT_MODEL = "google-t5/t5-small"
DEFAULT_PROMPT = "summarize the following document"
DEFAULT_WIDTH = 4
DEFAULT_STEPS = 128
DEFAULT_PENALTY = 1.0
DEFAULT_NO_REPEAT = 3
RAW_STEPS = 64
ENGINES = ("auto", "onnx", "torch")

MAX_WIDTH = 256
MAX_STEPS = 1024
MAX_PENALTY = 10
MAX_ABOUT = 1000
MIN_WORDS, MAX_WORDS = 10, 5000

_ASKS_FOR_SUMMARY = re.compile(
    r"summar|sum (?:\w+ )?up|tl;? ?dr|\b(?:key|main) (?:point|idea|fact|finding)"
    r"|\b(?:abstract|synopsis|gist|recap|overview|digest|highlights|condense|shorten)\b"
)
_QUESTION = re.compile(
    r"\?|^(?:question\b|(?:what|wh(?:o|om|ose|en|ere|y|ich)|how|is|are|was|were|do|does|did|can|will"
    r"|should) )"
)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags as given. None means "not given"; the properties hold the values in force."""

    beam: int | None = None
    greedy: bool = False
    temperature: float = 1.0
    decay: bool = False
    prompt: str = DEFAULT_PROMPT
    max_length: int | None = None
    min_length: int | None = None
    length_penalty: float | None = None
    no_repeat: int | None = None
    n_best: int = 1
    raw: bool = False
    words: int | None = None
    paraphrase: bool = False
    about: str | None = None
    prefix: str | None = None
    require: tuple[str, ...] = ()
    ban: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check_count("--beam", self.beam, 1, MAX_WIDTH)
        _check_count("--max-length", self.max_length, 1, MAX_STEPS)
        _check_count("--min-length", self.min_length, 0, MAX_STEPS)
        _check_count("--no-repeat", self.no_repeat, 0, MAX_STEPS)
        _check_count("--n-best", self.n_best, 1, MAX_WIDTH)
        _check_count("--words", self.words, MIN_WORDS, MAX_WORDS)
        if not (isinstance(self.temperature, Real) and 0 < self.temperature < math.inf):
            raise OptionError(f"--temperature must be a finite number above 0, not {self.temperature!r}")
        if not (isinstance(self.penalty, Real) and abs(self.penalty) <= MAX_PENALTY):
            raise OptionError(
                f"--length-penalty must be from -{MAX_PENALTY} to {MAX_PENALTY}, not {self.penalty!r}"
            )
        for flag, text in (("--prompt", self.prompt), ("--about", self.about or "")):
            if any("\ud800" <= character <= "\udfff" for character in text):
                raise OptionError(f"{flag} holds bytes that are not text; type it in UTF-8")
        if self.about is not None:
            self._check_about(self.about)
        if self.greedy and self.beam not in (None, 1):
            raise OptionError(f"--greedy means --beam 1, not --beam {self.beam}; give one or the other")
        if self.n_best > self.width:
            raise OptionError(f"--n-best {self.n_best} needs --beam {self.n_best} or more")
        if (self.min_length or 0) > self.steps:
            raise OptionError(f"--min-length {self.min_length} needs --max-length {self.min_length} or more")

    def _check_about(self, about: str) -> None:
        if not any(map(str.isalnum, about)) or len(about) > MAX_ABOUT:
            raise OptionError(f"--about takes a topic or a question, of up to {MAX_ABOUT:,} characters")
        self.check_summarizing("--about")

    def check_summarizing(self, flag: str) -> None:
        if self.mode in ("raw", "task"):
            other = "--raw" if self.raw else "a --prompt that asks for no summary"
            raise OptionError(f"{flag} chooses what a summary reads, so it cannot go with {other}")

    @classmethod
    def merge(cls, options: "Options | None", flags: dict[str, Any]) -> "Options":
        return replace(options or cls(), **flags)

    @property
    def width(self) -> int:
        return 1 if self.greedy else self.beam or DEFAULT_WIDTH

    @property
    def steps(self) -> int:
        return self.max_length or (RAW_STEPS if self.raw else DEFAULT_STEPS)

    @property
    def penalty(self) -> float:
        if self.length_penalty is not None:
            return self.length_penalty
        return 0.0 if self.raw else DEFAULT_PENALTY

    @property
    def repeat_words(self) -> int:
        """The length of the run of words that may not come twice; 0 is off."""
        if self.no_repeat is not None:
            return self.no_repeat
        return DEFAULT_NO_REPEAT if self.mode == "paraphrase" else 0

    @property
    def mode(self) -> Literal["quote", "paraphrase", "raw", "task"]:
        if self.raw or not self.asks_for_summary:
            return "raw" if self.raw else "task"
        return "paraphrase" if self.paraphrase else "quote"

    @property
    def asks_question(self) -> bool:
        return bool(_QUESTION.search(self.prompt.strip().lower()))

    @property
    def asks_for_summary(self) -> bool:
        """No prompt at all does too: models that are made only for summaries take none."""
        prompt = self.prompt.strip(" \t\n:").lower()
        return not prompt or (bool(_ASKS_FOR_SUMMARY.search(prompt)) and not prompt.startswith("translate"))

    def in_force(self) -> dict[str, object]:
        """The settings with defaults filled in, as a trace or a batch file records them."""
        return {
            "beam": self.width,
            "temperature": self.temperature,
            "decay": self.decay,
            "prompt": self.prompt,
            "max_length": self.steps,
            "min_length": self.min_length,
            "length_penalty": self.penalty,
            "no_repeat": self.repeat_words,
            "n_best": self.n_best,
            "raw": self.raw,
            "words": self.words,
            "paraphrase": self.paraphrase,
            "about": self.about,
        }

    def notes(self) -> list[str]:
        """A line for each flag that will not do what its user may expect."""
        notes = []
        if self.width == 1:
            given = {
                "--temperature": self.temperature != 1,
                "--decay": self.decay,
                "--length-penalty": self.length_penalty is not None,
            }
            notes += [f"{flag} cannot change a greedy search's text" for flag, on in given.items() if on]
        if self.raw and self.words is not None:
            notes.append("--words has no effect with --raw; use --min-length and --max-length")
        if self.mode == "paraphrase":
            notes.append(
                "--paraphrase gives the model's own words, which may be wrong; check them with --cite"
            )
        if self.mode == "task":
            notes.append(
                "the prompt does not ask for a summary, so the answer is not checked against the text"
            )
            if self.words is not None:
                notes.append("--words applies only to summaries; use --min-length and --max-length")
        elif not self.raw and (self.greedy or self.temperature != 1 or self.decay):
            notes.append("guards are on; add --raw for the article's search")
        return notes


def _check_count(flag: str, value: object, low: int, high: int) -> None:
    if value is not None and not (isinstance(value, Integral) and low <= int(value) <= high):
        raise OptionError(f"{flag} must be a whole number from {low} to {high}, not {value!r}")
