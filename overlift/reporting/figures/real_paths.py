"""What each stopping rule would have declared on the experiments' real paths."""

import plotnine as p9

from overlift.engine.tables import Tables
from overlift.reporting.figures._style import CLAIMED, INK, REAL, chart, figure, in_order, percents
from overlift.text.wording import count


@figure("real_paths")
def real_paths(t: Tables) -> p9.ggplot | None:
    peeking, waiting = (t.rows("real_paths", rule=rule)[0] for rule in ("peek_every_look", "fixed_horizon"))
    if peeking["declares"] is None:
        return None
    rules = t.frame("real_paths")
    rules["rule"] = in_order(rules["rule"], reverse=True)
    colours = {"Significant at the end too": REAL, "Not so at the end": CLAIMED}
    held, faded = colours
    return (
        chart(
            rules,
            p9.aes("rule"),
            title=f"Peeking declares a difference in {count(peeking['declarations'])} of "
            f"{count(peeking['comparisons'])} comparisons; waiting, in {count(waiting['declarations'])}",
            subtitle="Each rule replayed at the recorded looks, with 95% intervals",
            y="Comparisons in which a difference is declared",
            height=3.8,
        )
        + p9.geom_col(p9.aes(y="declares", fill=[faded] * len(rules)), width=0.65)
        + p9.geom_col(p9.aes(y="declares_and_confirms", fill=[held] * len(rules)), width=0.65)
        + p9.geom_errorbar(p9.aes(ymin="declares_low", ymax="declares_high"), width=0.2, color=INK)
        + p9.scale_fill_manual(values=colours, limits=list(colours))
        + p9.scale_y_continuous(labels=percents)
        + p9.coord_flip()
    )
