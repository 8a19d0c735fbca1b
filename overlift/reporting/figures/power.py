"""The lift that experiments could detect, beside the lift that was there."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.figures._style import GREY, INK, REAL, chart, figure, in_order, percents
from overlift.text.wording import lift, share

LIFTS = {"detectable_lift": "Lift it could detect", "held_out_lift": "Held-out lift, with its 95% interval"}


@figure("power_by_traffic")
def power(t: Tables) -> p9.ggplot:
    (overall,) = t.rows("power_summary")
    data = pd.DataFrame(
        {
            "decile": row["decile"],
            "name": name,
            "lift": row[column],
            "low": row.get(f"{column}_low"),
            "high": row.get(f"{column}_high"),
        }
        for column, name in LIFTS.items()
        for row in t.rows("power_by_traffic")
    ).astype({"low": float, "high": float})
    return (
        chart(
            data.assign(name=in_order(data["name"])),
            p9.aes("decile", "lift", color="name"),
            title=f"The median test can detect {lift(overall['detectable_lift'])}; "
            f"its best treatment makes {lift(overall['held_out_lift'])}",
            subtitle=f"Medians by traffic, at {share(t.settings['power'])} power",
            x="Tenths of the experiments, from least traffic to most",
            y="Lift",
        )
        + p9.geom_hline(yintercept=0, color=GREY)
        + p9.geom_line(size=1)
        + p9.geom_linerange(p9.aes(ymin="low", ymax="high"), show_legend=False)
        + p9.geom_point(size=2.5)
        + p9.scale_color_manual([INK, REAL])
        + p9.scale_x_continuous(breaks=range(1, 11))
        + p9.scale_y_continuous(labels=percents)
    )
