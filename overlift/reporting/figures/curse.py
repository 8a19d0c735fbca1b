"""The winner's curse: the lift that picked a winner, beside the lift that it then made."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Row, Tables
from overlift.reporting.claims import baseline, curse_grade, lead_curse, split_fault
from overlift.reporting.figures._layers import by_measure, dots, intervals, reference, trends
from overlift.reporting.figures._style import CLAIMED, INK, REAL, chart, figure, percents
from overlift.text.wording import count, label, lift, share, shorten

PARTS = {"apparent_lift": "On the traffic that picked it", "held_out_lift": "On held-out traffic"}
COLOURS = dict(zip(PARTS.values(), (CLAIMED, REAL), strict=True))
MAX_KINDS = 8


def _both_parts(named: dict[str, Row]) -> pd.DataFrame:
    """A row for each part of each named row of `curse`, ordered to read down a y axis."""
    frame = by_measure([row | {"name": name} for name, row in named.items()], PARTS)
    return frame.astype({"name": pd.CategoricalDtype(list(named)[::-1])})


def _known(t: Tables, **where: object) -> list[Row]:
    return [row for row in t.rows("curse", **where) if row["apparent_lift"] is not None]


@figure("curse")
def curse(t: Tables) -> p9.ggplot | None:
    if split_fault(t) or not (lead := lead_curse(t)):
        return None
    names = {"all": "All\nwinners", "significant": "Significant\nwinners"}
    rows = sorted((row for row in _known(t, selection_share=0.5) if row["slice"] in names), key=lambda row: row != lead)
    data = _both_parts({names[row["slice"]]: row for row in rows})
    who = "Significant winners" if lead["slice"] == "significant" else "Winners"
    claimed, real = lift(lead["apparent_lift"]), lift(lead["held_out_lift"])
    title = {
        "no_lift": "The best treatments show no clear lift to lose",
        "holds": f"{who} keep their lift on traffic that did not pick them",
        "mostly_holds": f"{who} show no clear loss on traffic that did not pick them",
        "unclear": f"{who} show {claimed}, then {real}: the loss is uncertain",
        "vanishes": f"No clear lift is left of {who.lower()}' {claimed}",
        "shrinks": f"{who} lose {share(lead['share_lost'])} of their lift on traffic that did not pick them",
    }[curse_grade(lead)]
    experiments = count(max(row["experiments"] for row in rows))
    subtitle = f"Median lift over {baseline(t)} in {experiments} experiments, with 95% intervals"
    dodge = p9.position_dodge(0.8)
    return (
        chart(
            data.assign(label=data["value"].map(lambda value: f" {lift(value)}"), end=data["value_high"].clip(lower=0)),
            p9.aes("name", "value", fill="measure", group="-measure.cat.codes"),
            title=title,
            subtitle=subtitle,
            height=2.5 + 0.7 * len(rows),
        )
        + p9.geom_col(position=dodge, width=0.74)
        + intervals("value", position=dodge, color=INK, show_legend=False)
        + p9.geom_text(p9.aes(y="end", label="label"), position=dodge, ha="left", size=12, fontweight="bold", color=INK)
        + reference(0)
        + p9.scale_fill_manual(COLOURS)
        + p9.scale_y_continuous(labels=percents, expand=(0.02, 0, 0.2, 0))
        + p9.coord_flip()
        + p9.theme(panel_grid_major_y=p9.element_blank())
    )


@figure("curse")
def curse_by_arms(t: Tables) -> p9.ggplot | None:
    if split_fault(t) or len(rows := _known(t, slice="arms")) < 3:
        return None
    data = by_measure(rows, PARTS)
    most = next((row for row in reversed(rows) if row["experiments"] >= 50), rows[-1])
    claimed, real = lift(most["apparent_lift"]), lift(most["held_out_lift"])
    title = f"With {most['level']} arms, a winner shows {claimed} and makes {real}"
    return (
        chart(
            data.assign(arms=data["level"].astype(int)),
            p9.aes("arms", "value", color="measure"),
            title=title,
            subtitle="All winners, by the arms in their experiment, with 95% intervals",
            x="Arms",
            y="Median lift",
        )
        + trends(COLOURS)
        + p9.scale_x_continuous(breaks=[int(row["level"]) for row in rows][:: len(rows) // 13 + 1])
    )


@figure("curse")
def curse_by_slice(t: Tables) -> p9.ggplot | None:
    if split_fault(t) or not (lead := lead_curse(t)) or len(shares := _known(t, slice=lead["slice"])) < 2:
        return None
    named = {f"Picked on {share(row['selection_share'])}": row for row in shares}
    if lead["slice"] == "all":
        kinds = sorted(_known(t, slice="kind"), key=lambda row: -row["experiments"])[:MAX_KINDS]
        named |= {f"{label(row['level'])} varied": row for row in _known(t, slice="varied")}
        named |= {f"Kind: {shorten(row['level'], 16)}": row for row in kinds}
    least, most = shares[0], shares[-1]
    title = "What winners show and make, by the traffic that picked them"
    if curse_grade(least) == curse_grade(most) == "shrinks":
        title = (
            f"Picked on {share(least['selection_share'])} of the traffic, winners lose "
            f"{share(least['share_lost'])} of their lift; on {share(most['selection_share'])}, "
            f"they lose {share(most['share_lost'])}"
        )
    who = "Significant winners" if lead["slice"] == "significant" else "All winners"
    return (
        chart(
            _both_parts(named),
            p9.aes("name", "value", color="measure", group="-measure.cat.codes"),
            title=title,
            subtitle=f"{who}: median lift, with 95% intervals",
            height=2.2 + 0.36 * len(named),
        )
        + dots("value", dodge=0.35)
        + p9.scale_color_manual(COLOURS)
    )
