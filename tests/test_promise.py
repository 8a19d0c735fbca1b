"""Promises from whole builds: the table, the stored macro and the command."""

import json
import os
import subprocess
import sys

import duckdb
import numpy as np
import pytest
from click.testing import CliRunner
from histories import conversions

import overlift
from benchmarks import promises, worlds
from overlift.cli import main
from overlift.engine.results import open_history
from overlift.engine.tables import fetch

PROMISE = ["promised_lift", "promised_low", "promised_high", "prob_better"]
LOWER = {"metrics": {"history 0": {"direction": "lower"}}}


@pytest.fixture(scope="module")
def revenue():
    return worlds.several_arms("heavy-tailed", 60, seed=1, binary=False).drop(columns="true_lift")


@pytest.fixture(scope="module")
def lower_history(revenue, tmp_path_factory):
    return overlift.build(revenue, tmp_path_factory.mktemp("lower"), select="arm_estimates", **LOWER).parent


def promise(tmp_path, text, *options):
    (tmp_path / "new.csv").write_text(text)
    result = CliRunner().invoke(main, ["promise", str(tmp_path / "new.csv"), "--format", "json", *map(str, options)])
    return json.loads(result.stdout) if result.exit_code == 0 else result.stderr


@pytest.mark.parametrize(
    ("world", "experiments"),
    [("no effects", 3000), ("normal", 500), ("heavy-tailed", 500), ("mostly null", 3000), ("faint", 3000)],
)
def test_intervals_cover_shipped_winners_and_chances_are_calibrated(world, experiments):
    """It takes thousands of experiments to tell faint effects from none."""
    (found,) = promises.measure(worlds.several_arms(world, experiments, 12_000 // experiments, seed=11))
    assert found["shipped"] > 60
    assert found["coverage"] >= 0.93
    assert found["width_ratio"] <= 1
    assert abs(found["bias"]) < 0.006
    assert found["all_arms_calibration_error"] < 0.05


def test_lower_is_better_is_higher_is_better_of_the_negative(revenue, lower_history, built):
    higher = built(revenue.assign(mean=-revenue["mean"]), select="arm_estimates").table("arm_estimates").df()
    lower = open_history(lower_history).table("arm_estimates").df()
    for ours, theirs in [
        *((lower[name], -higher[name]) for name in ("estimate", "promised_lift")),
        (lower.promised_low, -higher.promised_high),
        (lower.prob_better, higher.prob_better),
    ]:
        assert list(ours) == pytest.approx(list(theirs), abs=1e-4, nan_ok=True)


def test_the_command_repeats_arm_estimates_and_takes_the_historys_direction(revenue, lower_history, tmp_path):
    printed = promise(tmp_path, revenue.head(40).to_csv(index=False), "--history", lower_history)
    stored = {(row["experiment"], row["arm"]): row for row in fetch(open_history(lower_history).table("arm_estimates"))}
    whole = [row for row in printed if row["experiment"] != revenue.experiment[39]]
    assert len(whole) > 20
    for row in whole:
        names = ["is_best", "observed_lift", "method", *PROMISE]
        expected = stored[row["experiment"], row["arm"]]
        assert [row[name] for name in names] == pytest.approx([expected[name] for name in names], abs=1e-4)


@pytest.mark.parametrize("source", ["demo", "upworthy"])
def test_the_macro_repeats_arm_estimates_without_python(source, request):
    results = request.getfixturevalue(source)
    ((file,),) = results.sql("select path from duckdb_databases() where database_name = 'results'").fetchall()
    with duckdb.connect(file, read_only=True) as plain:
        rows = plain.sql("""
            with given as (
                select experiment, coalesce(kind, varied) as kind, has_control, started, list(arm) as names,
                    list(units) as units, list(conversions) as conversions
                from (from arms order by experiment, is_control desc, arm) join experiments using (experiment)
                where metric = 'conversion'
                group by all having count(adjustments) = 0 order by experiment limit 25
            )
            select macro, stored
            from given, promise(
                given.units, given.conversions,
                for_metric := 'conversion', for_kind := given.kind, has_control := given.has_control,
                for_date := given.started
            ) as macro, arm_estimates as stored
            where (stored.experiment, metric, arm) = (given.experiment, 'conversion', names[position])
        """).fetchall()
    assert len(rows) > 25
    for macro, stored in rows:
        names = ["observed_lift", "estimate", *PROMISE]
        assert [macro[name] for name in names] == pytest.approx([stored[name] for name in names], abs=2e-4)


@pytest.mark.parametrize("has_control", [True, False])
def test_the_macro_and_the_command_agree_at_tiny_counts(built_once, demo, tmp_path, has_control):
    random = np.random.default_rng(4)
    cases = [(random.integers(2, 10 ** random.integers(1, 4), arms), random.random()) for arms in [2, 3, 5] * 8]
    cases = [
        (units.tolist(), np.minimum(random.poisson(9 * size, len(units)), units).tolist()) for units, size in cases
    ]
    cases += [([300, 300], [0, 0]), ([300, 300], [0, 9]), ([5, 5], [5, 5]), ([300, 300], [4, 0]), ([300, 300], [5, 0])]
    export = "experiment,arm,units,conversions\n" + "".join(
        f"{case:02},{'control' if has_control and not arm else arm},{units},{hits}\n"
        for case, arms in enumerate(cases)
        for arm, (units, hits) in enumerate(zip(*arms, strict=True))
    )
    options = ["--no-control"] * (not has_control) + [f"--keep-arm={arm}" for arm in range(5)]
    printed = promise(tmp_path, export, "--history", built_once("demo", "demo"), *options)
    printed.sort(key=lambda row: (row["experiment"], row["arm"]))
    call = "from promise({}, {}, for_metric := 'conversion', has_control := {})"
    stored = [row for case in cases for row in fetch(demo.sql(call.format(*case, has_control)))]
    assert len(stored) > 40
    for ours, macro in zip(printed, stored, strict=True):
        names = ["observed_lift", *PROMISE]
        found, twin = (np.array([row[name] for name in names], dtype=float) for row in (ours, macro))
        assert found == pytest.approx(twin, rel=2e-3, abs=2e-4, nan_ok=True), ours


def test_the_macro_gives_the_same_digits_every_time(built_once):
    with open_history(built_once("demo", "demo")) as results:
        results.execute("set threads = 4")
        call = "from promise([9000, 9000, 8000, 700], [450, 500, 430, 44], for_metric := 'conversion')"
        assert len({tuple(results.execute(call).fetchall()) for _ in range(8)}) == 1


def test_a_constant_control_near_zero_gets_no_promise(revenue, lower_history, tmp_path):
    """Its error is borrowed from the other arm: sqrt(1.2 / 100) is ten times its mean."""
    export = "arm,units,mean,variance\ncontrol,100,-0.011,0\nb,100,0.2,1.2\n"
    (row,) = promise(tmp_path, export, "--history", lower_history)
    assert [row[name] for name in PROMISE[:3]] == [None] * 3
    (stored,) = fetch(open_history(lower_history).sql("from promise_means([100, 100], [-0.011, 0.2], [0, 1.2])"))
    assert stored["promised_lift"] is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("promise([100, 100], [5, 9])", "several metrics"),
        ("promise([100, 100], [5, 9], for_metric := 'clicks')", "no prior"),
        ("promise([100, 100], [5], for_metric := 'conversion')", "one length"),
        ("promise([100, 100], [5, 150], for_metric := 'conversion')", "between zero and the units"),
        ("promise([100, 100], [0.05, 0.06], for_metric := 'conversion')", "not rates"),
        ("promise([100, 0], [5, 0], for_metric := 'conversion')", "positive units"),
        ("promise_means([9, 9], [2, 3], [1, null], for_metric := 'revenue')", "variance"),
    ],
)
def test_the_macro_refuses_what_it_cannot_answer(demo, call, message):
    with pytest.raises(duckdb.Error, match=message):
        demo.sql(f"from {call}").fetchall()


