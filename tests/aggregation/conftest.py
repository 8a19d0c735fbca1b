"""Each engine, behind one interface. `.ci/servers` starts the servers and says where they are."""

import itertools
import os

import duckdb
import pyarrow as pa
import pyarrow.parquet
import pytest
from click.testing import CliRunner

from overlift.cli import main

POSTGRES_TYPES = {
    "int64": "bigint",
    "double": "double precision",
    "bool": "boolean",
    "date32[day]": "date",
    "timestamp[us]": "timestamp",
    "timestamp[us, tz=UTC]": "timestamptz",
}


def server(variable):
    if variable not in os.environ:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the servers of .ci/servers")
    return os.environ[variable]


class Files:
    """`put` stores rows, and returns the SOURCE that names them. `paste` runs a printed query over the last ones."""

    name = "duckdb"
    address = None

    def __init__(self, folder):
        self.folder = folder
        self._numbers = itertools.count()

    def put(self, rows):
        self.last = self.folder / str(next(self._numbers)) / "events.parquet"
        self.last.parent.mkdir()
        pyarrow.parquet.write_table(pa.table(rows), self.last)
        return str(self.last)

    def paste(self, query):
        with duckdb.connect() as connection:
            connection.execute("set timezone = 'Asia/Kolkata'").read_parquet(str(self.last)).create_view("events")
            return connection.sql(query).to_arrow_table()

    def run(self, *arguments):
        where = ["--address", self.address] if self.address else []
        command = ["aggregate", "--engine", self.name, *where, *map(str, arguments)]
        return CliRunner().invoke(main, command, catch_exceptions=False)

    def aggregate(self, source, *arguments, suffix=".csv"):
        out = self.folder / f"{next(self._numbers)}{suffix}"
        result = self.run(source, "--out", out, *arguments)
        assert result.exit_code == 0, result.output
        return out

    def refusal(self, source, *arguments):
        out = self.folder / "refused.csv"
        result = self.run(source, "--out", out, *arguments)
        assert (result.exit_code, out.exists(), len(result.output.splitlines())) == (1, False, 1), result.output
        return result.output


class Postgres(Files):
    name = "postgres"

    def __init__(self, folder):
        super().__init__(folder)
        self.address = server("OVERLIFT_TEST_POSTGRES")

    def connect(self):
        import psycopg

        return psycopg.connect(self.address)

    def put(self, rows):
        table = pa.table(rows)
        columns = ", ".join(f'"{each.name}" {POSTGRES_TYPES.get(str(each.type), "text")}' for each in table.schema)
        with self.connect() as connection:
            connection.execute(f"drop table if exists events; create table events ({columns})")
            with connection.cursor().copy("copy events from stdin") as copy:
                for row in table.to_pylist():
                    copy.write_row(list(row.values()))
        return "public.events"

    def paste(self, query):
        with self.connect() as connection:
            cursor = connection.execute(query, binary=True)
            names = [column.name for column in cursor.description]
            return pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in cursor])


class Spark(Files):
    name = "spark"

    def __init__(self, folder):
        super().__init__(folder)
        self.address = server("OVERLIFT_TEST_SPARK_CONNECT")

    def paste(self, query):
        from pyspark.sql import SparkSession

        session = SparkSession.builder.remote(self.address).create()
        session.read.parquet(str(self.last)).createOrReplaceTempView("events")
        rows = session.sql(query).toArrow()
        session.stop()
        return rows


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture
def postgres(tmp_path):
    return Postgres(tmp_path)


@pytest.fixture
def spark(tmp_path):
    return Spark(tmp_path)


@pytest.fixture
def spark_master():
    return server("OVERLIFT_TEST_SPARK")


@pytest.fixture(
    params=[
        "files",
        pytest.param("postgres", marks=pytest.mark.postgres),
        pytest.param("spark", marks=pytest.mark.spark),
    ]
)
def engine(request):
    return request.getfixturevalue(request.param)
