"""Finds the figures, and draws one worker's share of them."""

import importlib
import pkgutil
import textwrap
import warnings
from pathlib import Path

import matplotlib
import plotnine as p9
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image, PngImagePlugin

from overlift.engine.results import MARK
from overlift.engine.tables import Tables, read_tables
from overlift.reporting import figures
from overlift.reporting.claims import is_lower_better
from overlift.reporting.figures import FIGURED_METRICS, Drawn
from overlift.reporting.figures._style import FIGURES, RED
from overlift.text.wording import shorten


def draw_share(folder: Path, worker: int, workers: int) -> tuple[list[Drawn], list[str]]:
    matplotlib.use("agg")
    drawn, faults = [], []
    with read_tables(folder) as tables:
        for name, shown in _wanted(tables)[worker::workers]:
            try:
                if (plot := FIGURES[name][0](shown)) is not None:
                    drawn.append(_save(_signed(plot, shown), name, shown, folder))
            except Exception as error:  # One figure is not worth the whole report.
                faults.append(f"The figure {name} could not be drawn: {error!r}")
    return drawn, faults


def _wanted(tables: Tables) -> list[tuple[str, Tables]]:
    for module in pkgutil.iter_modules(figures.__path__):
        importlib.import_module(f"{figures.__name__}.{module.name}")
    by_metric = [tables.of_metric(metric) for metric in tables.metrics[:FIGURED_METRICS]]
    return [
        (name, shown)
        for name, (_, table, per_metric) in sorted(FIGURES.items())
        for shown in (by_metric if per_metric and tables.is_by_metric(table) else [tables])
        if shown.rows(table)
    ]


def _signed(plot: p9.ggplot, tables: Tables) -> p9.ggplot:
    """A figure travels without its page, so it names its data."""
    run = tables.run
    metric = f"Metric: {shorten(tables.metric, 30)}. " if tables.metric and len(tables.metrics) > 1 else ""
    if is_lower_better(tables):
        metric += "Lower is better, so a positive lift is a fall. "
    if run["is_simulated"]:
        warning = p9.theme(plot_caption=p9.element_text(size=10, color=RED, weight="bold"))
        return plot + p9.labs(caption=f"SIMULATED DATA. {metric}") + warning
    caption = f"{metric}Data: {run['attribution'] or shorten(run['source'])}"
    return plot + p9.labs(caption=textwrap.fill(caption, 100, max_lines=3))


def _save(plot: p9.ggplot, name: str, tables: Tables, folder: Path) -> Drawn:
    # Dollar signs in users' text are not mathematics. The warnings are of NULLs and missing glyphs.
    with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings(action="ignore"):
        canvas = FigureCanvasAgg(plot.draw())
        canvas.draw()
    image = Image.frombytes("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba())).convert("RGB")
    title = ". ".join(" ".join(part.split()) for part in (plot.labels.title, plot.labels.subtitle) if part)
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Software", MARK)
    notes.add_text("Title", title)
    # A metric's name is users' text, so its position names the file.
    position = tables.metrics.index(tables.metric) + 1 if tables.metric else 1
    path = f"figures/{name}.png" if position == 1 else f"figures/{name}.metric{position}.png"
    image.quantize(64, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(folder / path, pnginfo=notes)
    return Drawn(name, tables.metric, path, title, *image.size)