def test_with_no_history_the_command_goes_by_public_experiments_and_says_so(tmp_path, built):
    best, other = promise(tmp_path, "arm,units,conversions\ncontrol,10000,500\na,10000,570\nb,10000,575\n")
    assert (best["arm"], best["method"]) == ("b", "default")
    assert best["observed_lift"] == pytest.approx(0.15)
    assert best["promised_low"] < other["promised_lift"] < best["promised_lift"] < 0.1
    assert "public experiments" in best["sentence"] and "no history" in best["sentence"]
    results = built(tmp_path / "new.csv", select="arm_estimates")
    for stored in (
        fetch(results.table("arm_estimates"))[2],
        *fetch(results.sql("from promise([1e4, 1e4, 1e4], [500, 570, 575])"))[1:],
    ):
        assert [stored[name] for name in PROMISE] == pytest.approx([best[name] for name in PROMISE], abs=1e-4)


def test_a_prior_for_another_metric_is_not_borrowed(tmp_path, lower_history):
    (row,) = promise(tmp_path, "arm,units,conversions\ncontrol,9000,500\na,9000,570\n", "--history", lower_history)
    assert row["method"] == "default"
    assert "is not a rate in the history" in row["sentence"]


def test_a_metric_of_another_name_takes_the_historys_only_when_told(tmp_path, lower_history):
    export = "metric,arm,units,mean,sd\nwait,control,9000,2,9\nwait,a,9000,1.9,9\n"
    (row,) = promise(tmp_path, export, "--history", lower_history)
    assert row["method"] == "default" and "--history-metric" in row["sentence"]
    (row,) = promise(tmp_path, export, "--history", lower_history, "--history-metric", "History 0")
    assert row["method"] == "overlift" and "lower is better" in row["sentence"]


