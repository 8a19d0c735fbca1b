"""What a figure module needs: the decorator that registers it, the theme, the palette and axis labels."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd
import plotnine as p9

from overlift.engine.tables import Tables
from overlift.text.wording import label

# Okabe and Ito's palette, which colour-blind readers can tell apart.
ORANGE, BLUE, GREEN, PURPLE, SKY, RED = "#E08E00", "#0072B2", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"
INK, GREY, GRID = "#1c2128", "#6b7480", "#e6e8eb"
PALETTE = [BLUE, ORANGE, GREEN, PURPLE, SKY, RED, GREY]
CLAIMED, REAL = ORANGE, BLUE
"""Throughout the report, orange is what was claimed and blue is what held up."""

# Narrow, with large type, so that the same image reads on a phone.
WIDTH, DPI = 6.4, 200

Draw = Callable[[Tables], p9.ggplot | None]
FIGURES: dict[str, tuple[Draw, str, bool]] = {}


def figure(table: str, *, per_metric: bool = True) -> Callable[[Draw], Draw]:
    """Registers a figure under its function's name. It is drawn for each metric that has rows in `table`.

    The function may return None where there is nothing to show.
    """

    def register(draw: Draw) -> Draw:
        FIGURES[draw.__name__] = (draw, table, per_metric)
        return draw

    return register


def _balanced(text: str, width: int) -> str:
    """Wrapped into lines of like length, so that no word is left alone on the last."""
    wraps = [textwrap.wrap(text, each, break_on_hyphens=False) for each in range(width // 2, width + 1)]
    return "\n".join(next(lines for lines in wraps if len(lines) == len(wraps[-1])))


def chart(
    data: pd.DataFrame,
    mapping: p9.aes,
    *,
    title: str,
    subtitle: str = "",
    x: str = "",
    y: str = "",
    height: float = 4.2,
) -> p9.ggplot:
    """A themed plot to add layers to. The title states the finding; the subtitle says what is drawn."""
    blank = p9.element_blank()
    return (
        p9.ggplot(data, mapping)
        + p9.labs(title=_balanced(title, 58), subtitle=_balanced(subtitle, 80) or None, x=x, y=y)
        + p9.theme_minimal(base_size=11, base_family="DejaVu Sans")
        + p9.theme(
            figure_size=(WIDTH, height),
            dpi=DPI,
            text=p9.element_text(color=INK),
            plot_background=p9.element_rect(fill="white", color="white"),
            plot_margin=0.022,
            plot_title=p9.element_text(size=12.5, weight="bold", ha="left", ma="left", linespacing=1.25),
            plot_subtitle=p9.element_text(
                size=10, color=GREY, ha="left", ma="left", linespacing=1.25, margin={"b": 10}
            ),
            plot_caption=p9.element_text(size=8, color=GREY, ha="left", ma="left", margin={"t": 10}),
            plot_title_position="plot",
            plot_caption_position="plot",
            axis_text=p9.element_text(size=10.5, color=INK),
            axis_title=p9.element_text(size=10.5, color=GREY),
            axis_ticks=blank,
            panel_grid_major=p9.element_line(color=GRID, size=0.7),
            panel_grid_minor=blank,
            strip_text=p9.element_text(size=10.5, weight="bold"),
            legend_position="top",
            legend_direction="horizontal",
            legend_title=blank,
            legend_text=p9.element_text(size=10.5),
            legend_key_size=12,
            legend_key_spacing_x=12,
            legend_box_spacing=0.01,
        )
    )


def percents(breaks: Sequence[Any]) -> list[str]:
    """Axis labels for fractions: `scale_y_continuous(labels=percents)`."""
    return [f"{round(100 * value, 6):z,g}%".replace("-", "\N{MINUS SIGN}") for value in breaks]


def in_order(names: Iterable[str], *, reverse: bool = False) -> "pd.Categorical[str]":
    """Overlift's own names as labels, kept in the table's order. Reverse them to read down a y axis."""
    labels = [label(name) for name in names]
    return pd.Categorical(labels, categories=list(dict.fromkeys(labels))[:: -1 if reverse else 1])
