"""From a finished results.duckdb to what people read: findings.json, the figures, the page and the terminal."""

import logging
import textwrap
from pathlib import Path

import msgspec

from overlift.figures import draw_figures
from overlift.page import outline_page, render_page
from overlift.page.outline import Outline
from overlift.tables import MARK, Row, read_tables
from overlift.wording import shorten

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
        "verdicts": outline.verdicts,
        "findings": {
            model["name"]: tables.rows(model["name"]) for model in models if model["kind"] == "finding"
        },
        "skipped": {model["name"]: model["skipped_reason"] for model in models if model["skipped_reason"]},
        "figures": outline.figures,
        "faults": outline.faults,
    }


def headline(folder: Path) -> str:
    """The first screen's verdicts on the lead metric, for the terminal."""
    findings = msgspec.json.decode((folder / "findings.json").read_bytes())
    lines = []
    for verdict in findings["verdicts"]:
        if verdict["metric"] in (None, findings["metrics"][0]):
            lines.append(f"{verdict['label']}: {verdict['value']}")
            lines += textwrap.wrap(verdict["text"], 100, initial_indent="  ", subsequent_indent="  ")
    return "\n".join(shorten(line, 200) for line in lines)
