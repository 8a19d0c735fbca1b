"""The runner: order, selection, an analyst's own models, comments and errors."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import duckdb
import pandas as pd
import pytest
from histories import conversions, means, row, rows

import overlift
from overlift.engine.graph import Graph
from overlift.engine.results import open_history
from overlift.errors import Refusal
from overlift.runs.run import open_run
from overlift.settings import read_settings

HISTORY = conversions([0.05, 0.06], experiments=3, control=True)


@pytest.fixture
def models(tmp_path):
    def write(**files):
        (tmp_path / "mine").mkdir(exist_ok=True)
        for name, text in files.items():
            (tmp_path / "mine" / f"{name}.sql").write_text(text)
        return tmp_path / "mine"

    return write


def tables(results):
    return {name for (name,) in results.sql("select table_name from duckdb_tables()").fetchall()}


def test_select_builds_a_table_and_only_what_it_needs(built):
    names = tables(built(HISTORY, select="arms"))
    assert {"arms", "observations", "run", "models"} <= names
    assert not {"comparisons", "curse"} & names


def test_an_analysts_models_are_ordered_by_their_refs_and_commented(built, models):
    folder = models(
        a_last="-- Twice the units.\n--\n-- twice: it's doubled,\n--   on two lines\n"
        "select experiment, 2 * units as twice from {{ ref('z_first') }}; ",
        z_first="select experiment, sum(units) as units from {{ ref('arms') }} group by all -- the end",
    )
    results = built(HISTORY, models=folder, select="a_last")
    assert [each["twice"] for each in rows(results, "from a_last")] == [16_000] * 3
    assert row(results, "from duckdb_tables() where table_name = 'a_last'")["comment"] == "Twice the units."
    notes = [each["comment"] for each in rows(results, "from duckdb_columns() where table_name = 'a_last'")]
    assert notes[0]
    assert notes[1] == "it's doubled, on two lines"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"mine": "select no_such from {{ ref('arms') }}"},
            r"(?s)models/mine.sql.*no_such.*select no_such from",
        ),
        ({"mine": "from {{ ref('armz') }}"}, "models/mine.sql.*armz.*Did you mean arms"),
        ({"mine": "select {{ nothing }}"}, "models/mine.sql.*nothing"),
        ({"mine": "select {{ 1 // 0 }}"}, "models/mine.sql.*zero"),
        ({"mine": "from {{ ref('other') }}", "other": "from {{ ref('mine') }}"}, "circle.*other.sql"),
        ({"mine": "select 1", "Arms": "select 1"}, "Arms.sql.*already makes a table"),
        ({"mine": "-- @kind tabel\nselect 1"}, "models/mine.sql.*tabel"),
        (
            {
                "mine": "-- @audit odd\nselect 1 n",
                "odd": "-- @kind audit\nselect 'odd ' || n message from {{ ref('mine') }}",
            },
            "odd 1",
        ),
        ({"other": "select 1"}, "No model is named 'mine'"),
    ],
)
def test_a_faulty_model_is_refused_by_name(built, models, files, message):
    with pytest.raises(overlift.Refusal, match=message):
        built(HISTORY, models=models(**files), select="mine")


def test_every_table_column_and_macro_has_a_comment(demo):
    bare = demo.sql(
        """select table_name from duckdb_tables() where database_name = 'results' and coalesce(comment, '') = ''
        union all select table_name || '.' || column_name from duckdb_columns()
            where database_name = 'results' and coalesce(comment, '') = ''
        union all select function_name from duckdb_functions()
            where database_name = 'results' and coalesce(comment, '') = ''"""
    )
    assert bare.fetchall() == []


@pytest.mark.parametrize("name", ["demo", "upworthy", "asos"])
def test_no_table_holds_nan_or_infinity(request, name):
    results = request.getfixturevalue(name)
    columns = results.sql(
        "select table_name, column_name from duckdb_columns() where data_type = 'DOUBLE' and not internal"
    )
    faulty = [
        (table, column)
        for table, column in columns.fetchall()
        if results.sql(f'from {table} where not isfinite("{column}") limit 1').fetchall()
    ]
    assert faulty == []


UNIT_ROWS = pd.DataFrame(
    {"arm": ["control", "B"] * 4, "unit": [1, 2, 3, 4] * 2, "date": pd.Timestamp("2024-01-01"), "spend": range(8)}
)


@pytest.mark.parametrize("rows", [HISTORY, UNIT_ROWS], ids=["arms", "events"])
def test_every_model_runs_on_empty_input(tmp_path, rows):
    with open_run(read_settings(), folder=tmp_path) as run:
        run.read([rows])
        plan = run.graph.plan(
            name for name in run.graph.names if name not in ("run", "models") and run.graph[name].is_stored
        )
        for model in map(run.graph.__getitem__, plan):
            if model.is_staging or model.kind == "audit":
                model.sql = f"from ({model.sql}\n) limit 0"
            model.needs = []
        run.build(*plan)
    filled = [name for name, outcome in run.execution.outcomes.items() if outcome.row_count]
    assert not {
        "arms",
        "comparisons",
        "curse",
        "estimators",
        "peeking_null",
        "identical_arms",
        "power",
    } & set(filled)


def contents(results):
    return {name: results.table(name).fetchall() for name in tables(results) - {"run", "models"}}


def test_row_order_cores_and_select_change_nothing(built, monkeypatch):
    counted = conversions([0.04, 0.05, 0.045], experiments=40, control=True).assign(metric="bought")
    counted = counted.assign(mean=counted.conversions / counted.units).drop(columns="conversions")
    counted["variance"] = counted["mean"] * (1 - counted["mean"])
    history = pd.concat([counted, means([5, 5.1, 5.2], experiments=40, control=True).assign(metric="spend")])
    whole = contents(built(history))
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    shuffled = contents(built(history.sample(frac=1, random_state=1)))
    assert [name for name in whole if whole[name] != shuffled[name]] == []
    assert contents(built(history, select="peeking_pairs"))["peeking_pairs"] == whole["peeking_pairs"]
    assert contents(built(history, select="curse", seed=1))["curse"] != whole["curse"]


def test_a_partial_build_keeps_other_tables_only_while_they_are_true(tmp_path):
    overlift.build(HISTORY, tmp_path, select="power")
    with open_history(overlift.build(HISTORY, tmp_path, select="comparisons")) as results:
        assert {"power", "comparisons"} <= tables(results)
    with open_history(overlift.build(HISTORY.assign(units=5000), tmp_path, select="comparisons")) as results:
        assert "power" not in tables(results)


PLAIN_CLIENT = r"""
import json, re, sys, duckdb
results = duckdb.connect(sys.argv[1], read_only=True)
known = {name for name, in results.sql("select function_name from duckdb_functions()").fetchall()}
bodies = results.sql("select macro_definition from duckdb_functions() where database_name = 'results'").fetchall()
called = {name for body, in bodies for name in re.findall(r'(\w+)"?\(', re.sub("'[^']*'", "", body))}
for name, in results.sql("show tables").fetchall():
    results.table(name).fetchall()
