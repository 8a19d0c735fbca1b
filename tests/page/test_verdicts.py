"""What the page, findings.json, the terminal and `promise` say of a result."""

import json

import duckdb
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from overlift.cli import main
from overlift.engine.results import open_history


@pytest.fixture
def say(tmp_path):
    """say(command, rows, *options) gives the terminal's output, on one line."""

    def run(command, rows, *options):
        pd.DataFrame(rows).to_csv(tmp_path / "test.csv", index=False)
        out = [] if command == "promise" else ["--out", str(tmp_path / "out")]
        result = CliRunner().invoke(main, [command, str(tmp_path / "test.csv"), *out, *options], catch_exceptions=False)
        assert "could not be" not in result.output
        return " ".join(result.output.split())

    return run


def arms(users, conversions, names=("control", "b"), **more):
    return {"variant": names, "users": users, "conversions": conversions, **more}


def test_an_untrusted_test_is_never_an_improvement(say, tmp_path):
    rows = arms([20_000, 18_000], [1000, 1200])
    report = say("report", rows)
    assert "Best arm on conversion: Can't be trusted" in report and "significant" not in report
    assert "Failed check: Sample ratio Units split 52.6/47.4" in report
    findings = json.loads((tmp_path / "out" / "findings.json").read_text("utf-8"))
    assert [row["result"] for row in findings["findings"]["readout"]] == ["control", "untrusted"]
    assert "Failed check in test: Sample ratio." in say("build", rows)
    assert "Don't rely on this experiment" in say("promise", rows)


@pytest.mark.parametrize(
    ("metric", "way", "verdict"),
    [("signup", "higher", "a significant improvement"), ("churn", "lower", "significantly worse")],
)
def test_a_verdict_says_which_way_is_good(say, tmp_path, metric, way, verdict):
    rows = arms([10_000] * 2, [500, 650], metric=metric)
    assert f"and {way} is better. That is {verdict}" in say("report", rows)
    findings = json.loads((tmp_path / "out" / "findings.json").read_text("utf-8"))
    assert findings["verdicts"][-1]["better"] == way
    assert f"({way} is better)" in say("promise", rows)


def test_among_peers_the_best_is_set_against_the_next(say):
    rows = arms([10_000] * 3, [400, 500, 600], names=["red", "green", "blue"])
    assert "“blue” is 20.0% ahead of “green”" in say("report", rows, "--no-control")
    assert "20.0% ahead of the next arm, green" in say("promise", rows, "--no-control")


def test_an_unequal_split_with_no_plan_is_said_to_be_assumed(say):
    rows = arms([20_000, 10_000], [1000, 600])
    for command in ("report", "promise"):
        said = say(command, rows)
        assert "a 66.7/33.3 split is assumed" in said and "deliberate" not in said


def test_strays_in_an_arm_planned_at_zero_warn_and_cannot_win(say):
    said = say("report", arms([10_000, 10_050, 3], [500, 600, 3], ["control", "b", "off"], planned_share=[50, 50, 0]))
    assert "Arm b wins" in said and "Warning: Sample ratio" in said and "3 units in off" in said


def test_a_flag_that_one_arm_lost_is_named_beside_the_result(say):
    converted = np.r_[np.arange(2000) % 5 == 0, np.arange(2000) % 5 == 0].astype(float)
    converted[:500] = np.nan
    said = say("report", {"user": range(4000), "variant": np.repeat(["control", "b"], 2000), "converted": converted})
    assert "See below: Empty values." in said and "converted is empty for 25.0% of arm control" in said


def snapshots(**new_units):
    """Every arm converts at 5% in the first week and 8% in the second."""
    rates = np.repeat([0.05, 0.08], 7)
    return pd.concat(
        pd.DataFrame(arms(np.cumsum(units), np.cumsum(units * rates).round().astype(int), arm, day=range(1, 15)))
        for arm, units in new_units.items()
    )


def test_a_ramp_in_cumulative_totals_is_no_win(say, tmp_path):
    rows = snapshots(control=np.repeat([9000, 5000], 7), b=np.repeat([1000, 5000], 7))
    said = say("report", rows, "--time-kind", "cumulative")
    assert "Nothing could be compared" in said and "biases cumulative totals" in said
    with open_history(tmp_path / "out") as results:
        assert results.sql("select lift, is_significant from comparisons").fetchall() == [(None, False)]
        assert results.table("effects").fetchall() == []
    assert "biases cumulative totals" in say("promise", rows, "--time-kind", "cumulative")


