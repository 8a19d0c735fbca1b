"""The examples in the README and the manual, run as they are written."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import histories
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import overlift
from overlift.cli import main
from overlift.engine.results import open_history
from overlift.runs.run import open_run
from overlift.settings import read_settings

ROOT = Path(__file__).parents[1]
PAGES = {file.name: file.read_text("utf-8") for file in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
WALK_THROUGH = PAGES.pop("architecture.md")
NEEDS_A_SERVER = re.compile(r"overlift serve|--address")  # tests/page and tests/aggregation run those.


def blocks(page, *languages):
    return [text for language, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page) if language in languages]


def examples(*languages):
    return [
        pytest.param(text, id=f"{name}-{number}")
        for name, page in PAGES.items()
        for number, text in enumerate(blocks(page, *languages))
    ]


def commands(text):
    lines = text.replace("\\\n", " ").splitlines()
    return [line.removeprefix("$ ") for line in lines if re.match(r"(\$ )?overlift ", line)]


def run(command):
    words, _, saved = command.partition(" > ")
    result = CliRunner().invoke(main, shlex.split(words, comments=True)[1:])
    assert result.exit_code == 0, f"{command}\n{result.output}"
    if saved:
        Path(saved.split()[0]).write_text(result.stdout, "utf-8")
    return result.stdout


@pytest.fixture(scope="module")
def export():
    """A history of headline tests, with the metrics that the manual's settings name."""
    random = np.random.default_rng(1)
    rows = histories.conversions(0.05 * random.lognormal(0, 0.1, (30, 2)), 30, control=True)
    words = ["".join(random.choice(list("aeiostn"), 5)) for _ in range(4 * len(rows))]
    return rows.replace({"v1": "one page"}).assign(headline=[" ".join(words[4 * at : 4 * at + 4]) for at in rows.index])


