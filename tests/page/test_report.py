import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import histories
import pandas as pd
import plotnine as p9
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text

import overlift
from overlift.engine.results import open_history
from overlift.engine.tables import Tables
from overlift.reporting import claims, page, present
from overlift.reporting.figures._style import chart
from overlift.text import wording

RATES = [0.10, 0.13]


def told(results):
    """A database's page, without figures: its outline and its HTML."""
    outline = page.outline_page(Tables(results), Path(), [])
    assert outline.faults == []
    return outline, page.render_page(outline)


def test_every_file_is_marked_and_the_json_holds_every_finding(report):
    files = [report / "report.html", report / "findings.json", *report.glob("figures/*")]
    assert all(b"written by overlift" in file.read_bytes()[:2000] for file in files)
    findings = json.loads((report / "findings.json").read_bytes())
    query = "select name, row_count from models where kind = 'finding'"
    assert {name: len(rows) for name, rows in findings["findings"].items()} == dict(
        open_history(report).sql(query).fetchall()
    )
    assert {"curse", "estimators", "peeking_null", "identical_arms", "power"} <= {file.stem for file in files}
    assert (findings["format_version"], findings["faults"]) == (1, [])


def test_with_a_control_significant_winners_lead_and_large_real_effects_hold_up(built):
    results = built(histories.conversions(RATES, 40, units=200_000, control=True), select=["curse", "corpus"])
    (opening,) = told(results)[0].openings
    assert opening.title.startswith("Significant winners hold up")
    assert "against the control" in opening.text


def test_identical_arms_with_no_control_read_as_luck_against_the_average(built):
    results = built(histories.means([5, 5, 5, 5], experiments=100), select=["curse", "corpus", "peeking_null"])
    outline, html = told(results)
    assert outline.openings[0].title.endswith("no clear lift is left")
    assert "against the test's average" in outline.openings[0].text
    assert "only restate normal theory" in html


@pytest.mark.parametrize(
    ("lost", "held_out_low", "grade"),
    [
        ((None, None, None), -0.1, "no_lift"),
        ((0.02, -0.01, 0.05), 0.1, "holds"),
        ((0.1, -0.1, 0.3), 0.1, "mostly_holds"),
        ((0.3, -0.2, 0.8), 0.1, "unclear"),
        ((0.3, None, None), 0.1, "unclear"),
        ((0.5, 0.4, 0.6), 0.1, "shrinks"),
        ((0.9, 0.7, 1.1), -0.1, "vanishes"),
    ],
)
def test_the_curse_is_graded_by_its_interval(lost, held_out_low, grade):
    row = dict(zip(["share_lost", "share_lost_low", "share_lost_high"], lost, strict=True))
    assert claims.curse_grade(row | {"held_out_lift_low": held_out_low}) == grade


def test_one_experiment_gets_its_readout_from_a_script_with_no_main_guard(tmp_path):
    export = tmp_path / "one.csv"
    export.write_text("arm,units,conversions\ncontrol,10000,1000\n$\\bad{$ \x1b[2J,10000,1200\n")
    script = tmp_path / "script.py"
    root = str(Path(overlift.__file__).parents[1])
    script.write_text(f"import sys; sys.path.insert(0, {root!r}); import overlift; overlift.report('one.csv', 'out')")
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)

    findings = json.loads((tmp_path / "out/findings.json").read_bytes())
    assert findings["faults"] == []
    assert "at least 20 experiments" in findings["skipped"]["curse"]
    assert (tmp_path / "out/figures/readout.png").exists()
    terminal = present.headline(tmp_path / "out")
    assert "wins, by +20.0%" in terminal
    assert "\x1b" not in terminal and "SIMULATED" not in terminal
    html = (tmp_path / "out/report.html").read_text("utf-8")
    assert re.findall('<section id="(.*?)"', html)[0] == "readout"
    assert "<li>What does peeking cost?</li>" in html


