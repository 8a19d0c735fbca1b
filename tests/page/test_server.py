import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import histories
import pytest
from fastapi.testclient import TestClient
from scipy import stats

import overlift
from overlift.engine.results import open_history
from overlift.reporting.server import make_app

SERVE = [sys.executable, "-m", "overlift", "serve"]
ROOT = Path(overlift.__file__).parents[1]


def client_of(folder):
    return TestClient(make_app(folder), base_url="http://localhost")


@pytest.fixture(scope="module")
def client(report):
    return client_of(report)


def test_it_serves_the_page_and_every_finding(client, report):
    assert client.get("/healthz").json()["status"] == "ok"
    assert "<h1>" in client.get("/").text
    assert client.get("/api/summary").json() == json.loads((report / "findings.json").read_bytes())


def test_a_sample_splits_the_recorded_counts_and_scores_the_winner(client, report):
    sample = client.get("/sample?index=6").json()
    query = "select arm, units, conversions from arms where experiment = 'e00006'"
    recorded = {arm: counts for arm, *counts in open_history(report).sql(query).fetchall()}
    arms = {arm["arm"]: arm for arm in sample["arms"]}
    for name, arm in arms.items():
        halves = arm["selected"], arm["held_out"]
        assert [half["units"] for half in halves] == [2000, 2000]
        assert sum(half["units"] * half["mean"] for half in halves) == pytest.approx(recorded[name][1])
    winner = max(["v1", "v2"], key=lambda name: arms[name]["selected"]["mean"])
    assert sample["winner"] == winner
    rates = [arms[name]["held_out"]["mean"] for name in (winner, "control")]
    assert sample["held_out_lift"] == pytest.approx(rates[0] / rates[1] - 1)

    table = [[hits, units - hits] for units, hits in (recorded[winner], recorded["control"])]
    assert sample["z_path"][-1] ** 2 == pytest.approx(stats.chi2_contingency(table, correction=False)[0])
    assert sample["z_path"][4] == pytest.approx(arms[winner]["selected"]["z"])
    (peeking,) = (rule for rule in sample["rules"] if rule["rule"] == "peek_every_look")
    assert peeking["stops_at_look"] == 1 + [abs(z) > 1.959964 for z in sample["z_path"]].index(True)
    assert client.get("/sample?index=6").json() == sample
    assert client.get("/sample?index=6&seed=2").json()["z_path"] != sample["z_path"]


def test_where_lower_is_better_the_lowest_mean_wins(client, attack):
    sample = client.get("/sample", params={"metric": attack}).json()
    assert sample["winner"] == "v1"
    assert sample["held_out_lift"] == pytest.approx(0.04, abs=0.02)


def test_search_takes_words_as_text(client):
    def found(**params):
        return [row["experiment"] for row in client.get("/api/experiments", params=params).json()["experiments"]]

    assert found(q="STORY e00012") == found(experiment="e00012") == ["e00012"]
    assert found(q="</script>") == ["e00007"]
    assert found(q="%") == found(q="' or 1=1 --") == []
    assert found(limit=2, offset=3) == ["e00003", "e00004"]


@pytest.mark.parametrize(
    ("path", "status", "named"),
    [
        ("/sample?index=30", 404, "30 experiments"),
        ("/sample?idx=6", 422, "no parameter 'idx'"),
        ("/sample?index=-1", 422, "index"),
        ("/sample?index=six", 422, "index"),
        (f"/sample?seed={10**30}", 422, "seed"),
        ("/sample?metric=x", 404, "signup"),
        ("/api/experiments?limit=0", 422, "limit"),
        ("/results.duckdb", 404, "Not Found"),
    ],
)
def test_a_bad_request_is_told_why(client, path, status, named):
    reply = client.get(path)
    assert (reply.status_code, named in reply.text) == (status, True)


def test_it_only_reads_and_only_under_its_own_names(client):
    assert client.post("/api/summary").status_code == 405
    assert client.get("/api/summary", headers={"host": "elsewhere.invalid"}).status_code == 400


def test_it_serves_the_old_report_during_a_rebuild_and_then_the_new(report, tmp_path, monkeypatch):
    folder = shutil.copytree(report, tmp_path / "report")
    client, during = client_of(folder), []

    def draw_nothing(_draft):
        during.append(client.get("/sample").json()["experiment"])
        return [], []

    monkeypatch.setattr("overlift.reporting.present.draw_figures", draw_nothing)
    overlift.report(histories.conversions([0.5, 0.5], 1, units=3).assign(experiment="new"), folder)
    assert during == ["e00000"]
    assert client.get("/sample").json()["experiment"] == "new"
    assert client.get("/api/summary").json()["metrics"] == ["conversion"]


def test_an_empty_folder_is_unavailable(tmp_path):
    assert [client_of(tmp_path).get(path).status_code for path in ("/", "/healthz", "/sample")] == [503] * 3


def test_the_command_serves_a_page_that_searches_the_server(report, visit):
    with subprocess.Popen([*SERVE, report, "--port", "0"], stdout=subprocess.PIPE, text=True, cwd=ROOT) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            assert address.startswith("http://127.0.0.1:")
            page = visit(address=address)
            with page.expect_response(lambda reply: "api/experiments?q=e00012" in reply.url):
                page.fill("#replay-search", "e00012")
            page.click("#replay-found button")
            assert page.inner_text("#replay-name") == "e00012"
        finally:
            server.terminate()


def test_the_command_refuses_a_taken_port_and_a_missing_report(report, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for folder, reason in ((report, "another --port"), (tmp_path, "There is no report")):
            arguments = [*SERVE, folder, "--port", str(taken.getsockname()[1])]
            done = subprocess.run(arguments, capture_output=True, text=True, cwd=ROOT, timeout=120)
            assert done.returncode and reason in done.stderr