@pytest.fixture
def folder(tmp_path, monkeypatch, export, built_once):
    """A working folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("overlift.reporting.present.draw_figures", lambda _: ([], []))
    export.to_csv("export.csv", index=False)
    shutil.copytree(built_once("manual", tmp_path / "export.csv"), "reports/export")
    Path("new.csv").write_text("arm,units,conversions\ncontrol,10000,500\nB,10000,520\nC,10000,575\n")
    Path("drafts.txt").write_text("One draft\nAnother draft\n")
    Path("overlift.toml").write_text("[metrics.revenue]\n")
    random, size = np.random.default_rng(2), 900
    units = pd.DataFrame({"user_id": range(size), "arm": ["control", "B"] * 450, "revenue": random.gamma(1, 9, size)})
    Path("events").mkdir()
    for file in ("events/part-0.parquet", "sample.parquet"):
        units.to_parquet(file)
    outcomes = {name: random.binomial(1, 0.3, size) for name in ("visit", "conversion", "spend")}
    pd.DataFrame(outcomes | {"segment": ["No E-Mail", "Mens E-Mail"] * 450}).to_csv("hillstrom.csv", index=False)
    return tmp_path


@pytest.mark.parametrize("text", [each for each in examples("sh", "") if commands(each.values[0])])
def test_commands_run_and_print_what_is_shown(text, folder, request, built_once, export):
    if "reports/upworthy" in text:
        shutil.copytree(
            built_once("upworthy", request.getfixturevalue("shared") / "data" / "upworthy"), "reports/upworthy"
        )
    if "arm=cell" in text:
        arms = histories.means([9, 9.2], experiments=2, control=True).replace({"control": "Old page"})
        arms.rename(columns={"arm": "cell"}).assign(metric="revenue").to_csv("export.csv", index=False)
    printed = ""
    for command in commands(text):
        if "headlines import" in command:
            pd.read_csv("pairs.csv").assign(probability=0.6).to_csv("pairs.csv", index=False)
        printed += "" if NEEDS_A_SERVER.search(command) else run(command)
    if text.startswith("$ "):
        shown = [line.split() for line in text.splitlines()[1:]]
        assert [line.split() for line in printed.splitlines()][: len(shown)] == shown


@pytest.mark.parametrize("text", examples("sql"))
def test_queries_and_models_give_rows(text, demo, export, tmp_path):
    if "{{ ref(" in text:
        is_rule = "rule_deals" in text
        (tmp_path / "decisions" / "rules").mkdir(parents=True)
        (tmp_path / "decisions" / "rules" / "mine.sql" if is_rule else tmp_path / "mine.sql").write_text(text)
        table = "decision_rules" if is_rule else "mine"
        found = open_history(overlift.build(export, tmp_path / "out", models=tmp_path, select=table)).table(table)
        assert len(found.filter("rule = 'Promise over 1%'") if is_rule else found) > 0
    elif "user_outcomes" in text:
        rows = pd.DataFrame({"experiment": "e", "variant": ["control", "B"] * 50, "metric": "m", "value": range(100)})
        arms = duckdb.connect().register("user_outcomes", rows).sql(text).df()
        results = open_history(overlift.build(arms, tmp_path, select="comparisons"))
        assert results.sql("select difference from comparisons").fetchall() == [(1,)]
    else:
        for statement in duckdb.extract_statements(text):
            assert demo.sql(statement.query).fetchall()


@pytest.mark.parametrize("text", examples("toml"))
def test_settings_load(text, tmp_path):
    (tmp_path / "overlift.toml").write_text(text)
    assert read_settings(tmp_path / "overlift.toml") != read_settings()


@pytest.mark.parametrize("text", examples("csv"))
def test_files_give_a_readout(text, built, tmp_path):
    (tmp_path / "export.csv").write_text(text)
    assert built(tmp_path / "export.csv", select="comparisons").sql("select lift from comparisons").fetchall() == [
        (pytest.approx(0.14),)
    ]


@pytest.mark.parametrize("text", examples("python"))
def test_python_runs(text, folder, export):
    export.replace({"control": "Old page"}).to_csv("export.csv", index=False)
    names = {"frame": export}
    exec(text, names)
    assert names["page"].exists() and names["database"].exists()


def test_links_lead_somewhere():
    broken = []
    for file in [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", file.read_text("utf-8")):
            target = file.parent / path if path else file
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8")) if anchor and target.exists() else []
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            broken += [(file.name, path, anchor)] * (not target.exists() or bool(anchor and anchor not in anchors))
    assert broken == []


def test_the_walk_through_adds_a_finding_and_a_shape(tmp_path):
    """Each example that starts with a path is saved there, in a copy of the project."""
    for name in ("overlift", "sql", "macros"):
        shutil.copytree(ROOT / name, tmp_path / name, symlinks=True)
    (tmp_path / "tests").mkdir()
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path / "tests")
    for text in blocks(WALK_THROUGH, "sql", "python", "jinja"):
        path, body = text.split("\n", 1)
        (file := tmp_path / path.split()[1]).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(body, "utf-8")
    (mailings,) = blocks(WALK_THROUGH, "csv")
    (tmp_path / "mailings.csv").write_text(mailings)
    histories.conversions([0.5, 0.1], 20, control=True).to_csv(tmp_path / "losers.csv", index=False)
    given = [command for text in blocks(WALK_THROUGH, "sh") for command in commands(text)]
    for command in [*given, "overlift report losers.csv", "pytest tests/core/test_waste.py"]:
        done = subprocess.run(
            [sys.executable, "-m", *command.split()], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)},
            capture_output=True, text=True,
        )  # fmt: skip
        assert done.returncode == 0, done.stdout + done.stderr
    assert len(open_history(tmp_path / "reports" / "demo").table("waste")) == 2
    assert "Losing arms took 50% of the traffic" in (tmp_path / "reports" / "losers" / "report.html").read_text("utf-8")
    left_out = open_history(tmp_path / "reports" / "mailings").sql("select experiment, reason from exclusions")
    assert left_out.fetchall() == [("trial", "a trial send")]
    checked = open_history(tmp_path / "reports" / "losers").sql("from trust_checks where check_name = 'many_arms'")
    assert set(checked.select("verdict, detail").fetchall()) == {("pass", "It has 2 arms.")}


def test_the_tables_to_build_on_have_the_columns_that_are_named(export):
    section = (
        (ROOT / "docs" / "architecture.md").read_text("utf-8").split("## The tables to build on")[1].split("##")[0]
    )
    tables = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", section, re.MULTILINE)
    assert len(tables) > 5
    with open_run(read_settings()) as run:
        run.read([export])
        for name, columns in tables:
            assert set(re.findall(r"`(\w+)`", columns)) <= set(run.table(name).columns)
