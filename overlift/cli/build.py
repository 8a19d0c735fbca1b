from typing import Any

import click

import overlift
from overlift.cli._options import build_options
from overlift.text.output import printable


@click.command("build")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@build_options
@click.option("--select", multiple=True, metavar="TABLE", help="Build only this and what it needs. Repeatable.")
def command(sources: tuple[str, ...], **options: Any) -> None:
    """Build results.duckdb alone.

    SOURCE is demo (the default), upworthy, or the path of an export.
    """
    from overlift.engine.results import open_history
    from overlift.engine.tables import fetch
    from overlift.reporting import flags

    database = overlift.build(sources or "demo", **options)
    with open_history(database) as results:
        ((is_simulated, reading),) = results.table("run").select("is_simulated, reading").fetchall()
        if reading:
            click.echo(printable(reading), err=True)
        if is_simulated:
            click.echo("SIMULATED data: these results describe no real experiment.", err=True)
        stored = results.table("models").filter("kind = 'finding' and skipped_reason is not null")
        for reason, names in stored.aggregate("skipped_reason, list(name order by name)").order("1").fetchall():
            click.echo(f"Skipped {', '.join(names)}: {reason}", err=True)
        if results.table("models").filter("name = 'trust_checks'").fetchall():
            for line in flags.lines(fetch(results.table("trust_checks").filter("verdict in ('fail', 'warn')"))):
                click.echo(printable(line), err=True)
    if database.with_name("report.html").exists():
        click.echo("The page and figures beside it are from the last `overlift report`.", err=True)
    click.echo(database)
