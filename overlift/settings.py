"""What a user can set, in a TOML file or on the command line."""

import re
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from overlift.errors import Refusal

TimeKind = Literal["cumulative", "cohort", "activity"]
# For each column, some of its values. "" stands for an empty cell.
Values = dict[str, list[str]]
_FLAG = re.compile(r"(?i)converted|retained|churned|(is|has|did)[_ ].+|.+[_ ]flag")


class Metric(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    direction: Literal["higher", "lower"] | None = None  # Reading fills it in from the name.
    role: Literal["goal", "driver", "guardrail", "data_quality"] = "goal"
    shared: bool = False
    units: str | None = None  # On per-arm rows, the column that counts what its mean is over.
    # The rest apply to unit and event rows.
    column: str | None = None  # With "", each row that meets the conditions counts 1.
    where: Values = {}
    unless: Values = {}
    minus: Values = {}  # The rows whose value is taken away, such as refunds.
    pre_period: str | None = None
    denominator: str | None = None
    trigger: str | None = None
    per_event: bool = False
    cap: Annotated[float, msgspec.Meta(ge=0.5, le=1)] | None = None
    combine: Literal["sum", "max"] | None = None
    empty: Literal["zero", "skip"] | None = None  # Zero, unless reading finds that the name says otherwise.

    def __post_init__(self) -> None:
        if self.per_event and self.denominator:
            raise ValueError("Give either `denominator` or `per_event`, not both")
        if self.column == "" and not (self.where or self.unless):
            raise ValueError("A metric with no `column` needs `where` or `unless`, to say which rows count")

    @property
    def is_ratio(self) -> bool:
        return self.per_event or self.denominator is not None

    def adds_rows(self, name: str) -> bool:
        """Whether a unit's value is the sum of its rows."""
        return not self.is_ratio and self.combined_by(name) == "sum"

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
    format_version: Literal[1, 2] = 2
    seed: int = 20260812
    replicates: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 20
    alpha: Annotated[float, msgspec.Meta(ge=0.0001, le=0.3)] = 0.05
    power: Annotated[float, msgspec.Meta(ge=0.5, le=0.999)] = 0.8
    min_experiments: Annotated[int, msgspec.Meta(ge=2)] = 20
    min_headline_units: Annotated[int, msgspec.Meta(ge=1)] = 1000
    columns: dict[str, str] = {}
    ignore_columns: list[str] = []
    ignore_rows: Values = {}
    control: str | list[str] | None = None
    no_control: bool = False
    ignore_arms: list[str] = []
    keep_arms: list[str] = []
    ignore_segments: list[str] = []
    disjoint_segments: bool = False
    split_after_days: Annotated[int, msgspec.Meta(ge=0)] | None = None
    only_metrics: list[str] = []
    metrics: dict[str, Metric] = {}
    time_kind: TimeKind | None = None
    bad_windows: list[Window] = []
    aa_tests: list[str] = []
    decimal_mark: Literal[".", ","] | None = None
    date_format: str | None = None
    encoding: str | None = None

    @property
    def controls(self) -> list[str]:
        return [self.control] if isinstance(self.control, str) else self.control or []

    @property
    def condition_columns(self) -> list[str]:
        """The columns whose values decide which rows count."""
        of_metrics = (name for each in self.metrics.values() for name in (*each.where, *each.unless, *each.minus))
        return list(dict.fromkeys([*self.ignore_rows, *of_metrics]))

    def amended(self, changes: dict[str, Any]) -> "Settings":
        return msgspec.convert(merge(msgspec.to_builtins(self), changes), Settings)


def merge(given: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key, and what is to be ignored or kept adds up. Any other value is replaced."""
    merged = dict(given)
    for name, value in changes.items():
        old = merged.get(name)
        if isinstance(old, dict) and isinstance(value, dict):
            value = merge(old, value)
        elif isinstance(old, list) and isinstance(value, list) and name.startswith(("ignore_", "keep_")):
            value = old + [each for each in value if each not in old]
        merged[name] = value
    return merged


def read_settings(config: Path | None = None, **overrides: Any) -> Settings:
    """The settings in `config`, with `overrides` on top. An override of None changes nothing."""
    try:
        given = msgspec.toml.decode(config.read_text("utf-8-sig")) if config else {}
        chosen = {name: value for name, value in overrides.items() if value is not None}
        return msgspec.convert(merge(given, chosen), Settings)
    except (OSError, UnicodeError, msgspec.MsgspecError) as error:
        raise Refusal(f"{config or 'settings'}: {error}") from error
