"""A local file that stands in for a warehouse's table, so that a query can be printed with no connection."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import duckdb
from sqlglot import exp

from overlift.aggregation.engine import Rows, Step, first_line, one_query, table_or_query, translate
from overlift.errors import Refusal
from overlift.inputs.files import find_files


class Sample:
    dialect = "duckdb"

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def open(self, source: str) -> exp.Query:
        files = find_files(source, {})
        file, paths = files[0], [glob.escape(str(each.path)) for each in files if each.format == files[0].format]
        if file.format == "parquet":
            rows = self._connection.read_parquet(paths, union_by_name=True)
        elif file.format == "text":
            rows = self._connection.read_csv(paths, header=True, union_by_name=True)
        else:
            raise Refusal(f"{file} can't stand in for a table. Give some of its rows as Parquet or CSV.")
        rows.create_view("sampled")
        return table_or_query("sampled", self.dialect)

    def types(self, select: exp.Query) -> list[tuple[str, str]]:
        rows = self._connection.sql(translate(select, self.dialect))
        return list(zip(rows.columns, map(str, rows.types), strict=True))

    def fetch(self, steps: Sequence[Step], select: exp.Query) -> Rows:
        rows = self._connection.sql(one_query(steps, select, self.dialect))
        return rows.columns, rows.fetchall()


@contextmanager
def connect() -> Iterator[Sample]:
    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
            yield Sample(connection)
    except duckdb.Error as error:
        raise Refusal(f"The sample can't be read: {first_line(error)}") from error
