"""What each decision rule gains on held-out traffic."""

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.figures._layers import dots
from overlift.reporting.figures._style import CLAIMED, GREY, REAL, chart, figure
from overlift.text.wording import lift


@figure("recommended_rule")
def decision_rules(t: Tables) -> p9.ggplot:
    advice, rules = t.rows("recommended_rule")[0], t.frame("decision_rules").dropna(subset="advantage")
    usual = advice["usual_rule"]
    rules["name"] = pd.Categorical(rules.rule, categories=rules.rule[::-1])
    colors = dict.fromkeys(rules.rule, GREY) | {usual: CLAIMED, advice["rule"]: REAL}
    return (
        chart(
            rules,
            p9.aes("name", "advantage", color="rule"),
            title=f"\u201c{advice['rule']}\u201d gains {lift(advice['advantage'])} an experiment over {usual}"
            if advice["is_clear"]
            else f"This history can't show that another rule beats {usual}",
            subtitle="Each rule decides on all the traffic, and the history's prior scores it; 95% intervals",
            y=f"Real lift per experiment, over {usual}",
            height=4.8,
        )
        + dots("advantage")
        + p9.scale_color_manual(colors, guide=None)
    )
