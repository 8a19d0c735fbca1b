"""The lift that experiments could detect, beside the lift that was there."""

import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.figures._layers import by_measure, trends
from overlift.reporting.figures._style import INK, REAL, chart, figure
from overlift.text.wording import lift, share

LIFTS = {"detectable_lift": "Lift it could detect", "held_out_lift": "Held-out lift, with its 95% interval"}


@figure("power_by_traffic")
def power(t: Tables) -> p9.ggplot:
    (overall,) = t.rows("power_summary")
    return (
        chart(
            by_measure(t.rows("power_by_traffic"), LIFTS),
            p9.aes("decile", "value", color="measure"),
            title=f"The median test can detect {lift(overall['detectable_lift'])}; "
            f"its best treatment makes {lift(overall['held_out_lift'])}",
            subtitle=f"Medians by traffic, at {share(t.settings['power'])} power",
            x="Tenths of the experiments, from least traffic to most",
            y="Lift",
        )
        + trends([INK, REAL])
        + p9.scale_x_continuous(breaks=range(1, 11))
    )
