"""The readout of a few experiments, at a glance."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.claims import RESULTS, baseline
from overlift.reporting.figures._layers import dots
from overlift.reporting.figures._style import GREEN, GREY, RED, chart, figure
from overlift.text.wording import confidence, plural, shorten

MAX_ROWS = 30
COLOURS = {RESULTS["better"]: GREEN, RESULTS["worse"]: RED, RESULTS["unclear"]: GREY, RESULTS["untrusted"]: GREY}


@figure("readout", per_metric=False)
def readout(t: Tables) -> p9.ggplot | None:
    rows = [row for row in t.rows("readout") if row["lift_high"] is not None and row["result"] != "untested"]
    if not 0 < len(rows) <= MAX_ROWS:
        return None
    varying = [column for column in ("experiment", "metric") if len({row[column] for row in rows}) > 1]
    names = [
        " \N{MIDDLE DOT} ".join(shorten(row[column], 36 // (len(varying) + 1)) for column in [*varying, "name"])
        for row in rows
    ]
    results = [row["result"] for row in rows]
    better, worse = (results.count(result) or "none" for result in ("better", "worse"))
    places = [-place for place in range(len(rows))]
    data = pd.DataFrame(rows).assign(place=places, result=[RESULTS[result] for result in results])
    return (
        chart(
            data,
            p9.aes("place", "lift", color="result", shape="result"),
            title=f"Of {plural(len(rows), 'comparison')}, {better} came out clearly better and {worse} clearly worse",
            subtitle=f"Lift over {baseline(t)}, with {confidence(t.settings['alpha'])} intervals",
            height=2.3 + 0.3 * len(rows),
        )
        + dots("lift")
        + p9.scale_color_manual(COLOURS)
        + p9.scale_x_continuous(breaks=places, labels=names, expand=(0, 0.6))
    )
