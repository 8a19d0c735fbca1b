import json

import duckdb
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal, norm
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import power_proportions_2indep

from overlift.cli import main


def run(options):
    return CliRunner().invoke(main, ["plan", *options.split()])


def looks(options):
    result = run(f"{options} --format json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def plan(options):
    return looks(options)[-1]


def test_triggering_shrinks_the_test():
    assert plan("--baseline 5% --lift 5%")["treatment_units"] == pytest.approx(122_000, abs=500)
    triggered = plan("--baseline 0.5 --lift 0.05 --trigger-rate 10% --daily-units 10000")
    assert triggered["treatment_units"] == pytest.approx(6_300, abs=50)
    assert triggered["units_to_assign"] == 20 * triggered["treatment_units"]
    assert triggered["days"] == 13


@settings(max_examples=8)
@given(st.floats(0.01, 0.6), st.sampled_from([-0.2, -0.02, 0.03, 0.3]), st.floats(0.1, 0.9))
def test_units_give_the_power_and_lead_back_to_the_lift(rate, lift, share):
    sized = plan(f"--baseline {rate} --lift {lift} --control-share {share} --power 0.9")
    control, treatment = sized["control_units"], sized["treatment_units"]
    power = power_proportions_2indep(rate * lift, rate, treatment, control / treatment).power
    assert power == pytest.approx(0.9, abs=0.003)
    direction = "--lower-is-better" if lift < 0 else ""
    units = f"--units {(control + treatment) // 2} --control-share {share}"
    assert plan(f"--baseline {rate} {units} --power 0.9 {direction}")["lift"] == pytest.approx(lift, rel=0.01)


@pytest.mark.parametrize(("sided", "alternative"), [(2, "two-sided"), (1, "larger")])
def test_a_mean_matches_statsmodels(sided, alternative):
    expected = NormalIndPower().solve_power(0.6 / 50, None, 0.05, 0.8, alternative=alternative)
    sized = plan(f"--baseline 20 --sd 50 --lift 3% --sided {sided}")
    assert sized["control_units"] == pytest.approx(expected, abs=2)


def test_lift_and_units_give_power():
    expected = power_proportions_2indep(0.0025, 0.05, 30_000).power
    assert plan("--baseline 5% --lift 5% --units 30000")["power"] == pytest.approx(expected)


def test_several_arms_hold_alpha_together():
    bound = plan("--baseline 5% --lift 5% --arms 4")["z_bound"]
    comparisons = multivariate_normal(cov=(np.eye(3) + 1) / 2, seed=0)
    assert comparisons.cdf([bound] * 3, lower_limit=[-bound] * 3) == pytest.approx(0.95, abs=2e-4)


def test_sequential_sizes_match_rpact():
    last = plan("--fractions 0.3,1 --boundary pocock")
    found = [last[name] for name in ("z_bound", "inflation", "expected_without_effect", "expected_with_effect")]
    assert found == pytest.approx([2.20628, 1.14516, 1.12323, 0.91560], abs=1e-5)


def test_a_sequential_plan_has_its_power_and_size_when_run():
    rows = looks("--baseline 10% --lift 10% --looks 4 --boundary ld_pocock")
    units = np.array([row["units_so_far"] // 2 for row in rows])
    random, new_units = np.random.default_rng(0), np.diff(units, prepend=0)
    control, treatment = (random.binomial(new_units, rate, (50_000, 4)).cumsum(axis=1) / units for rate in (0.1, 0.11))
    pooled = (control + treatment) / 2
    crossed = (treatment - control) / np.sqrt(2 * pooled * (1 - pooled) / units) > [row["z_bound"] for row in rows]
    used = 2 * units[np.where(crossed.any(axis=1), crossed.argmax(axis=1), -1)]
    assert crossed.any(axis=1).mean() == pytest.approx(0.8, abs=0.006)
    assert used.mean() == pytest.approx(rows[0]["expected_units_with_effect"], rel=0.01)


@pytest.fixture
def history(tmp_path):
    with duckdb.connect(tmp_path / "results.duckdb") as connection:
        connection.execute("""
            create table run as select 1 as format_version;
            create table metrics as
                select *, true as is_binary, 1 as direction
                from (values ('rare', 2), ('orders', 1)) v(metric, position);
            create macro prior_stretch(baseline, typical, elasticity) as pow(baseline / typical, elasticity);
            create table priors as select *, 0.2e0 as typical_baseline, -0.5e0 as elasticity from (values
                ('orders', null, 0e0, 0e0, 0.6e0), ('orders', null, -0.005, 0.015, 0.3),
                ('orders', null, 0, 0.075, 0.1), ('orders', 'copy', 0, 1, 1)
            ) v(metric, kind, centre, spread, weight)
        """)
    return tmp_path


def test_a_fall_is_not_planned_with_a_prior_for_rises(history):
    options = ["plan", "--baseline", "5%", "--lift", "-5%", "--history", str(history)]
    assert "Higher is better for 'orders'" in CliRunner().invoke(main, options).stderr


def test_the_outlook_matches_a_simulation(history):
    outlook = plan(f"--baseline 5% --units 20000 --history {history}")
    # A quarter of the typical baseline doubles the lifts.
    random, error = np.random.default_rng(0), np.sqrt(2 * 0.95 / 0.05 / 20_000)
    kinds = random.choice(3, 1_000_000, p=[0.6, 0.3, 0.1])
    true = random.normal(np.array([0, -0.01, 0])[kinds], np.array([0, 0.03, 0.15])[kinds])
    seen = random.normal(true, error)
    wins = seen > norm.ppf(0.975) * error
    assert outlook["chance_of_win"] == pytest.approx(wins.mean(), rel=0.015)
    assert outlook["chance_of_real_win"] == pytest.approx((wins & (true > 0)).mean(), rel=0.015)
    assert outlook["exaggeration"] == pytest.approx(seen[wins].mean() / true[wins].mean(), rel=0.015)


@pytest.mark.parametrize(("metric", "cause"), [("rare", "too few"), ("clicks", "no metric 'clicks'")])
def test_a_metric_without_a_prior_is_refused(history, metric, cause):
    assert cause in run(f"--baseline 5% --lift 5% --history {history} --metric {metric}").stderr


def test_a_mean_is_not_planned_with_a_rates_prior(history):
    assert "is a rate" in run(f"--baseline 20 --sd 50 --lift 5% --history {history}").stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "Give --baseline"),
        ("--baseline 5%", "Give --lift"),
        ("--baseline 5 --lift 5%", "not a rate"),
        ("--baseline 5% --lift 5", "ambiguous"),
        ("--baseline nan --lift 5%", "not a number"),
        ("--baseline 5% --lift 0", "other than 0"),
        ("--baseline 90% --lift 20%", "outside 0 to 1"),
        ("--baseline 99% --units 10", "so few units"),
        ("--baseline 5% --lift 1e-12", "larger --lift"),
        ("--fractions 0.3,0.6", "the last of them 1"),
        ("--fractions 0.6,0.3,1", "must rise"),
        ("--looks 3 --boundary wang_tsiatis", "parameter"),
    ],
)
def test_bad_requests_are_refused(options, cause):
    result = run(options)
    assert result.exit_code != 0
    assert cause in result.stderr


def test_the_table_is_readable():
    lines = run("--baseline 5% --lift 5% --looks 2").stdout.splitlines()
    assert lines[0].split() == ["Lift", "to", "detect", "+5.0%"]
    assert lines[-3].split() == ["look", "fraction", "units_so_far", "z_bound", "p_bound"]
