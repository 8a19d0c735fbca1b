"""What a table's rows are, and the layouts that are known by their columns.

Each module here is one known layout. It has `SIGNS`, the columns that mark it, and `layout(header)`.
"""

import importlib
import pkgutil
from dataclasses import dataclass, field
from functools import cache
from types import ModuleType
from typing import Literal


@dataclass
class Measure:
    """The columns that hold one metric. With no name, the `metric` column names it row by row."""

    name: str | None
    columns: dict[str, int]
    arm: str | None = None  # Set where a row holds this arm's numbers beside its own.
    is_guess: bool = False  # Dropped if the column turns out not to hold numbers.


@dataclass
class Layout:
    shape: str  # The folder in sql/inputs that reads it.
    columns: dict[str, int]
    measures: list[Measure] = field(default_factory=list)
    publisher: Literal["upworthy", "asos"] | None = None
    # Set where a row counts the units with one value of a metric, with one named outcome, or at one step of a funnel.
    tally: Literal["values", "outcomes", "steps"] | None = None
    conditions: dict[str, int] = field(default_factory=dict)  # The columns whose values decide which rows count.
    ignore_rows: dict[str, list[str]] = field(default_factory=dict)

    @property
    def is_aggregate(self) -> bool:
        return self.shape == "aggregates"

    @property
    def has_unit_rows(self) -> bool:
        return self.shape == "unit_rows"


@cache
def known_shapes() -> list[ModuleType]:
    return [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