def test_an_arm_that_kept_pace_with_the_control_keeps_its_result(built):
    steady = np.repeat([4500, 3000], 7)
    rows = snapshots(control=steady, b=steady, c=np.repeat([1000, 3000], 7))
    results = built(rows, select="comparisons", time_kind="cumulative")
    assert results.sql("select arm, lift from comparisons").fetchall() == [("b", 0), ("c", None)]


def test_a_long_history_counts_each_check_and_its_macro_knows_its_kinds(say, tmp_path):
    random = np.random.default_rng(0)
    users = np.tile([10_000, 10_000], 40)
    users[1:16:2] = 9000
    rows = arms(users, random.binomial(users, 0.05), ["control", "b"] * 40, experiment=np.arange(80) // 2)
    said = say("build", rows | {"kind": ["layout"] * 78 + ["Pricing"] * 2})
    assert "Failed checks: Sample ratio (8)." in said
    with open_history(tmp_path / "out") as results:
        promise = "select promised_lift from promise([9000, 9000], [450, 500], for_kind := ?)"
        assert results.execute(promise, ["pricing"]).fetchall() == results.execute(promise, [None]).fetchall()
        with pytest.raises(duckdb.Error, match=r"no kind of test named typo\. It has: Pricing, layout\."):
            results.execute(promise, ["typo"]).fetchall()


def test_a_win_by_a_fall_names_its_metric(say):
    assert "wins on churn, by" in say("report", arms([10_000] * 2, [650, 500], metric="churn"))


def test_an_interval_that_leaves_out_zero_beside_no_win_says_why(say):
    """Against the control, z is 2.07: past 1.96, and short of Dunnett's 2.35 for three treatments."""
    rows = arms([10_000] * 4, [500, 566, 500, 500], names=["control", "b", "c", "d"])
    assert "once the number of arms and metrics" in say("report", rows)


GUARDED = ["--set", 'metrics.crash={role="guardrail", direction="lower"}']


def metrics(names=("control", "b"), experiment="e", users=10_000, **conversions):
    frames = (pd.DataFrame(arms(users, counts, names, metric=metric)) for metric, counts in conversions.items())
    return pd.concat(frames).assign(experiment=experiment)


def title(tmp_path):
    return json.loads((tmp_path / "out" / "findings.json").read_text("utf-8"))["openings"][0]["title"]


def test_an_arm_that_harms_a_guardrail_does_not_win(say, tmp_path):
    others = {f"step{number}": [900, 900] for number in range(5)}
    said = say("report", metrics(buy=[2000, 2300], crash=[100, 200], **others), *GUARDED, "--set", "alpha=0.1")
    assert title(tmp_path) == "Arm b is ahead on buy, but harms a guardrail: crash"
    assert title(tmp_path) in said and "wins" not in said
    assert "Best arm on crash: Worse" in said and "(90% interval: " in said


def test_harm_by_another_arm_is_told_beside_the_winner(say, tmp_path):
    said = say("report", metrics(["control", "b", "c"], buy=[2000, 2300, 2000], crash=[100, 100, 200]), *GUARDED)
    assert title(tmp_path) == "Arm b wins on buy, by +15.0%. Arm c harms a guardrail: crash"
    assert "Arm c is significantly worse." in said


def test_several_tests_tell_their_losses_and_harmed_guardrails(say, tmp_path):
    tests = [
        metrics(experiment=name, buy=[2000, 1700], crash=[100, crashes]) for name, crashes in (("x", 200), ("y", 99))
    ]
    say("report", pd.concat(tests), *GUARDED)
    assert title(tmp_path) == (
        "None of 2 experiments found a clear winner on buy, and 2 found a clear loss. 1 experiment harmed a guardrail"
    )


def test_where_every_treatment_is_worse_the_best_is_called_worse(say):
    said = say("report", arms([10_000] * 3, [1000, 850, 700], ["control", "b", "c"]))
    assert "Nothing wins, and Arm c is clearly worse" in said and "improvement" not in said
    assert "Best arm on conversion: Worse" in said and "That is significantly worse. Arm c is significantly" in said


def test_an_untrusted_test_that_harms_a_guardrail_wins_nothing(say):
    said = say("report", metrics(users=[10_000, 9000], buy=[2000, 2300], crash=[100, 200]), *GUARDED)
    assert "can't be trusted" in said and "wins" not in said and "significant" not in said
