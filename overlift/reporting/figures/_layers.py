"""The data and layers that several figures share: values with their intervals."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Row
from overlift.reporting.figures._style import GREY, percents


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


def reference(value: float) -> p9.geom_hline:
    """A line across the y axis, to read the values against. It is dashed unless it is zero."""
    return p9.geom_hline(yintercept=value, color=GREY, linetype="dashed" if value else "solid")


def trends(colours: list[str] | dict[str, str], against: float = 0) -> list[Any]:
    """The layers that join each measure's values along the x axis, with their intervals."""
    marks = [p9.geom_line(size=1), intervals("value", show_legend=False), p9.geom_point(size=2.5)]
    return [reference(against), *marks, p9.scale_color_manual(colours), p9.scale_y_continuous(labels=percents)]


def dots(column: str, against: float = 0, dodge: float = 0) -> list[Any]:
    """The layers that give each name a row, with a dot and an interval for `column`. The chart's y runs sideways."""
    position = p9.position_dodge(dodge) if dodge else "identity"
    bars = intervals(column, position=position, size=1, show_legend=False, na_rm=True)
    points = p9.geom_point(position=position, size=3)
    return [reference(against), bars, points, p9.scale_y_continuous(labels=percents), p9.coord_flip()]
