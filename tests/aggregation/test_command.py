"""The file that the command writes, the settings that travel in it, and each server's own faults."""

import socket
import subprocess
import sys

import pandas as pd
import pytest
import sqlglot

from overlift import Refusal

ROWS = {"user": [1, 2, 3, 4], "arm": ["é", "é", "a", "a"], "sales": [1.234, 1.234, 3, 5]}


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_only_an_earlier_aggregate_is_replaced_and_only_on_success(files, tmp_path, name):
    source, out = files.put(ROWS), tmp_path / "aggregates" / name
    assert [files.run(source, "--out", out).exit_code for _ in range(2)] == [0, 0]
    good = out.read_bytes()
    assert "No arm is named" in files.run(source, "--out", out, "--control", "absent").output
    assert (out.read_bytes(), list(out.parent.iterdir())) == (good, [out])
    out.write_text("mine")
    for theirs in (out, source):
        assert "overlift did not write it" in files.run(source, "--out", theirs).output
    assert out.read_text() == "mine"


def test_settings_for_the_rows_do_not_misread_the_aggregate(files, built):
    out = files.aggregate(files.put(ROWS))
    results = built(out, select="arms", encoding="cp1252", decimal_mark=",", columns={"arm": "cell"})
    assert results.table("arms").select("arm, mean").fetchall() == [("a", 4), ("é", 1.234)]


def test_settings_that_the_aggregate_lacks_are_refused(files, built):
    out = files.aggregate(files.put(ROWS))
    results = built(out, select="metrics", metrics={"sales": {"direction": "lower"}})
    assert results.table("metrics").select("direction").fetchall() == [(-1,)]
    with pytest.raises(Refusal, match="aggregated with other settings"):
        built(out, metrics={"sales": {"cap": 0.9}})


def test_aggregates_of_whole_experiments_combine_but_pieces_do_not(files, built):
    one, two = (files.aggregate(files.put(ROWS | {"experiment": [name] * 4})) for name in "12")
    assert built([one, two], select="arms").table("arms").sum("units").fetchall() == [(8,)]
    piece = files.aggregate(files.put(pd.DataFrame(ROWS)[1:].assign(experiment="1")))
    with pytest.raises(Refusal, match="Aggregate all of its rows at once"):
        built([one, piece], select="arms")


@pytest.mark.parametrize(("engine", "library"), [("spark", "pyspark.errors"), ("postgres", "psycopg")])
def test_a_missing_extra_is_named(files, monkeypatch, closed_port, engine, library):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"overlift.aggregation.{engine}", raising=False)
    refusal = files.refusal("events", "--engine", engine, "--address", f"sc://127.0.0.1:{closed_port}")
    assert f'pip install ".[{engine}]"' in refusal


def test_a_sample_stands_in_for_a_table(files):
    printed = files.run(files.put(ROWS), "--print-sql", "--dialect", "postgres", "--table", "shop.visits").stdout
    assert "FROM shop.visits" in printed


def test_an_address_in_place_of_the_source_is_not_repeated(files):
    assert "hunter2" not in files.refusal("postgresql://me:hunter2@127.0.0.1/shop")


@pytest.mark.postgres
def test_no_error_shows_the_password(postgres, closed_port):
    server = postgres.address.rpartition("@")[2]
    for address in (
        f"postgresql://overlift:hunter2@{server}",
        f"postgresql://overlift:hunter2@127.0.0.1:{closed_port}/postgres",
        f"postgresql://overlift:hunter2%zz@{server}",
        f"host=127.0.0.1 port={closed_port} password=my hunter2",
    ):
        assert "hunter2" not in postgres.refusal("events", "--address", address)


@pytest.mark.postgres
def test_postgres_runs_a_query_but_only_reads(postgres, tmp_path):
    postgres.put(ROWS)
    query = tmp_path / "mine.sql"
    query.write_text("with e as (select * from events) select arm, sales * 2 as doubled_sales from e; -- Twice.")
    assert pd.read_csv(postgres.aggregate(query))["mean"].tolist() == [8, 2.468]
    with postgres.connect() as connection:
        connection.execute("create sequence if not exists counter")
    query.write_text("select arm, nextval('counter') as sales from events")
    assert "read-only" in postgres.refusal(query)


@pytest.mark.spark
@pytest.mark.parametrize("scheme", ["spark", "sc"])
def test_a_spark_that_is_not_there_is_refused(spark, closed_port, scheme):
    assert "does not answer" in spark.refusal("events", "--address", f"{scheme}://127.0.0.1:{closed_port}")


@pytest.mark.spark
def test_a_master_is_not_taken_for_spark_connect(spark, spark_master):
    address = spark_master.replace("spark://", "sc://")
    assert "Spark Connect does not answer" in spark.refusal("events", "--address", address)


@pytest.mark.spark
def test_a_master_reads_a_csv_file_quietly(spark_master, tmp_path, monkeypatch):
    monkeypatch.delenv("SPARK_CONNECT_MODE_ENABLED", raising=False)  # PySpark sets it in any test that uses Connect.
    pd.DataFrame(ROWS).to_csv(tmp_path / "shop.csv", index=False)
    command = [
        sys.executable,
        "-m",
        "overlift",
        "aggregate",
        "shop.csv",
        "--engine",
        "spark",
        "--address",
        spark_master,
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (
        "shop-aggregate.csv\n",
        "Each row is an event of its unit: arm = arm; unit = user; values = sales. The control is a. "
        "A unit's rows are added up for sales.\n",
    )
    assert pd.read_csv(tmp_path / "shop-aggregate.csv")["mean"].tolist() == [4, 1.234]


def test_it_says_how_it_read_the_rows_and_clears_what_a_killed_run_left(tmp_path):
    (tmp_path / "rows.csv").write_text("member_key,variant,spend\n1,a,2\n2,a,3\n3,b,1\n4,b,0\n")
    (tmp_path / ".overlift-small.csv" / "work" / "spill").mkdir(parents=True)
    command = [sys.executable, "-m", "overlift", "aggregate", "rows.csv", "--out", "small.csv"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Each row is a unit: arm = variant; values = spend. Ignored: member_key." in run.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["rows.csv", "small.csv"]


def test_a_query_that_is_printed_for_spark_names_each_cte_once(files):
    printed = files.run(files.put(ROWS), "--print-sql", "--dialect", "spark", "--table", "visits").stdout
    names = [cte.alias for cte in sqlglot.parse_one(printed, dialect="spark").find_all(sqlglot.exp.CTE)]
    assert len(set(names)) == len(names) > 1
