"""What a summary was made with, and whether a run may add to summaries made earlier."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from beamcli.batch.records import Fields
from beamcli.errors import OutputError
from beamcli.options import Options

# Each option added since 0.1.0, with the value that does what the releases without it did.
_BEFORE_IT_EXISTED: dict[str, Any] = {
    "paraphrase": True,
    "about": None,
    "prefix": None,
    "require": [],
    "ban": [],
    "rules": [],
    "complete": False,
    "sample": False,
    "top_k": None,
    "top_p": None,
    "min_p": None,
    "seed": None,
    "groups": 1,
    "diversity": None,
    "exact": False,
    "budget": None,
}
_NOT_GIVEN = Options()


@dataclass(frozen=True, kw_only=True)
class BatchSettings:
    """All that decides a summary, apart from its text. Engines, devices and threads give the same result."""

    model: str
    options: Options
    fields: Fields

    @cached_property
    def recorded(self) -> dict[str, object]:
        return {
            "model": self.model,
            **self.options.in_force(),
            "text_field": self.fields.text,
            "id_field": self.fields.id,
        }

    def check(self, earlier: Mapping[str, object], name: object) -> None:
        """Refuse a summary that this command would not have given, in the release that wrote it."""
        lacking = {option: value for option, value in _BEFORE_IT_EXISTED.items() if option not in earlier}
        then, now = {**earlier, **lacking}, self._with_defaults(lacking).recorded
        changes = [
            f"--{setting.replace('_', '-')} was {_shown(then.get(setting))}, now {_shown(now.get(setting))}"
            for setting in {**now, **then}
            if then.get(setting) != now.get(setting)
        ]
        if changes:
            raise OutputError(
                f"{name} was made with other settings ({'; '.join(changes)}); "
                "repeat those, or name another --output"
            )

    def quotes_unlike(self, earlier: Mapping[str, object]) -> bool:
        """Whether this run quotes, and the earlier summary is from before any release could."""
        options = self.options
        return (
            "paraphrase" not in earlier
            and options.asks_for_summary
            and not (options.raw or options.paraphrase)
        )

    def _with_defaults(self, defaults: Mapping[str, Any]) -> "BatchSettings":
        not_given = {
            option: value
            for option, value in defaults.items()
            if getattr(self.options, option) == getattr(_NOT_GIVEN, option)
        }
        return replace(self, options=replace(self.options, **not_given)) if not_given else self


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "not given" if value in (None, []) else repr(value)