def test_a_win_in_a_broken_experiment_is_not_announced(built):
    frame = histories.conversions(RATES, 1, units=[20_000, 18_000], control=True).assign(planned_share=0.5)
    (opening,) = told(built(frame, select=["readout", "readout_summary", "corpus"]))[0].openings
    assert opening.title == "Arm v1 is ahead, but this experiment can't be trusted"


def test_the_demo_is_marked_as_simulated(demo):
    assert "SIMULATED DATA" in told(demo)[1]


def test_the_terminal_marks_the_demo_and_ends_with_the_real_archive(tmp_path):
    findings = {
        "run": {"source": "demo", "is_simulated": True, "reading": None},
        "metrics": ["a"],
        "openings": [],
        "verdicts": [],
    }
    (tmp_path / "findings.json").write_text(json.dumps(findings))
    first, *_, last = present.headline(tmp_path).splitlines()
    assert first.startswith("SIMULATED DATA") and "overlift report upworthy" in last


def test_each_of_asos_metrics_has_its_verdict_and_every_experiment_is_embedded(asos):
    outline, html = told(asos)
    assert [opening.metric for opening in outline.openings] == ["1", "2", "3", "4"]
    assert len({row["experiment"] for row in outline.tables.rows("replay_sample")}) == 78
    assert "random sample" not in html


def test_the_archive_makes_a_small_page_with_a_stated_and_credited_sample(upworthy, shared, built_once, tmp_path):
    shutil.copy(built_once("upworthy", shared / "data" / "upworthy") / "results.duckdb", tmp_path)
    present.write_report(tmp_path)
    assert json.loads((tmp_path / "findings.json").read_bytes())["faults"] == []
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
    html = (tmp_path / "report.html").read_text("utf-8")
    assert f"random sample of {len(upworthy.table('replay_sample')):,} experiments" in html
    assert "Matias" in html


def test_a_section_that_fails_is_reported_and_the_rest_are_written(report, monkeypatch):
    monkeypatch.setattr(claims, "estimators", lambda _: 1 / 0)
    outline = page.outline_page(Tables(open_history(report)), report, [])
    assert outline.faults == ["The section estimators could not be written: ZeroDivisionError('division by zero')"]
    html = page.render_page(outline)
    assert "failed to write this section" in html and 'id="curse"' in html


def test_figures_past_the_budget_are_named_and_not_embedded(report, monkeypatch):
    monkeypatch.setattr(page.outline, "MAX_FIGURE_BYTES", (report / "figures/curse.png").stat().st_size)
    figures = [page.Drawn(name, "signup", f"figures/{name}.png", name, 1, 1) for name in ("curse", "power")]
    html = page.render_page(page.outline_page(Tables(open_history(report)), report, figures))
    assert html.count("data:image/png") == 1 and "figures/power.png" in html


def test_numbers_are_worded_for_people():
    assert [wording.lift(value) for value in (0.1417, 0.00123, -1e-9, 1.19)] == [
        "+14.2%",
        "+0.12%",
        "+0.00%",
        "+119%",
    ]
    assert [wording.share(value) for value in (0, 0.004, 0.552, 0.996, 1)] == [
        "0%",
        "<1%",
        "55%",
        ">99%",
        "100%",
    ]
    assert [wording.number(value) for value in (0.0052613, 315.21, 86101.2, 0)] == [
        "0.00526",
        "315",
        "86,101",
        "0",
    ]
    assert wording.interval({"x_low": None, "x_high": 1}, "x") == ""


@given(
    st.none() | st.floats(),
    st.sampled_from(["percent", "share", "lift", "count", "number", "precise", "p_value"]),
)
def test_no_number_reads_as_nan_or_none(value, style):
    assert not re.search("nan|inf|None|^$", wording.FORMATS[style](value))


def test_a_figure_turned_sideways_keeps_its_axis_label():
    plot = chart(pd.DataFrame({"name": ["a"], "share": [0.5]}), p9.aes("name", "share"), title="Title", y="Its share")
    drawn = (plot + p9.geom_col() + p9.coord_flip()).draw()
    assert "Its share" in [text.get_text() for text in drawn.findobj(Text) if text.get_visible()]
