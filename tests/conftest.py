import itertools
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

import overlift
from overlift.history import open_history
from overlift.runner import database
from overlift.runner.execute import Execution
from overlift.runner.graph import Graph
from overlift.settings import read_settings

settings.register_profile(
    "seeded", derandomize=True, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def connect(workspace):
    connection = database.connect(workspace)
    database.create_macros(connection)
    return connection


@pytest.fixture(scope="session")
def sql(tmp_path_factory):
    """A connection with every macro and UDF, and no tables."""
    return connect(tmp_path_factory.mktemp("sql"))


@pytest.fixture
def run_model(tmp_path):
    """run_model(name, table=rows, ...) builds a model on fixtures, and returns its rows as dicts.

    A fixture is a list of dicts or a select, with only the columns that matter. Models between the
    fixtures and the one named are built too. Needs are taken as met.
    """

    def run(name, settings=None, **fixtures):
        chosen = read_settings(**settings or {})
        graph = Graph(settings=chosen, source=SimpleNamespace(settings=chosen), folder=tmp_path)
        with connect(tmp_path) as connection:
            execution = Execution(connection, graph)
            for table, rows in fixtures.items():
                is_query = isinstance(rows, str)
                execution.supply(
                    table, connection.sql(rows) if is_query else connection.from_arrow(pa.Table.from_pylist(rows))
                )
            execution.run_with_refs(name)
            return connection.table(name).to_arrow_table().to_pylist()

    return run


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
