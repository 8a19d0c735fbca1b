import itertools
from pathlib import Path

import pyarrow as pa
import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

import overlift
from overlift import udfs
from overlift.engine.macros import read_macros
from overlift.engine.results import open_history
from overlift.engine.templates import SQL
from overlift.runs.run import open_run
from overlift.settings import read_settings

settings.register_profile(
    "seeded", derandomize=True, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

NEEDS = [file.stem for file in SQL.rglob("*.sql") if "-- @kind need" in file.read_text("utf-8")]


@pytest.fixture(scope="session")
def sql():
    """A connection with every macro and UDF, and no tables."""
    with open_run(read_settings()) as run:
        udfs.register(run.database.connection)
        run.database.make_macros_for(" ".join(f"{name}()" for name in read_macros()))
        yield run.database.connection


@pytest.fixture
def run_model(tmp_path):
    """run_model(name, table=rows, ...) builds a model on fixtures, and returns its rows as dicts.

    A fixture is a list of dicts or a select, with only the columns that matter. Models between the
    fixtures and the one named are built too. Needs are taken as met.
    """

    def build(name, settings=None, **fixtures):
        with open_run(read_settings(**settings or {}), folder=tmp_path) as run:
            connection = run.database.connection
            for table, rows in (dict.fromkeys(NEEDS, "select 1") | fixtures).items():
                is_query = isinstance(rows, str)
                run.supply(
                    table, connection.sql(rows) if is_query else connection.from_arrow(pa.Table.from_pylist(rows))
                )
            return run.rows(name)

    return build


@pytest.fixture
def built(tmp_path):
    """built(source, select=..., **settings) runs a build, and returns a connection to its results."""
    numbers = itertools.count()
    return lambda source, **options: open_history(
        overlift.build(source, tmp_path / f"built-{next(numbers)}", **options)
    )


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared")
    return folder


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """built_once(name, source, make=overlift.build) gives a folder that all test processes share."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if root.name.startswith("popen-") else root

    def once(name, source, make=overlift.build, **options):
        with FileLock(root / f"{name}.lock"):
            if not (root / name / "results.duckdb").exists():
                make(source, root / name, **options)
        return root / name

    return once


@pytest.fixture(scope="session")
def upworthy(built_once, shared):
    return open_history(built_once("upworthy", shared / "data" / "upworthy"))


@pytest.fixture(scope="session")
def asos(built_once, shared):
    return open_history(built_once("asos", shared / "data" / "asos"))


@pytest.fixture(scope="session")
def demo(built_once):
    return open_history(built_once("demo", "demo"))
