"""`overlift aggregate`: its options, and what it says when done."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from overlift.cli._options import input_options
from overlift.errors import Refusal

SHOWN_NOTES = 10
ADDRESS_STARTS = ("postgres://", "postgresql://", "spark://", "sc://", "host=", "dbname=")


@click.command("aggregate")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--engine", type=click.Choice(["duckdb", "spark", "postgres"]), default="duckdb", show_default=True)
@click.option("--address", help="A Spark master or Spark Connect address, or a PostgreSQL connection string.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The .csv or .parquet file to write.  [default: <source name>-aggregate.csv]",
)
@input_options
@click.option(
    "--memory",
    type=click.FloatRange(min=0.5),
    default=2,
    show_default=True,
    metavar="GB",
    help="The memory that DuckDB aims to stay within.",
)
@click.option("--print-sql", is_flag=True, help="Print the query, and don't run it.")
@click.option("--dialect", metavar="NAME", help="With --print-sql, sqlglot's name for the SQL.  [default: the engine]")
@click.option("--table", metavar="NAME", help="With --print-sql, the table that SOURCE is a sample of.")
def command(
    sources: tuple[str, ...],
    engine: str,
    address: str | None,
    out: Path | None,
    memory: float,
    print_sql: bool,
    dialect: str | None,
    table: str | None,
    **overrides: Any,
) -> None:
    """Reduce unit or event rows to a small table, where they live.

    SOURCE is any file that `overlift report` reads. On Spark or PostgreSQL it is a table or a .sql
    file, and on Spark also a path. `overlift report` reads the result.
    """
    from overlift.aggregation import run
    from overlift.settings import read_settings

    if any(source.startswith(ADDRESS_STARTS) or "password=" in source for source in sources):
        raise Refusal("SOURCE names the rows, such as a table. Give the server with --engine and --address.")
    if address is not None and engine == "duckdb":
        raise Refusal("--address needs --engine spark or --engine postgres.")
    if engine != "duckdb" and click.get_current_context().get_parameter_source("memory") != ParameterSource.DEFAULT:
        raise Refusal("--memory is for --engine duckdb. A server has its own settings.")
    if missing := [source for source in sources if source.lower().endswith(".sql") and not Path(source).exists()]:
        raise Refusal(f"There is no file {missing[0]}.")
    if (dialect or table) and not print_sql:
        raise Refusal("--dialect and --table need --print-sql.")
    if out and print_sql:
        raise Refusal("--print-sql writes to standard output. Leave out --out.")
    settings = read_settings(**overrides)
    if print_sql:
        click.echo(run.print_query(sources, engine, address, dialect, table, settings))
        return
    out = out or Path(f"{run.name_of(sources[0])}-aggregate.csv")
    if any(Path(source).is_dir() and out.resolve().is_relative_to(Path(source).resolve()) for source in sources):
        raise Refusal(f"{out} would lie among the rows, and be read as more of them. Use another --out.")
    notes = run.aggregate(sources, engine, address, out, settings, memory)
    for note in notes[:SHOWN_NOTES]:
        click.echo(note, err=True)
    if notes[SHOWN_NOTES:]:
        click.echo(f"... and {len(notes) - SHOWN_NOTES:,} more, which a report lists as exclusions.", err=True)
    click.echo(out)
