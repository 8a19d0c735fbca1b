"""One run of `overlift aggregate`, on whichever engine."""

import importlib
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import duckdb
import pyarrow as pa
import sqlglot

from overlift.aggregation import local, sample, target
from overlift.aggregation.engine import Engine, names_files, one_query, table_or_query
from overlift.aggregation.warehouse import read_warehouse
from overlift.errors import Refusal
from overlift.inputs import source_name
from overlift.inputs.files import File
from overlift.runs.run import open_run
from overlift.settings import Settings
from overlift.text.output import printable

MOST_FETCHED = 1_000_000


def aggregate(
    inputs: Sequence[str], engine: str, address: str | None, out: Path, settings: Settings, gigabytes: float
) -> list[str]:
    """Writes the aggregate to `out`, and returns a line for each thing that was left out or assumed."""
    with target.drafting(out) as draft:
        with open_run(settings, draft.parent) as run:
            if engine == "duckdb":
                rows = local.aggregate_files(run, inputs, gigabytes)
            else:
                rows = _aggregate_remotely(run.database.connection, _only(inputs), engine, address, settings)
            if not rows.limit(1).fetchall():
                raise Refusal(f"{inputs[0]} has no rows of data.")
            target.write(rows, draft)
        return _read_back(draft, settings)


def print_query(
    inputs: Sequence[str], engine: str, address: str | None, dialect: str | None, table: str | None, settings: Settings
) -> str:
    """The whole aggregation as one query. With no address, the source is a sample of `table`."""
    source, dialect = _only(inputs), dialect or engine
    if dialect not in {each.value for each in sqlglot.Dialects}:
        raise Refusal(f"sqlglot has no dialect {dialect!r}. Those tested are duckdb, postgres and spark.")
    is_sample = address is None and (engine == "duckdb" or names_files(source))
    name = name_of(table or source)
    with sample.connect() if is_sample else _connect(engine, address) as opened:
        select = opened.open(source)
        warehouse = read_warehouse(opened, select, name, settings)
    if table or (names_files(source) and File(Path(source)).format != "query"):
        select = table_or_query(table or sqlglot.exp.to_identifier(name).sql(dialect), dialect)
    return one_query(*warehouse.plan(dialect, select), dialect, pretty=True)


def name_of(source: str) -> str:
    """A file's name without its suffix, or a table's without its schema."""
    return source_name([source]) if names_files(source) else source.rpartition(".")[2].strip('"`')


def _aggregate_remotely(
    connection: duckdb.DuckDBPyConnection, source: str, engine: str, address: str | None, settings: Settings
) -> duckdb.DuckDBPyRelation:
    with _connect(engine, address) as opened:
        warehouse = read_warehouse(opened, opened.open(source), name_of(source), settings)
        names, rows = opened.fetch(*warehouse.plan(opened.dialect, most_rows=MOST_FETCHED + 1))
    if len(rows) > MOST_FETCHED:
        raise Refusal(
            f"The aggregate of {source} has over {MOST_FETCHED:,} rows. "
            "Check the columns that give the arm and the segment, or aggregate fewer experiments at a time."
        )
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    if bad_value := columns.pop("bad_value")[0]:
        raise Refusal(f"{source}, {bad_value}.")
    found = pa.table({name: list(values) for name, values in columns.items()})
    return connection.from_arrow(found).filter("experiment is not null")


def _connect(engine: str, address: str | None) -> AbstractContextManager[Engine]:
    try:
        module = importlib.import_module(f"overlift.aggregation.{engine}")
    except ImportError as error:
        raise Refusal(
            f'--engine {engine} needs its extra: in overlift\'s folder, pip install ".[{engine}]".'
        ) from error
    return module.connect(address)


def _only(inputs: Sequence[str]) -> str:
    if inputs[1:]:
        raise Refusal("Name one table, folder or file. A .sql file can join several.")
    return inputs[0]


def _read_back(draft: Path, settings: Settings) -> list[str]:
    """Stages the file as a report would, so that one that a report would refuse is never left behind."""
    with open_run(settings, draft.parent) as run:
        run.read([draft])
        run.build("arm_labels")
        notes = run.table("exclusions").select("experiment", "reason", "row_count", "detail").fetchall()
    return [
        printable(f"{experiment}: {reason}{f' ({rows:,} rows)' if rows else ''}. {detail or ''}".strip())
        for experiment, reason, rows, detail in notes
    ]
