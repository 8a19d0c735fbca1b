"""What extra arms cost when they are all the same."""

import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.claims import lead_identical_arms, nulls
from overlift.reporting.figures._layers import by_measure, trends
from overlift.reporting.figures._style import CLAIMED, REAL, chart, figure
from overlift.text.wording import share

TESTS = {"significant_rate": "Plain test", "corrected_rate": "Corrected for the arms"}


@figure("identical_arms")
def identical_arms(t: Tables) -> p9.ggplot:
    rows = t.rows("identical_arms")
    told = lead_identical_arms(t)
    return (
        chart(
            by_measure(rows, TESTS),
            p9.aes("arms", "value", color="measure"),
            title=f"Among {told['arms']} identical arms, a plain test crowns a winner "
            f"{share(told['significant_rate'])} of the time",
            subtitle=f"{nulls(t)}, with 95% intervals. Dashed: the nominal level.",
            x="Identical arms",
            y="Significant winners",
        )
        + trends([CLAIMED, REAL], against=t.settings["alpha"])
        + p9.expand_limits(y=0)
        + p9.scale_x_continuous(breaks=[row["arms"] for row in rows])
    )
