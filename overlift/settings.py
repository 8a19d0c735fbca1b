"""What a user can set, in a TOML file or on the command line."""

import re
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from overlift.errors import Refusal

TimeKind = Literal["cumulative", "cohort", "activity"]
_FLAG = re.compile(r"(?i)converted|retained|churned|(is|has|did)[_ ].+|.+[_ ]flag")


class Metric(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    direction: Literal["higher", "lower"] = "higher"
    role: Literal["goal", "driver", "guardrail", "data_quality"] = "goal"
    shared: bool = False
    # The rest apply to unit and event rows.
    column: str | None = None
    pre_period: str | None = None
    denominator: str | None = None
    trigger: str | None = None
    per_event: bool = False
    cap: Annotated[float, msgspec.Meta(ge=0.5, le=1)] | None = None
    combine: Literal["sum", "max"] | None = None
    empty: Literal["zero", "skip"] = "zero"

    def __post_init__(self) -> None:
        if self.per_event and self.denominator:
            raise ValueError("Give either `denominator` or `per_event`, not both")

    @property
    def is_ratio(self) -> bool:
        return self.per_event or self.denominator is not None

    def combined_by(self, name: str) -> str:
        """How a unit's rows make its value. A flag that a join repeated on each of them must not be summed."""
        is_flag = not self.is_ratio and _FLAG.fullmatch(self.column or name)
        return self.combine or ("max" if is_flag else "sum")

    @property
    def companions(self) -> dict[str, str]:
        """The columns that the metric needs beside its own values, by their role."""
        named = {"pre_period": self.pre_period, "denominator": self.denominator, "trigger": self.trigger}
        return {role: column for role, column in named.items() if column}


class Window(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Experiments that started from `start` through `end` are known to be unsound."""

    start: date
    end: date

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise ValueError("The window ends before it starts")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format_version: Literal[1] = 1
    seed: int = 20260812
    replicates: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 20
    alpha: Annotated[float, msgspec.Meta(ge=0.0001, le=0.3)] = 0.05
    power: Annotated[float, msgspec.Meta(ge=0.5, le=0.999)] = 0.8
    min_experiments: Annotated[int, msgspec.Meta(ge=2)] = 20
    min_headline_units: Annotated[int, msgspec.Meta(ge=1)] = 1000
    columns: dict[str, str] = {}
    control: str | None = None
    only_metrics: list[str] = []
    metrics: dict[str, Metric] = {}
    time_kind: TimeKind | None = None
    bad_windows: list[Window] = []
    aa_tests: list[str] = []
    decimal_mark: Literal[".", ","] | None = None
    date_format: str | None = None
    encoding: str | None = None


def read_settings(config: Path | None = None, **overrides: Any) -> Settings:
    """The settings in `config`, with `overrides` on top. An override of None changes nothing."""
    try:
        given = msgspec.toml.decode(config.read_text("utf-8-sig")) if config else {}
        for name, value in overrides.items():
            if value is not None:
                given[name] = given.get(name, {}) | value if isinstance(value, dict) else value
        return msgspec.convert(given, Settings)
    except (OSError, UnicodeError, msgspec.MsgspecError) as error:
        raise Refusal(f"{config or 'settings'}: {error}") from error
