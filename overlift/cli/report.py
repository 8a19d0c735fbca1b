from typing import Any

import click

import overlift
from overlift.cli._options import build_options


@click.command("report")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@build_options
def command(sources: tuple[str, ...], **options: Any) -> None:
    """Audit a history, and write the report.

    SOURCE is demo (the default), upworthy, or the path of an export. Writes report.html,
    results.duckdb, findings.json and figures/.
    """
    from overlift.reporting.present import headline

    folder = overlift.report(sources or "demo", **options).parent
    for name in ("report.html", "results.duckdb", "findings.json", "figures"):
        click.echo(f"Wrote {folder / name}")
    click.echo(f"\n{headline(folder)}")
