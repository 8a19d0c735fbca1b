"""The same data gives the same tables, to the last bit, however DuckDB runs the models."""

import os

import duckdb
import pytest

from overlift.engine import execute
from overlift.engine.execute import Execution


def contents(results):
    tables = results.sql("select table_name from duckdb_tables() where database_name = 'results'").fetchall()
    return {name: results.table(name).fetchall() for (name,) in tables if name != "models"}


@pytest.fixture(params=["demo", "upworthy"])
def history(request):
    """A source, and its tables as they are usually built."""
    source = "demo" if request.param == "demo" else request.getfixturevalue("shared") / "data" / request.param
    return source, contents(request.getfixturevalue(request.param))


def watch(monkeypatch, query, before="select 1"):
    """Runs `before` ahead of each model, and gathers what `query` gives after each."""
    seen, run = set(), Execution.run

    def watched(self, name, cursor):
        cursor.execute(before)
        run(self, name, cursor)
        if not self.graph[name].is_staging:
            seen.add(cursor.execute(query).fetchone()[0])

    monkeypatch.setattr(Execution, "run", watched)
    return seen


def test_four_threads_change_nothing(history, built, monkeypatch):
    source, usual = history
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    monkeypatch.setattr(execute, "MOST_WORKERS", 1)
    threads = watch(monkeypatch, "select current_setting('threads')")
    found = contents(built(source))
    assert threads == {4}
    assert [name for name in usual if found[name] != usual[name]] == []


def test_spilling_changes_nothing(history, built, monkeypatch):
    source, usual = history
    connect = duckdb.connect
    monkeypatch.setattr(
        duckdb,
        "connect",
        lambda config: connect(config=config | {"memory_limit": "150MB" if source != "demo" else "100MB"}),
    )
    monkeypatch.setattr(execute, "MOST_WORKERS", 1)
    spilled = watch(monkeypatch, "select count(*) from duckdb_temporary_files()", "set debug_force_external = true")
    found = contents(built(source))
    assert max(spilled) > 0
    assert [name for name in usual if found[name] != usual[name]] == []
