"""Claimed against honest impact, over time."""

from collections.abc import Sequence
from typing import Any

import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.figures._style import CLAIMED, REAL, chart, figure, percents
from overlift.text.wording import lift, number


def _numbers(breaks: Sequence[Any]) -> list[str]:
    return [number(value, 1) for value in breaks]


@figure("impact_over_time")
def impact_over_time(t: Tables) -> p9.ggplot | None:
    rows = t.rows("impact_over_time")
    if len(rows) < 2:
        return None
    compounds = rows[-1]["claimed_compound"] is not None
    measure = "compound" if compounds else "extra"
    claimed, honest = f"claimed_{measure}", f"honest_{measure}"
    show = lift if compounds else number
    months = t.frame("impact_over_time").astype({"month": "datetime64[ns]"})
    lines = months.rename(columns={claimed: "Claimed", honest: "Honest"}).melt("month", ["Claimed", "Honest"])
    total = "Compounded lift" if compounds else "Gain"
    if not compounds and t.rows("metrics")[0]["is_binary"]:
        total = "Gain in conversions"
    return (
        chart(
            months,
            p9.aes("month"),
            title=f"{total}: {show(rows[-1][claimed])} claimed, {show(rows[-1][honest])} honest",
            subtitle="Running total over shipped winners, with a 95% interval"
            + ("" if compounds else ", had each experiment's units all got its winner"),
            x="Month in which the experiment started",
            y=total,
        )
        + p9.geom_ribbon(p9.aes(ymin=f"{honest}_low", ymax=f"{honest}_high"), fill=REAL, alpha=0.2)
        + p9.geom_line(p9.aes(y="value", color="variable"), lines, size=1.2)
        + p9.scale_color_manual({"Claimed": CLAIMED, "Honest": REAL})
        + p9.scale_x_datetime(date_labels="%b\n%Y")
        + p9.scale_y_continuous(labels=percents if compounds else _numbers)
    )
