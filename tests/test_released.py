"""What users stored with 0.1.0 still works: as a history, under `serve`, in a rebuild, and as input."""

import json
import tarfile

import duckdb
import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

import overlift
from overlift.cli import main
from overlift.engine.results import open_history
from overlift.engine.tables import fetch
from overlift.reporting.server import make_app


@pytest.fixture
def released(shared, tmp_path):
    with tarfile.open(shared / "released" / "0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "0.1.0"


def printed(*arguments, **options):
    result = CliRunner().invoke(main, [*map(str, arguments), "--format", "json"], **options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def stored(folder, query):
    with open_history(folder) as results:
        return fetch(results.sql(query))


def test_its_report_serves_as_a_history(released):
    report = released / "report"
    then = {(row["experiment"], row["metric"], row["arm"]): row for row in stored(report, "from arm_estimates")}
    now = printed("promise", released / "history.csv", "--config", released / "history.toml", "--history", report)
    assert len(now) == sum(not row["is_control"] for row in then.values())
    for row in now:
        assert row["promised_lift"] == pytest.approx(
            then[row["experiment"], row["metric"], row["arm"]]["promised_lift"], abs=1e-8
        )
    (plan,) = printed("plan", "--baseline", "5%", "--lift", "5%", "--history", report)
    assert 0 < plan["chance_of_real_win"] < plan["chance_of_win"] < 1
    assert len(printed("headlines", "score", "-", "--history", report, input="One draft\nAnother draft\n")) == 2
    assert len(printed("headlines", "export", "--history", report)) == len(stored(report, "from headline_questions"))


def test_its_report_is_served(released):
    client = TestClient(make_app(released / "report"), base_url="http://localhost")
    assert [client.get(path).status_code for path in ("/", "/healthz", "/api/summary")] == [200] * 3
    (first,) = client.get("/api/experiments?limit=1").json()["experiments"]
    sample = client.get("/sample?index=0").json()
    assert [arm["selected"]["units"] + arm["held_out"]["units"] for arm in sample["arms"]] == first["units"]


@pytest.mark.parametrize("select", [(), "comparisons"])
def test_a_rebuild_keeps_an_analysts_table_and_gives_the_same_results(released, select):
    report = released / "report"
    queries = ["from my_notes", "from comparisons"]
    if not select:
        # A rebuild fits today's prior, and gives share_lost today's interval.
        queries += ["select * exclude (share_lost_low, share_lost_high) from curse"]
        queries += ["select experiment, metric, arm, is_best, observed_lift, method from arm_estimates"]
        queries += ["from headline_accuracy where judge = 'longer'"]
    then = [stored(report, query) for query in queries]
    overlift.build(released / "history.csv", report, config=released / "history.toml", select=select)
    for query, rows in zip(queries, then, strict=True):
        assert rows and stored(report, query) == [pytest.approx(row, abs=1e-7) for row in rows]
    with duckdb.connect(report / "results.duckdb", read_only=True) as plain:
        assert plain.sql("select format_version from run").fetchall() == [(2,)]
        assert "allocation_changes" not in {name for (name,) in plain.sql("show tables").fetchall()}


def test_its_aggregate_gives_the_readout_of_the_unit_rows(released, built):
    from_rows = built(released / "units.csv", config=released / "units.toml", select="comparisons")
    from_aggregate = built(released / "units-aggregate.csv", select="comparisons")
    expected = fetch(from_rows.table("comparisons"))
    assert expected and fetch(from_aggregate.table("comparisons")) == [pytest.approx(row) for row in expected]
