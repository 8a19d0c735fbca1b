"""How far each estimate of a winner misses its held-out half."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.claims import estimators as named_estimators
from overlift.reporting.claims import lead_estimators
from overlift.reporting.figures._layers import dots
from overlift.reporting.figures._style import GREEN, INK, chart, figure, in_order
from overlift.text.wording import lift

SLICES = {"all": "All winners", "significant": "Significant winners"}


@figure("estimators")
def estimators(t: Tables) -> p9.ggplot | None:
    lead = lead_estimators(t)
    shipped = lead == "significant"
    bias = {row["estimator"]: row["relative_bias"] for row in t.rows("estimators", slice=lead)}
    if None in bias.values():
        return None
    data = pd.DataFrame(named_estimators(t))
    data = data.assign(name=in_order(data["name"], reverse=True), slice=data["slice"].map(SLICES))
    own, shrunk = lift(bias["observed"]), lift(bias["beta_binomial"])
    return (
        chart(
            data,
            p9.aes("name", "relative_bias", color="slice"),
            title=f"A {'significant ' if shipped else ''}winner's own result is biased by {own}; shrunk, by {shrunk}",
            subtitle="Bias against the held-out half, with 95% intervals. Right of zero flatters.",
            height=3.5,
        )
        + dots("relative_bias", dodge=-0.45)
        + p9.scale_color_manual([INK, GREEN])
    )
