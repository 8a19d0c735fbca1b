"""The download, against a server on the loopback interface."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from overlift.errors import Refusal
from overlift.inputs import published
from overlift.inputs.download import fetch_all

BODY = b"clickability_test_id,headline,eyecatcher_id,impressions,clicks,created_at\n"
BODY += b"".join(b"%d,h,i,2000,10,2014-06-01\n" % (row // 2) for row in range(10_000))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        if self.path == "/moved":
            self.send_response(302)
            self.send_header("Location", "/file")
            self.end_headers()
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.has_ranges else 0
        server.starts.append(start)
        self.send_response(server.status or (206 if start else 200))
        self.send_header("Content-Length", str(len(server.body) - start))
        self.end_headers()
        self.wfile.write(server.body[start:][: server.drops_after])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(body=BODY, starts=[], has_ranges=True, drops_after=None, status=None)
        address = f"http://127.0.0.1:{server.server_port}/moved"
        server.files = [published.Download("holdout.csv", address, len(BODY), hashlib.sha256(BODY).hexdigest())]
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_source_downloads_once(server, stage, tmp_path, monkeypatch):
    monkeypatch.setattr(published, "UPWORTHY_FILES", server.files)
    monkeypatch.setenv("OVERLIFT_CACHE", str(tmp_path))
    stage("upworthy")
    assert stage("upworthy")("experiments", "count(*), min(split)") == [(5000, "holdout")]
    assert server.starts == [0]


def test_a_dropped_connection_is_resumed(server, tmp_path):
    server.drops_after = 2**17
    assert fetch_all(server.files, tmp_path)[0].read_bytes() == BODY
    assert server.starts == [0, 2**17, 2**18]


@pytest.mark.parametrize("has_ranges", [True, False])
def test_an_earlier_run_is_taken_up(server, tmp_path, has_ranges):
    server.has_ranges = has_ranges
    (tmp_path / "holdout.csv.partial").write_bytes(BODY[:1000])
    assert fetch_all(server.files, tmp_path)[0].read_bytes() == BODY
    assert server.starts == [1000 * has_ranges]


def test_other_bytes_are_never_used(server, tmp_path):
    server.body = BODY.replace(b"2000", b"3000")
    with pytest.raises(Refusal, match="did not send the published file"):
        fetch_all(server.files, tmp_path)
    assert not list(tmp_path.glob("holdout*"))
    (tmp_path / "holdout.csv").write_bytes(server.body)
    with pytest.raises(Refusal, match="is not the published file"):
        fetch_all(server.files, tmp_path)


@pytest.mark.parametrize("fault", [{"status": 503}, {"drops_after": 0}])
def test_a_failure_says_which_files_to_put_where(server, tmp_path, fault):
    vars(server).update(fault)
    with pytest.raises(Refusal, match=r"save these files in .*\n.*/moved  as  holdout\.csv"):
        fetch_all(server.files, tmp_path)
