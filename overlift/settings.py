"""What a user can set, in a TOML file or on the command line."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from overlift.errors import Refusal


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format_version: Literal[1] = 1
    seed: int = 20260812
    replicates: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 20
    alpha: Annotated[float, msgspec.Meta(ge=0.0001, le=0.3)] = 0.05
    power: Annotated[float, msgspec.Meta(ge=0.5, le=0.999)] = 0.8
    min_experiments: Annotated[int, msgspec.Meta(ge=2)] = 20
    columns: dict[str, str] = {}
    control: str | None = None
    only_metrics: list[str] = []
    time_kind: Literal["cumulative", "cohort", "activity"] | None = None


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
