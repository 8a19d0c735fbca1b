"""When assignment broke, and whether results that should be alike are."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.figures._layers import intervals, reference
from overlift.reporting.figures._style import GREY, INK, REAL, RED, chart, figure, in_order, percents
from overlift.text.wording import count, label, lift, number, plural, share

EVIDENCE = {"declared_aa": "A/A tests"}
FEWEST_GROUPS = 20


@figure("sample_ratio_by_month", per_metric=False)
def sample_ratio_failures(t: Tables) -> p9.ggplot | None:
    months, stretches = t.frame("sample_ratio_by_month"), t.frame("failure_stretches")
    if len(months) < 3 or not months["failed"].any():
        return None
    title = "Sample ratios fail now and then, with no cluster in time"
    subtitle = "Experiments whose sample ratio fails, by the month they started, with 95% intervals"
    if worst := max(t.rows("failure_stretches"), key=lambda row: row["failed"], default=None):
        title = (
            f"From {worst['first_day']} to {worst['last_day']}, {share(worst['failure_rate'])} of sample ratios "
            f"failed; at other times, {share(worst['failure_rate_elsewhere'])}"
        )
        subtitle += ". Shaded: found from the counts alone"
    middles = pd.to_datetime(months["month"]) + pd.Timedelta(days=14)
    plot = chart(
        months.assign(month=middles),
        p9.aes("month", "failure_rate"),
        title=title,
        subtitle=subtitle,
        height=3.8,
    )
    if worst:
        spans = stretches.astype({"first_day": "datetime64[ns]", "last_day": "datetime64[ns]"})
        bands = p9.aes(xmin="first_day", xmax="last_day", ymin=0, ymax=1)
        plot += p9.geom_rect(bands, spans, inherit_aes=False, fill=RED, alpha=0.16)
    return (
        plot
        + intervals("failure_rate", color=GREY, alpha=0.6)
        + p9.geom_point(color=RED, size=2.2)
        + p9.scale_x_datetime(date_labels="%b\n%Y")
        + p9.scale_y_continuous(labels=percents)
    )


@figure("aa_p_values")
def aa_p_values(t: Tables) -> p9.ggplot | None:
    shown = [row for row in t.rows("excess_noise") if row["groups"] >= FEWEST_GROUPS]
    if not (most := max(shown, key=lambda row: row["groups"], default=None)):
        return None
    names = {row["evidence"]: EVIDENCE.get(row["evidence"], label(row["evidence"])) for row in shown}
    facets = {row["evidence"]: f"{names[row['evidence']]} ({count(row['groups'])})" for row in shown}
    data = t.frame("aa_p_values")
    return (
        chart(
            data.assign(evidence=data["evidence"].map(facets)).dropna(),
            p9.aes("p_from + 0.05", "share"),
            title=f"{names[most['evidence']]} differ significantly {share(most['rejected_share'])} of the time; "
            f"by chance, {share(t.settings['alpha'])} would"
            if most["is_excess"]
            else f"{names[most['evidence']]} show no clear noise beyond sampling",
            subtitle="P-values of results that should be alike. With sampling noise alone, the bars follow the line",
            x="p-value",
            y="Share of groups",
            height=3.8,
        )
        + p9.geom_col(fill=REAL, width=0.09)
        + p9.geom_hline(yintercept=0.1, color=INK, linetype="dashed")
        + p9.facet_wrap("evidence", nrow=1)
        + p9.scale_x_continuous(breaks=[0, 0.5, 1], labels=["0", "0.5", "1"])
        + p9.scale_y_continuous(labels=percents)
    )


@figure("curse_with_noise")
def lift_with_excess_noise(t: Tables) -> p9.ggplot | None:
    rows = [row for row in t.rows("curse_with_noise") if row["held_out_lift"] is not None]
    if len(rows) < 2:
        return None
    names = EVIDENCE | {"none": "Sampling noise alone"}
    noises = [
        f"{names.get(row['evidence'], label(row['evidence']))}\n(variance x{number(row['dispersion'])})" for row in rows
    ]
    plain, noisiest = rows[0], rows[-1]
    return (
        chart(
            pd.DataFrame(rows).assign(noise=in_order(noises, reverse=True)),
            p9.aes("noise", "held_out_lift"),
            title=f"Excess noise could take the held-out lift from {lift(plain['held_out_lift'])} "
            f"to {lift(noisiest['held_out_lift'])}",
            subtitle=f"Median held-out lift of the winners of {plural(plain['experiments'], 'trusted experiment')}, "
            "by the noise allowed for, with 95% intervals",
            height=1.9 + 0.55 * len(rows),
        )
        + p9.geom_col(fill=REAL, width=0.6)
        + intervals("held_out_lift", color=INK)
        + reference(0)
        + p9.scale_y_continuous(labels=percents)
        + p9.coord_flip()
        + p9.theme(panel_grid_major_y=p9.element_blank())
    )
