"""The league of estimators, and whether overlift's promises are kept."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.figures._layers import dots, intervals
from overlift.reporting.figures._style import CLAIMED, GREY, REAL, chart, figure, in_order, percents
from overlift.text.wording import share


@figure("league")
def league(t: Tables) -> p9.ggplot | None:
    ours = t.row("league", slice="all", estimator="overlift")
    if ours is None:
        return None
    rows = t.frame("league", slice="all")
    rows["name"], rows["is_ours"] = in_order(rows.estimator, reverse=True), rows.estimator == "overlift"
    if ours["error_ratio"] is None:
        return _by_rmse(rows)
    is_clear = ours["error_ratio_high"] < 1
    return (
        chart(
            rows,
            p9.aes("name", "error_ratio", color="is_ours"),
            title=f"The history's prior leaves {share(ours['error_ratio'])} of the observed result's error"
            if is_clear
            else "The history's prior is not clearly better than the observed result",
            subtitle="Squared error in the winner's mean on held-out traffic, with 95% intervals",
            y="Error, as a share of the observed result's",
            height=3.6,
        )
        + dots("error_ratio", against=1)
        + p9.scale_color_manual({True: REAL, False: GREY}, guide=None)
        + p9.expand_limits(y=0)
    )


def _by_rmse(rows: pd.DataFrame) -> p9.ggplot:
    """Where the observed result's own error can't be told from the held-out half's noise."""
    return (
        chart(
            rows,
            p9.aes("rmse", "name", color="is_ours"),
            title="This history is too short to measure how much error a prior removes",
            subtitle="Error in the winner's mean on held-out traffic, that traffic's own noise included",
            x="Root mean squared error",
            height=3.6,
        )
        + p9.geom_point(size=3.2)
        + p9.scale_color_manual({True: REAL, False: GREY}, guide=None)
        + p9.expand_limits(x=0)
    )


@figure("calibration")
def calibration(t: Tables) -> p9.ggplot:
    bands = t.frame("calibration")
    names = {"promised_lift": "Promised", "apparent_lift": "Observed"}
    held_out = ["held_out_lift", "held_out_lift_low", "held_out_lift_high"]
    points = bands.rename(columns=names).melt(held_out, list(names.values()), "claim", "lift")
    kept = len(t.rows("calibration", is_kept=True))
    return (
        chart(
            points,
            p9.aes("lift", "held_out_lift", color="claim"),
            title=f"Held-out traffic matches the promise in {kept} of {len(bands)} groups of winners",
            subtitle="Winners grouped by the lift promised, with 95% intervals. On the dashed line, a claim holds.",
            x="Lift, as judged from the half that picked the winner",
            y="Lift on the held-out half",
        )
        + p9.geom_abline(color=GREY, linetype="dashed")
        + intervals("held_out_lift", size=0.8, na_rm=True)
        + p9.geom_point(size=2.4)
        + p9.scale_color_manual({"Promised": REAL, "Observed": CLAIMED})
        + p9.scale_x_continuous(labels=percents)
        + p9.scale_y_continuous(labels=percents)
    )
