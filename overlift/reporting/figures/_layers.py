"""The data and layers that several figures share: values with their intervals."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Row


def by_measure(rows: Sequence[Row], measures: dict[str, str]) -> pd.DataFrame:
    """Each row once per column in `measures`, with its words as `measure`, and `value`, `value_low`, `value_high`."""
    frame = pd.DataFrame(
        row | {"measure": words} | {f"value{end}": row.get(column + end) for end in ("", "_low", "_high")}
        for column, words in measures.items()
        for row in rows
    )
    order = pd.CategoricalDtype(list(measures.values()))
    return frame.astype({"measure": order, "value": float, "value_low": float, "value_high": float})


def intervals(column: str, **style: Any) -> p9.geom_linerange:
    """A line from `column`_low to `column`_high, along the y axis."""
    return p9.geom_linerange(p9.aes(ymin=f"{column}_low", ymax=f"{column}_high"), **style)


def trends() -> list[Any]:
    """The layers that join each measure's values along the x axis, with their intervals."""
    return [p9.geom_line(size=1), intervals("value", show_legend=False), p9.geom_point(size=2.5)]