print(json.dumps({
    "version": duckdb.__version__,
    "unknown": sorted(name for name in called - known if name.islower() and name != "row_number"),
    "values": [results.sql(query).fetchall()[0][0] for query in sys.argv[2:]],
}))
"""


def test_the_file_and_its_macros_work_in_a_plain_duckdb(built_once, demo):
    """With OLD_DUCKDB naming a folder that holds an older duckdb package, that is the one tried."""
    queries = [
        "select normal_cdf(1)",
        "select detectable_lift(0.05, null, 122124, 122124, 1.959964, 0.8, 1)",
        "select promised_lift from promise([9000, 9000, 9000], [450, 470, 520], for_metric := 'conversion')",
    ]
    old = os.environ.get("OLD_DUCKDB", "")
    run = subprocess.run(
        [sys.executable, "-c", PLAIN_CLIENT, built_once("demo", "demo") / "results.duckdb", *queries],
        env=os.environ | {"PYTHONPATH": old},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout)
    assert found["version"].startswith("1.4" if old else duckdb.__version__)
    assert found["unknown"] == []
    assert found["values"] == pytest.approx([0.8413447460685429, 0.05, demo.sql(queries[2]).fetchall()[0][0]], rel=1e-5)


def test_a_misspelt_adapter_is_refused():
    with pytest.raises(Refusal, match="no such folder"):
        Graph(["arm_totals", "mialer"])


def test_a_known_layout_keeps_the_audits_of_per_arm_rows():
    with open_run(read_settings()) as run:
        source = replace(run.read([HISTORY]), adapter="upworthy")
    assert {"unsound_times", "repeated_tests"} <= set(Graph(source.adapters).names)
