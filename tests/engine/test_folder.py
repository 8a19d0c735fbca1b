"""Nothing is lost: the last good report, and whatever an analyst added, survive every kind of bad run."""

import resource
import shutil
import signal
import subprocess
import sys

import duckdb
import pytest
from histories import conversions, row

import overlift
from overlift.engine.results import open_history
from overlift.runs.folder import Folder

FIRST, SECOND = (conversions([0.05, 0.06], experiments=2, units=units, control=True) for units in (1000, 2000))


@pytest.fixture
def out(built_once, tmp_path):
    """A folder with a finished report of FIRST. Beside it is second.csv."""
    SECOND.to_csv(tmp_path / "second.csv", index=False)
    return shutil.copytree(built_once("two-experiments", FIRST, overlift.report), tmp_path / "out")


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and ".overlift" not in file.parts}


def units(folder):
    with open_history(folder) as results:
        return row(results, "select max(units) n from arms")["n"]


def python(script, out, **how):
    return subprocess.Popen([sys.executable, "-c", script, out.with_name("second.csv"), out], text=True, **how)


def test_bad_input_leaves_the_report_whole(out):
    before = files(out)
    with pytest.raises(overlift.Refusal):
        overlift.report(SECOND.assign(conversions=9999), out)
    assert files(out) == before


def killed_at(function, call, out):
    script = f"""
import os, pathlib, sys, overlift, overlift.reporting.present, overlift.engine.execute
calls, real = [], {function}
def dying(*arguments, **options):
    calls.append(1)
    if len(calls) == {call}:
        os.kill(os.getpid(), 9)
    return real(*arguments, **options)
{function} = dying
overlift.report(*sys.argv[1:])
"""
    assert python(script, out).wait() == -signal.SIGKILL


@pytest.mark.parametrize(
    ("function", "call"),
    [
        ("overlift.engine.execute.Execution.run", 30),
        ("overlift.reporting.present.write_report", 1),
        ("pathlib.Path.rename", 1),
    ],
)
def test_a_killed_run_leaves_the_report_whole(out, function, call):
    before = files(out)
    killed_at(function, call, out)
    assert files(out) == before
    overlift.build(SECOND, out, select="arms")
    assert units(out) == 2000


def test_the_next_run_finishes_a_swap_that_was_killed(out):
    before = files(out)
    killed_at("pathlib.Path.replace", 2, out)
    with pytest.raises(overlift.Refusal):
        overlift.build(SECOND.assign(conversions=9999), out)
    after = files(out)
    assert all(after[out / name] != before[out / name] for name in ("report.html", "findings.json"))
    assert units(out) == 2000


def test_a_full_disk_is_refused_and_leaves_the_report_whole(out):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    before = files(out)
    script = "import sys, overlift.cli; overlift.cli.main(['report', sys.argv[1], '--out', sys.argv[2]])"
    _, said = python(script, out, preexec_fn=small_disk, stderr=subprocess.PIPE).communicate()
    assert "File too large" in said
    assert "Traceback" not in said
    assert files(out) == before


def test_a_second_run_into_one_folder_is_refused(out):
    with Folder(out).claim(), pytest.raises(overlift.Refusal, match="Another run"):
        overlift.build(SECOND, out)


@pytest.mark.parametrize("name", ["report.html", "findings.json", "results.duckdb"])
def test_a_file_that_overlift_did_not_write_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(overlift.Refusal, match=name):
        overlift.report(FIRST, tmp_path)
    assert files(tmp_path) == {tmp_path / name: b"mine"}


def test_what_an_analyst_added_is_carried_over(out):
    with duckdb.connect(out / "results.duckdb") as theirs:
        theirs.execute(
            """create table notes as select 'keep' as note; create view biggest as select max(units) n from arms;
            create macro twice(x) as 2 * x; create schema mine; create table mine.arms as select 7 as n"""
        )
    for _ in range(2):
        overlift.build(SECOND, out, select="arms")
    with open_history(out) as results:
        kept = results.sql("select note, twice(biggest.n), own.n from notes, biggest, mine.arms as own")
        assert kept.fetchall() == [("keep", 4000, 7)]


def test_an_analysts_table_is_not_replaced_by_a_model_of_its_name(tmp_path):
    with duckdb.connect(overlift.build(FIRST, tmp_path, select="arms")) as theirs:
        theirs.execute("create table Power as select 1")
    with pytest.raises(overlift.Refusal, match="holds Power"):
        overlift.build(FIRST, tmp_path, select="power")


@pytest.mark.parametrize("read_only", [True, False])
def test_a_rebuild_while_an_analyst_has_the_file_open(out, read_only):
    script = f"""
import sys, duckdb
results = duckdb.connect(sys.argv[2] + "/results.duckdb", read_only={read_only})
{read_only} or results.execute("create table notes as select 1")
print("open", flush=True), input()
print(results.sql("select max(units) from arms").fetchall()[0][0], flush=True), input()
"""
    with python(script, out, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as analyst:
        assert analyst.stdout.readline() == "open\n"
        if read_only:
            overlift.build(SECOND, out, select="arms")
        else:
            with pytest.raises(overlift.Refusal, match="open for writing"):
                overlift.build(SECOND, out, select="arms")
        print(file=analyst.stdin, flush=True)
        assert analyst.stdout.readline() == "1000\n"
        analyst.kill()
    # A writer that was killed left its table in the write-ahead log.
    with open_history(overlift.build(SECOND, out, select="arms")) as results:
        assert read_only or results.table("notes").fetchall() == [(1,)]
    assert units(out) == 2000


def test_a_writer_in_the_same_process_is_refused_too(out):
    with duckdb.connect(out / "results.duckdb"), pytest.raises(overlift.Refusal, match="open for writing"):
        overlift.build(SECOND, out, select="arms")


def test_a_file_from_a_later_format_is_left_alone(out):
    with duckdb.connect(out / "results.duckdb") as theirs:
        theirs.execute("update run set format_version = 99")
    with pytest.raises(overlift.Refusal, match="later overlift"):
        overlift.build(SECOND, out)
