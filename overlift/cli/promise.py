"""`overlift promise`: its options, and how a promise is shown."""

from pathlib import Path
from typing import Any

import click

from overlift.cli._options import format_option, input_options
from overlift.text import wording
from overlift.text.output import print_rows, printable


@click.command()
@click.argument("export", nargs=-1, required=True)
@click.option(
    "--history",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder of a report on your past experiments.  [default: none, so go by public experiments]",
)
@click.option("--history-metric", metavar="NAME", help="The history's metric, if its name differs.")
@input_options
@format_option
def command(
    export: tuple[str, ...], history: Path | None, history_metric: str | None, output_format: str, **settings: Any
) -> None:
    """Say what lift to promise for a new experiment.

    EXPORT is any file that `overlift report` reads.
    """
    from overlift.runs.promise import promise
    from overlift.settings import read_settings

    rows = promise(list(export), history, history_metric, read_settings(**settings))
    if output_format != "table":
        print_rows(rows, output_format)
        return
    names = [name for name in ("experiment", "metric") if len({row[name] for row in rows}) > 1]
    shown = [
        {name: row[name] for name in (*names, "arm")}
        | {
            "observed": wording.lift(row["observed_lift"]),
            "promise": wording.lift(row["promised_lift"]),
            "95% interval": wording.interval(row, "promised") or wording.MISSING,
            "chance better": wording.chance(row["prob_better"]),
        }
        for row in rows
    ]
    print_rows(shown, output_format)
    click.echo()
    for row in rows:
        if row["is_best"]:
            click.echo(printable("".join(f"{row[name]}: " for name in names) + row["sentence"]))
