"""From a finished results.duckdb to findings.json, the figures, the page and the terminal's summary."""

import logging
import textwrap
from pathlib import Path

import msgspec

from overlift.engine.results import MARK
from overlift.engine.tables import Row, read_tables
from overlift.reporting.figures import draw_figures
from overlift.reporting.page import outline_page, render_page
from overlift.reporting.page.outline import Outline
from overlift.text.output import printable

FORMAT_VERSION = 1


def write_report(folder: Path) -> None:
    """Writes findings.json, figures/*.png and report.html beside folder/results.duckdb."""
    figures, faults = draw_figures(folder)
    with read_tables(folder) as tables:
        outline = outline_page(tables, folder, figures)
        outline.faults += faults
        (folder / "findings.json").write_bytes(msgspec.json.format(msgspec.json.encode(_findings(outline))))
        (folder / "report.html").write_text(render_page(outline), "utf-8")
    for fault in dict.fromkeys(outline.faults):
        logging.getLogger(__name__).warning(fault)


def _findings(outline: Outline) -> Row:
    tables = outline.tables
    models = tables.rows("models")
    return {
        "about": MARK,
        "format_version": FORMAT_VERSION,
        "run": tables.run,
        "metrics": tables.metrics,
        "openings": outline.openings,
        "verdicts": outline.verdicts,
        "findings": {model["name"]: tables.rows(model["name"]) for model in models if model["kind"] == "finding"},
        "skipped": {model["name"]: model["skipped_reason"] for model in models if model["skipped_reason"]},
        "figures": outline.figures,
        "faults": outline.faults,
    }


def headline(folder: Path) -> str:
    """The page's first screen, on the lead metric, for the terminal."""
    findings = msgspec.json.decode((folder / "findings.json").read_bytes())
    run, metrics = findings["run"], findings["metrics"]
    openings, verdicts = (
        [each for each in findings[name] if each["metric"] in (None, *metrics[:1])] for name in ("openings", "verdicts")
    )
    about = run["source"] + (
        f", metric {metrics[0]} (the page has {len(metrics) - 1} more)" if len(metrics) > 1 else ""
    )
    blocks = [_wrap(f"SIMULATED DATA: {about}" if run["is_simulated"] else about)]
    if run["reading"]:
        blocks[0] += "\n" + _wrap(f"{run['reading']} To change that, use --column or --metric.")
    blocks += [f"{_wrap(opening['title'])}\n{_wrap(opening['text'])}" for opening in openings]
    blocks += [
        _wrap(f"{verdict['label']}: {verdict['value']}") + "\n" + _wrap(verdict["text"], "  ")
        for verdict in sorted(verdicts, key=lambda verdict: not verdict["is_lead"])
    ]
    if run["is_simulated"]:
        blocks.append("These numbers are simulated. For the real archive: `make all`, or `overlift report upworthy`.")
    return "\n\n".join(blocks)


def _wrap(text: str, indent: str = "") -> str:
    return textwrap.fill(printable(text), 100, initial_indent=indent, subsequent_indent=indent)