@pytest.mark.parametrize(
    ("treatment", "caution"), [("8000,1.9", "Don't rely on"), ("9000,20", "implausible"), ("9000,1.9", None)]
)
def test_a_promise_leads_with_any_reason_to_doubt_it(tmp_path, lower_history, treatment, caution):
    (row,) = promise(tmp_path, f"arm,units,mean,sd\ncontrol,9000,2,9\na,{treatment},9\n", "--history", lower_history)
    assert caution in row["sentence"][:50] if caution else row["caution"] is None


def test_twymans_law_flags_a_tripled_rate_and_nothing_else(built):
    rates = 0.05 * np.c_[np.ones(300), np.random.default_rng(3).lognormal(0, 0.06, 300)]
    rates[7, 1] *= 3
    checks = built(conversions(rates, units=15_000, control=True), select="trust_checks").table("trust_checks")
    assert checks.filter("check_name = 'twyman' and verdict = 'warn'").select("experiment").fetchall() == [("e00007",)]


def test_a_zero_baseline_gets_no_relative_lift(tmp_path):
    assert promise(tmp_path, "arm,units,conversions\ncontrol,1000,1\na,1000,9\n")[0]["promised_lift"] is None
    (row,) = promise(tmp_path, "arm,units,conversions\ncontrol,1000,0\na,1000,10\n")
    assert row["observed_lift"] is None and row["promised_lift"] is None
    assert "too near zero" in row["sentence"]


def test_results_are_utf8_in_any_locale(tmp_path):
    (tmp_path / "new.csv").write_text("arm,units,conversions\ncontrol,9000,500\n\u65b0,9000,450\n", "utf-8")
    command = [sys.executable, "-m", "overlift", "promise", tmp_path / "new.csv"]
    run = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True)
    assert "\u65b0 showed \u221210.0%" in run.stdout.decode()


def test_negative_means_keep_their_sign(tmp_path):
    (row,) = promise(tmp_path, "arm,units,mean,sd\ncontrol,1000,-10,3\na,1000,-5,3\n")
    assert row["promised_lift"] == pytest.approx(0.5, abs=0.005)


def test_the_command_refuses_what_it_cannot_use(tmp_path):
    assert "two arms" in promise(tmp_path, "arm,units,conversions\ncontrol,1,0\na,1,1\n")
    assert "150" in promise(tmp_path, "arm,units,conversions\ncontrol,100,150\na,100,1\n")
    assert "There is no" in promise(tmp_path, "arm,units,conversions\ncontrol,90,5\na,90,9\n", "--history", tmp_path)


def test_on_upworthy_the_estimator_is_unbiased_and_leads_the_league(upworthy):
    league = {(row["slice"], row["estimator"]): row for row in fetch(upworthy.table("league"))}
    ours = league["all", "overlift"]
    assert abs(ours["relative_bias"]) < 0.005
    assert abs(league["significant", "overlift"]["relative_bias"]) < 0.015
    assert ours["excess_mse"] < 0.85 * league["all", "beta_binomial"]["excess_mse"]
    assert ours["error_ratio"] < 0.51
    for core in fetch(upworthy.table("estimators")):
        assert league[core["slice"], core["estimator"]]["excess_mse"] == pytest.approx(core["excess_mse"])
