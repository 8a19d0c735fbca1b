import json
import math
import subprocess
import sys
from functools import cache

import duckdb
import histories
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import binom, fisher_exact, multivariate_normal, norm
from statsmodels.stats.power import NormalIndPower, TTestIndPower
from statsmodels.stats.proportion import power_proportions_2indep, proportions_ztest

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
    # statsmodels gives normal theory's power, which is the readout's only at large counts.
    assume(min(control, treatment) * min(rate, 1 - rate, rate * (1 + lift), 1 - rate * (1 + lift)) > 205)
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


@cache
def readout_p(hits, units, other_hits, other_units):
    pooled = (hits + other_hits) / (units + other_units)
    if min(units, other_units) * min(pooled, 1 - pooled) < 25:
        return fisher_exact([[hits, units - hits], [other_hits, other_units - other_hits]]).pvalue
    return proportions_ztest([hits, other_hits], [units, other_units])[1]


def enumerated_wins(rate, lift, control, treatment, alpha=0.05):
    """The chance of a significant result in the lift's direction, table by table."""
    chances = np.outer(
        binom.pmf(range(control + 1), control, rate), binom.pmf(range(treatment + 1), treatment, rate * (1 + lift))
    )
    return sum(
        chances[old, new]
        for old, new in np.argwhere(chances > 1e-6).tolist()
        if (new / treatment - old / control) * lift > 0 and readout_p(old, control, new, treatment) < alpha
    )


@pytest.mark.parametrize(
    ("rate", "options"),
    [
        (0.01, "--lift 300%"),
        (0.01, "--lift -90%"),
        (0.99, "--lift 1%"),
        (0.2, "--lift 300%"),
        (0.02, "--lift 300% --control-share 80%"),
        (0.02, "--lift 300% --sided 1"),
        (0.01, "--units 200"),
        (0.0001, "--units 50"),
        (0.1, "--units 100 --lower-is-better"),
    ],
)
def test_few_conversions_get_the_power_of_the_readouts_test_and_no_more(rate, options):
    sized, alpha = plan(f"--baseline {rate} {options}"), 0.1 if "--sided 1" in options else 0.05
    lift, control, treatment = sized["lift"], sized["control_units"], sized["treatment_units"]
    assert enumerated_wins(rate, lift, control, treatment, alpha) > 0.799
    if "--units" in options:
        assert enumerated_wins(rate, lift * 0.99, control, treatment, alpha) < 0.8
    else:
        assert enumerated_wins(rate, lift, control - control // treatment, treatment - 1, alpha) < 0.8


@pytest.mark.parametrize(("rate", "lift", "units"), [(0.01, 3, 200), (0.4, 0.5, 50)])
def test_the_power_at_few_conversions_is_that_of_every_table(rate, lift, units):
    found = plan(f"--baseline {rate} --lift {lift:.0%} --units {units}")["power"]
    assert found == pytest.approx(enumerated_wins(rate, lift, units, units), abs=5e-4)


def test_a_mean_with_few_units_matches_the_t_test():
    # Between equal arms Welch's test is all but Student's.
    student = TTestIndPower()
    assert plan("--baseline 20 --sd 10 --lift 25%")["control_units"] == math.ceil(
        student.solve_power(0.5, None, 0.05, 0.8)
    )
    assert student.power(plan("--baseline 20 --sd 10 --units 15")["lift"] * 2, 15, 0.05) == pytest.approx(
        0.8, abs=0.003
    )
    found = plan("--baseline 20 --sd 10 --lift 50% --units 15")["power"]
    assert found == pytest.approx(student.power(1, 15, 0.05), abs=0.003)


@pytest.mark.parametrize(
    ("baseline", "sd", "options"),
    [(0.02, None, "--lift 300% --arms 4"), (20, 2, "--units 3"), (20, 2, "--units 20 --control-share 90%")],
)
def test_a_small_plan_has_its_power_in_a_build(built, baseline, sd, options):
    sized = plan(f"--baseline {baseline} {options} {f'--sd {sd}' if sd else ''}")
    treatments = (sized["total_units"] - sized["control_units"]) // sized["treatment_units"]
    units = [sized["control_units"]] + [sized["treatment_units"]] * treatments
    truth = [baseline] + [baseline * (1 + sized["lift"])] * treatments
    shape = {"experiments": 4000, "units": units, "control": True}
    frame = histories.means(truth, sd, **shape) if sd else histories.conversions(truth, **shape)
    found = histories.row(
        built(frame, select="comparisons"), "select avg(is_significant::int) as power from comparisons"
    )
    assert found["power"] == pytest.approx(0.8, abs=0.02)


def test_a_small_sequential_plan_inflates_the_one_look_size():
    once, last = (plan(f"--baseline 1% --lift 300% {looks}") for looks in ("", "--looks 3 --boundary pocock"))
    assert last["control_units"] == math.ceil(once["control_units"] * last["inflation"])


def test_a_large_plan_imports_no_numerical_library():
    script = """
import sys
from overlift.cli import main
main(["plan", "--baseline", "5%", "--lift", "5%"], standalone_mode=False)
assert not {"numpy", "scipy", "pyarrow", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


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
            create table models as from (values ('metrics'), ('priors')) v(name);
            create table priors as select *, 0.2e0 as typical_baseline, -0.5e0 as elasticity,
                0.5e0 as shared, 99 as experiments from (values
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


def test_the_outlook_at_few_conversions_is_that_of_fishers_test(history):
    outlook, random = plan(f"--baseline 2% --units 300 --history {history}"), np.random.default_rng(0)
    kinds = random.choice(3, 400_000, p=[0.6, 0.3, 0.1])
    true = np.sqrt(10) * random.normal(np.array([0, -0.005, 0])[kinds], np.array([0, 0.015, 0.075])[kinds])
    hits = random.binomial(300, 0.02 * (1 + np.outer(true, [-0.5, 0.5])))
    tables, times = np.unique(hits, axis=0, return_counts=True)
    wins = [new > old and readout_p(old, 300, new, 300) < 0.05 for old, new in tables.tolist()]
    assert outlook["chance_of_win"] == pytest.approx(np.average(wins, weights=times), rel=0.1)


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
