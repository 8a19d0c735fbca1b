"""What looking early costs, on A/A deals and on real pairs of arms."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.claims import RULES, TOLD_LOOKS, in_rule_order, nulls
from overlift.reporting.figures._layers import by_measure, intervals, reference
from overlift.reporting.figures._style import BLUE, GREEN, INK, PURPLE, RED, chart, figure, in_order, percents
from overlift.text.wording import label, share

COLOURS = dict(zip(map(label, RULES), (INK, RED, BLUE, GREEN, PURPLE), strict=True))
MEASURES = {"declares": "Declares", "direction_holds": "Direction holds", "share_lost": "Gap lost"}


@figure("peeking_null")
def peeking_null(t: Tables) -> p9.ggplot:
    data = pd.DataFrame(in_rule_order(t.rows("peeking_null")))
    told = t.rows("peeking_null", rule="peek_every_look", looks=TOLD_LOOKS)[0]
    dodge = p9.position_dodge(0.3)
    return (
        chart(
            data.assign(rule=in_order(data["rule"]), looks=pd.Categorical(data["looks"])),
            p9.aes("looks", "false_positive_rate", color="rule", shape="rule", group="rule"),
            title=f"Peeking {told['looks']} times finds a difference in "
            f"{share(told['false_positive_rate'])} of tests that have none",
            subtitle=f"{nulls(t)}, with 95% intervals. Dashed: the nominal level.",
            x="Looks at the data",
            y="False positives",
            height=4.7,
        )
        + reference(t.settings["alpha"])
        + p9.geom_line(size=0.9, position=dodge)
        + intervals("false_positive_rate", position=dodge, show_legend=False)
        + p9.geom_point(size=2.4, position=dodge)
        + p9.scale_color_manual(COLOURS)
        + p9.scale_x_discrete(expand=(0, 0.2))
        + p9.scale_y_continuous(labels=percents)
        + p9.guides(color=p9.guide_legend(nrow=2), shape=p9.guide_legend(nrow=2))
    )


@figure("peeking_pairs")
def peeking_pairs(t: Tables) -> p9.ggplot | None:
    peek, wait = (t.row("peeking_pairs", rule=rule) for rule in ("peek_every_look", "fixed_horizon"))
    if not peek or not wait or None in (peek["direction_holds"], wait["direction_holds"]):
        return None
    data = by_measure(in_rule_order(t.rows("peeking_pairs")), MEASURES).dropna(subset="value")
    return (
        chart(
            data.assign(rule=in_order(data["rule"], reverse=True), label=data["value"].map(share)),
            p9.aes("rule", "value", color="rule"),
            title=f"A peeker's calls hold up {share(peek['direction_holds'])} of the time; "
            f"after waiting, {share(wait['direction_holds'])} do",
            subtitle="Real pairs of arms at ten looks, checked on held-out traffic; 95% intervals",
            height=3.9,
        )
        + intervals("value", size=0.9)
        + p9.geom_point(size=2.6)
        + p9.geom_text(p9.aes(label="label"), nudge_x=0.36, size=10, color=INK)
        + p9.facet_wrap("measure")
        + p9.expand_limits(y=[0, 1])
        + p9.scale_color_manual(COLOURS, guide=None)
        + p9.scale_y_continuous(breaks=[0, 0.5, 1], labels=["0", "50%", "100%"], expand=(0.16, 0))
        + p9.coord_flip()
        + p9.theme(panel_spacing_x=0.03, axis_text_x=p9.element_text(size=9))
    )
