"""The headline benchmark: who picks the winner, how well they know it, and what a text prior earns."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Row, Tables
from overlift.reporting.figures._layers import by_measure, dots, intervals, trends
from overlift.reporting.figures._style import GREY, PALETTE, REAL, chart, figure, in_order, percents
from overlift.text.wording import count, label, lift, percent, share, shorten

MOST_JUDGES = 6


def _judges(t: Tables) -> list[Row]:
    """The judges' overall rows, those that answered most first, then the most accurate."""
    rows = t.rows("headline_accuracy", benchmark="best_against_worst", split=None, gap=None)
    return sorted(rows, key=lambda row: (-row["pairs"], -row["accuracy"]))[:MOST_JUDGES]


@figure("headline_accuracy", per_metric=False)
def headline_judges(t: Tables) -> p9.ggplot | None:
    judges = _judges(t)
    if not judges:
        return None
    rows = [row | {"name": shorten(row["judge"], 28), "kind": "Judge"} for row in judges] + [
        row | {"name": label(row["rule"]), "kind": "Rule of thumb"} for row in t.rows("headline_rules", split=None)
    ]
    best = judges[0]
    data = pd.DataFrame(rows).astype({"accuracy_low": float, "accuracy_high": float})
    data["name"] = pd.Categorical(data["name"], categories=data["name"].unique()[::-1])
    return (
        chart(
            data,
            p9.aes("name", "accuracy", color="kind"),
            title=f"The {shorten(best['judge'], 28)} judge picks the better headline "
            f"in {percent(best['accuracy'])} of pairs",
            subtitle=f"Best against worst in {count(best['pairs'])} experiments, with 95% intervals. "
            "A rule is scored where just one headline follows it.",
            y="Pairs picked rightly",
            height=2.2 + 0.27 * len(rows),
        )
        + dots("accuracy", against=0.5)
        + p9.scale_color_manual({"Judge": REAL, "Rule of thumb": GREY})
    )


@figure("headline_calibration", per_metric=False)
def headline_confidence(t: Tables) -> p9.ggplot | None:
    names = [row["judge"] for row in _judges(t)]
    if not names:
        return None
    data = t.frame("headline_calibration")
    data = data[data["judge"].isin(names)]
    bands = t.rows("headline_calibration", judge=names[0], benchmark="best_against_worst")
    surest = next((band for band in reversed(bands) if band["pairs"] >= 30), bands[0])
    return (
        chart(
            data.assign(judge=pd.Categorical(data["judge"], categories=names), pairs=in_order(data["benchmark"])),
            p9.aes("confidence", "accuracy", color="judge"),
            title=f"When {shorten(names[0], 28)} is {share(surest['confidence'])} sure, "
            f"it tells best from worst {share(surest['accuracy'])} of the time",
            subtitle="A calibrated judge lies on the dashed line. Close pairs are harder. 95% intervals.",
            x="The judge's confidence",
            y="Pairs picked rightly",
            height=4.6,
        )
        + p9.geom_abline(color=GREY, linetype="dashed")
        + intervals("accuracy", na_rm=True)
        + p9.geom_point(size=3)
        + p9.scale_color_manual(PALETTE, labels=[shorten(name, 16) for name in names])
        + p9.facet_wrap("pairs")
        + p9.scale_x_continuous(labels=percents, limits=(0.5, 1), breaks=[0.6, 0.8])
        + p9.scale_y_continuous(labels=percents)
    )


@figure("text_prior_lift", per_metric=False)
def text_prior(t: Tables) -> p9.ggplot | None:
    name = next((row["judge"] for row in _judges(t) if t.row("text_prior_lift", judge=row["judge"])), None)
    early = t.row("text_prior_lift", judge=name, split=None, selection_share=0.05)
    if not early:
        return None
    rows = t.rows("text_prior_lift", judge=name, split=None)
    rules = {"without_text": "Traffic alone", "with_text": "With the text prior"}
    return (
        chart(
            by_measure(rows, rules),
            p9.aes("selection_share", "value", color="measure"),
            title=f"On 5% of the traffic, the pick earns {lift(early['with_text'])} with the text prior "
            f"and {lift(early['without_text'])} without",
            subtitle=f"The prior comes from the {shorten(early['judge'], 28)} judge. 95% intervals.",
            x="Share of the traffic used to decide",
            y="Held-out lift of the pick",
        )
        + trends([GREY, REAL])
        + p9.scale_x_continuous(labels=percents, breaks=[row["selection_share"] for row in rows])
    )
