"""The search flags as one frozen, self-checking value, shared by the command line and the library."""

import math
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Literal

from beamcli import checks
from beamcli.errors import OptionError

if TYPE_CHECKING:
    from beamcli.search.rules import Guard

DEFAULT_MODEL = "google-t5/t5-small"
DEFAULT_COMPLETING_MODEL = "distilbert/distilgpt2"
DEFAULT_PROMPT = "summarize the following document"
DEFAULT_WIDTH = 4
DEFAULT_STEPS = 128
DEFAULT_PENALTY = 1.0
DEFAULT_NO_REPEAT = 3
DEFAULT_DIVERSITY = 2.0
DEFAULT_BUDGET = 10_000
RAW_STEPS = 64
ENGINES = ("auto", "onnx", "torch")

MAX_WIDTH = 256
MAX_STEPS = 1024
MAX_PENALTY = 10
MAX_ABOUT = 1000
MAX_PHRASE = 1000
MAX_SEED = 2**32 - 1
MIN_WORDS, MAX_WORDS = 10, 5000

_SWITCHES = ("greedy", "decay", "raw", "paraphrase", "complete", "sample", "exact")
_COUNTS = {
    "beam": (1, MAX_WIDTH),
    "max_length": (1, MAX_STEPS),
    "min_length": (0, MAX_STEPS),
    "no_repeat": (0, MAX_STEPS),
    "words": (MIN_WORDS, MAX_WORDS),
    "top_k": (1, 1_000_000),
    "seed": (0, MAX_SEED),
    "groups": (1, MAX_WIDTH),
    "budget": (1, 100_000),
}
_NUMBERS = {"length_penalty": (-MAX_PENALTY, MAX_PENALTY), "min_p": (0, 1), "diversity": (0, 1000)}
# The flags that mean something only beside another.
NEEDS = {
    **dict.fromkeys(("top_k", "top_p", "min_p", "seed"), "sample"),
    "diversity": "groups",
    "budget": "exact",
}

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
    require: Sequence[str] = ()
    ban: Sequence[str] = ()
    rules: "Sequence[Guard[Any]]" = ()
    complete: bool = False  # continue the text, under the rules of `raw`
    sample: bool = False
    top_k: int | None = None
    top_p: float | None = None
    min_p: float | None = None
    seed: int | None = None  # with `sample`, one is chosen where none is given
    groups: int | None = None
    diversity: float | None = None
    exact: bool = False
    budget: int | None = None

    def __post_init__(self) -> None:
        for name in ("require", "ban", "rules"):
            given = getattr(self, name)
            is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
            object.__setattr__(self, name, tuple(given) if is_several else () if given is None else (given,))
        self._check_types()
        if self.complete:
            object.__setattr__(self, "raw", True)
        if self.sample and self.seed is None:
            object.__setattr__(self, "seed", new_seed())
        self._check_strategy()
        self._check_phrases()
        if self.about is not None:
            self._check_about(self.about)
        if self.complete and self.prompt != DEFAULT_PROMPT:
            raise OptionError("--prompt has no place in a completion; make it part of the text")
        if (self.min_length or 0) > self.steps:
            raise OptionError(f"--min-length {self.min_length} needs --max-length {self.min_length} or more")

    def _check_types(self) -> None:
        given = {name: value for name, value in vars(self).items() if value is not None}
        for name in _SWITCHES:
            checks.check_switch(name, given.get(name, False))
        for name in filter(given.__contains__, _COUNTS):
            checks.check_count(name, given[name], *_COUNTS[name])
        for name in filter(given.__contains__, _NUMBERS):
            checks.check_number(name, given[name], *_NUMBERS[name])
        for name in filter(given.__contains__, ("about", "prefix")):
            checks.check_text(name, given[name])
        checks.check_text("prompt", self.prompt)
        checks.check_count("n_best", self.n_best, 1, MAX_WIDTH)
        checks.check_positive("temperature", self.temperature)
        if self.top_p is not None:
            checks.check_positive("top_p", self.top_p, 1)
        for rule in self.rules:
            checks.check_rule(rule)

    def _check_strategy(self) -> None:
        for name, needed in NEEDS.items():
            if getattr(self, name) is not None and not getattr(self, needed):
                raise OptionError(f"{checks.flag_for(name)} needs --{needed}")
        chosen = {"--sample": self.sample, "--groups": self.group_count > 1, "--exact": self.exact}
        if len(flags := [flag for flag, on in chosen.items() if on]) > 1:
            raise OptionError(f"{flags[0]} and {flags[1]} are two ways to search; give one or the other")
        if self.sample and (self.greedy or self.beam not in (None, 1)):
            raise OptionError(
                "--sample keeps no beams, so drop --beam and --greedy; --n-best N gives N draws"
            )
        if self.greedy and self.beam not in (None, 1):
            raise OptionError(f"--greedy means --beam 1, not --beam {self.beam}; give one or the other")
        if self.width % self.group_count:
            raise OptionError(f"--groups {self.groups} needs a --beam that it divides, not {self.width}")
        if self.n_best > self.width:
            raise OptionError(f"--n-best {self.n_best} needs --beam {self.n_best} or more")

    def _check_phrases(self) -> None:
        opening = [] if self.prefix is None else [self.prefix]
        for name, phrases in (("prefix", opening), ("require", self.require), ("ban", self.ban)):
            for phrase in phrases:
                checks.check_text(name, phrase)
                if not phrase.strip() or len(phrase) > MAX_PHRASE:
                    raise OptionError(f"--{name} takes some text, of up to {MAX_PHRASE:,} characters")
        for banned in self.ban:
            from beamcli.text.folding import has_phrase

            if wanted := next((own for own in (*opening, *self.require) if has_phrase(own, banned)), None):
                raise OptionError(f'--ban "{banned}" rules out "{wanted}", which is asked for; drop one')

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
        if unknown := flags.keys() - {field.name for field in fields(cls)}:
            raise TypeError(f"there is no flag called {min(unknown)!r}")
        if not isinstance(options, Options | None):
            raise TypeError(f"options must be an Options, not {options!r}; give flags by name")
        return cls(**flags) if options is None else replace(options, **flags)

    @property
    def width(self) -> int:
        if self.sample:
            return self.n_best
        return (
            1 if self.greedy else self.beam or math.ceil(DEFAULT_WIDTH / self.group_count) * self.group_count
        )

    @property
    def group_count(self) -> int:
        return self.groups or 1

    @property
    def toll(self) -> float:
        """What a group pays for each earlier group that chose its token."""
        return DEFAULT_DIVERSITY if self.diversity is None else self.diversity

    @property
    def nodes(self) -> int:
        return self.budget or DEFAULT_BUDGET

    @property
    def steps(self) -> int:
        return self.max_length or (RAW_STEPS if self.raw else DEFAULT_STEPS)

    @property
    def penalty(self) -> float:
        if self.length_penalty is not None:
            return self.length_penalty
        return 0.0 if self.raw or self.exact else DEFAULT_PENALTY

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
            "prefix": self.prefix,
            "require": list(self.require),
            "ban": list(self.ban),
            "rules": [rule.name for rule in self.rules],
            "complete": self.complete,
            "sample": self.sample,
            "top_k": self.top_k,
            "top_p": self.top_p,
            "min_p": self.min_p,
            "seed": self.seed,
            "groups": self.group_count,
            "diversity": self.toll if self.group_count > 1 else None,
            "exact": self.exact,
            "budget": self.nodes if self.exact else None,
        }

    def notes(self) -> list[str]:
        """A line for each flag that will not do what its user may expect."""
        notes = []
        if self.exact and self.penalty > 0:
            notes.append("--exact can seldom prove its result under a --length-penalty")
        if self.width == 1 and not (self.sample or self.exact):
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
        elif not (self.raw or self.sample) and (self.greedy or self.temperature != 1 or self.decay):
            notes.append("guards are on; add --raw for the article's search")
        return notes


def new_seed() -> int:
    """Short enough to type."""
    return int.from_bytes(os.urandom(4), "big") % 1_000_000
