"""The real SDK against a server on the loopback interface. The live service is never contacted."""

import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import permutations
from types import SimpleNamespace

import pytest

pytest.importorskip("typesafe_sdk")

from overlift import Refusal
from overlift.headlines import jev

KEY = "made-up-key-for-tests"
QUESTIONS = list(permutations(["kittens", "budgets", "lamps", "rain", "trains"], 2))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        ((name, question),) = request["questions"].items()
        with self.server.lock:
            status = self.server.status(len(self.server.seen))
            self.server.seen.append((status, tuple(question["criteria"].values()), request, self.headers))
        answer = {"type": "choice", "choice": "first", "confidence": 0.01}
        answer["probabilities"] = {key: self.server.liking(text) for key, text in question["criteria"].items()}
        reply = {"model": self.server.model or request["model"], "usage": {}, "answers": {name: answer}}
        body = json.dumps(reply if status == 200 else {"error": f"no: {self.headers['Authorization']}"}).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.lock, server.status = [], threading.Lock(), lambda number: 200
        server.liking = lambda text: 0.6 if "kittens" in text else 0.2
        server.waits, server.model = [], None
        monkeypatch.setenv("TYPESAFE_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
        monkeypatch.setenv("TYPESAFE_DEFAULT_MODEL", "jev-latest")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(jev, "RETRY", replace(jev.RETRY, backoff_initial=0))
        monkeypatch.setattr(jev, "time", SimpleNamespace(sleep=server.waits.append))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_answers_from_another_version_are_not_stored(server, tmp_path):
    server.model, judge = "jev-2.0.0", jev.Jev(tmp_path, None)
    with pytest.raises(Refusal, match="answered in place of"):
        judge.answer(None, QUESTIONS)
    assert judge.sheet.read() == {}


def test_it_asks_a_pinned_model_and_renormalises_the_probabilities(server, tmp_path):
    judge = jev.Jev(tmp_path, None)
    judge.answer(None, [("kittens", "budgets")])
    assert judge.sheet.read() == {("kittens", "budgets"): pytest.approx(0.75)}
    ((_, _, request, headers),) = server.seen
    assert (request["model"], headers["Authorization"]) == ("jev-1.13.0", f"Bearer {KEY}")
    assert [question["type"] for question in request["questions"].values()] == ["choice"]


def test_it_retries_429_and_5xx_and_paces_the_retries_too(server, tmp_path):
    server.status = lambda number: {0: 429, 1: 500, 2: 503}.get(number, 200)
    judge = jev.Jev(tmp_path, None)
    judge.answer(None, QUESTIONS)
    assert judge.sheet.read().keys() == set(QUESTIONS)
    assert len(server.seen) == len(server.waits) == len(QUESTIONS) + 3
    assert min(server.waits) > 60 / 1200


def test_an_interrupted_run_resumes_and_pays_for_nothing_twice(server, tmp_path):
    server.status = lambda number: 200 if number < 7 else 502
    with pytest.raises(Refusal, match="run again to resume"):
        jev.Jev(tmp_path, None).answer(None, QUESTIONS)
    assert len(jev.Jev(tmp_path, None).sheet.read()) == 7
    server.status = lambda number: 200
    for _ in range(2):
        jev.Jev(tmp_path, None).answer(None, QUESTIONS)
    assert sorted(question for status, question, *_ in server.seen if status == 200) == sorted(QUESTIONS)


def test_another_version_has_its_own_answers_and_an_alias_is_refused(server, tmp_path):
    for model in (None, "jev-1.14.0"):
        jev.Jev(tmp_path, model).answer(None, QUESTIONS[:1])
    assert [request["model"] for _, _, request, _ in server.seen] == ["jev-1.13.0", "jev-1.14.0"]
    with pytest.raises(Refusal, match="Name a version"):
        jev.Jev(tmp_path, "jev-latest")


@pytest.mark.parametrize("liking", [0.0, -1.0])
def test_a_reply_without_probabilities_is_not_stored(server, tmp_path, liking):
    server.liking = lambda text: liking
    judge = jev.Jev(tmp_path, None)
    with pytest.raises(Refusal, match="no usable probabilities"):
        judge.answer(None, QUESTIONS[:1])
    assert judge.sheet.read() == {}


def test_without_a_key_nothing_is_sent(server, tmp_path, monkeypatch):
    monkeypatch.delenv("TYPESAFE_API_KEY")
    with pytest.raises(Refusal, match="TYPESAFE_API_KEY"):
        jev.Jev(tmp_path, None).answer(None, QUESTIONS)
    assert server.seen == []


@pytest.mark.usefixtures("headline_tables_only")
def test_bench_and_score_keep_the_key_out_of_files_and_messages(server, cli, simulate, tmp_path):
    simulate(tests=4).to_csv(tmp_path / "tests.csv", index=False)
    bench = ["bench", tmp_path / "tests.csv", "--judge", "jev", "--out", tmp_path / "out", "--best-and-worst"]
    server.status = lambda number: 401
    refused = cli(*bench)
    assert refused.exit_code == 1
    assert "401 no: Bearer ***" in refused.stderr
    assert len(server.seen) <= 8
    assert not (tmp_path / "out" / "results.duckdb").exists()

    server.status = lambda number: 200
    first = json.loads(cli(*bench, "--format", "json").stdout)[0]
    assert (first["judge"], first["pairs"]) == ("jev", 4)
    scored = cli("score", "-", "--history", tmp_path / "out", "--judge", "jev", input="rain\nkittens\nlamps")
    assert scored.stdout == "headline,score\nkittens,0.75\nrain,0.375\nlamps,0.375\n"
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
