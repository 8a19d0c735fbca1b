"""What extra arms cost when they are all the same."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.claims import lead_identical_arms, nulls
from overlift.reporting.figures._style import CLAIMED, GREY, REAL, chart, figure, in_order, percents
from overlift.text.wording import share

TESTS = {"significant_rate": "Plain test", "corrected_rate": "Corrected for the arms"}


@figure("identical_arms")
def identical_arms(t: Tables) -> p9.ggplot:
    rows = t.rows("identical_arms")
    told = lead_identical_arms(t)
    data = pd.DataFrame(
        {
            "arms": row["arms"],
            "test": name,
            "rate": row[column],
            "low": row[f"{column}_low"],
            "high": row[f"{column}_high"],
        }
        for column, name in TESTS.items()
        for row in rows
    )
    plot: p9.ggplot = (
        chart(
            data.assign(test=in_order(data["test"])),
            p9.aes("arms", "rate", color="test"),
            title=f"Among {told['arms']} identical arms, a plain test crowns a winner "
            f"{share(told['significant_rate'])} of the time",
            subtitle=f"{nulls(t)}, with 95% intervals. Dashed: the nominal level.",
            x="Identical arms",
            y="Significant winners",
        )
        + p9.geom_hline(yintercept=t.settings["alpha"], color=GREY, linetype="dashed")
        + p9.geom_line(size=1)
        + p9.geom_linerange(p9.aes(ymin="low", ymax="high"), show_legend=False)
        + p9.geom_point(size=2.5)
        + p9.expand_limits(y=0)
        + p9.scale_color_manual([CLAIMED, REAL])
        + p9.scale_x_continuous(breaks=[row["arms"] for row in rows])
        + p9.scale_y_continuous(labels=percents)
    )
    return plot
