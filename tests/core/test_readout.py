"""`comparisons` against SciPy, statsmodels and tea-tasting, and against simulated truth."""

import numpy as np
import pandas as pd
import pytest
import tea_tasting as tt
from histories import conversions, means, row, rows
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest


@pytest.fixture
def readout(built):
    return lambda frame, **settings: built(frame, select="comparisons", **settings)


def counts(*experiments):
    """Each experiment is (control's conversions, units, treatment's conversions, units)."""
    listed = [
        (f"e{number:03}", arm, *pair)
        for number, each in enumerate(experiments)
        for arm, pair in (("control", each[:2]), ("challenger", each[2:]))
    ]
    return pd.DataFrame(listed, columns=["experiment", "arm", "conversions", "units"])


def test_large_counts_match_statsmodels(readout):
    got = row(readout(counts((500, 10_000, 290, 5000))), "from comparisons")
    assert (got["arm"], got["lift"]) == ("challenger", pytest.approx(0.16))
    assert got["p_value"] == pytest.approx(proportions_ztest([290, 500], [5000, 10_000])[1])
    newcombe = confint_proportions_2indep(290, 5000, 500, 10_000, method="newcomb")
    assert (got["difference_low"], got["difference_high"]) == pytest.approx(newcombe)
    score = confint_proportions_2indep(290, 5000, 500, 10_000, compare="ratio", method="score")
    assert (1 + got["lift_low"], 1 + got["lift_high"]) == pytest.approx(score, abs=1e-3)


def test_tiny_counts_get_fishers_test(readout):
    random = np.random.default_rng(5)
    tables = [(0, 1000, 10, 1000), (100, 100, 100, 10**6), (995, 1000, 2000, 2000), (0, 50, 0, 50)]
    tables += [(random.integers(12), random.integers(12, 400), random.integers(12), 40) for _ in range(60)]
    got = rows(readout(counts(*tables)), "from comparisons order by experiment")
    expected = [stats.fisher_exact([[a, n - a], [b, m - b]]).pvalue for a, n, b, m in tables]
    assert [each["p_value"] for each in got] == pytest.approx(expected, rel=1e-6)


def test_no_conversions_in_the_control_gives_a_difference_and_no_lift(readout):
    got = row(readout(counts((0, 1000, 10, 1000))), "from comparisons")
    assert (got["difference"], got["p_value"]) == pytest.approx((0.01, 0.0019), abs=5e-5)
    assert got["is_significant"]
    assert (got["lift"], got["lift_low"], got["lift_high"]) == (None, None, None)
    assert "too near zero" in got["note"]


def test_one_unit_an_arm_gets_no_inference_and_the_others_go_on(readout):
    lone, other = rows(readout(counts((0, 1, 1, 1), (10, 100, 30, 100))), "from comparisons")
    assert (lone["p_value"], lone["is_significant"]) == (None, False)
    assert "one unit" in lone["note"]
    assert other["is_significant"]


def test_a_rise_from_a_negative_mean_is_a_positive_lift(readout):
    frame = pd.DataFrame({"arm": ["control", "b"], "units": 400, "mean": [-10, -5], "variance": 25})
    got = row(readout(frame), "from comparisons")
    assert (got["difference"], got["lift"], got["is_improvement"]) == (5, 0.5, True)
    assert 0.4 < got["lift_low"] < 0.5 < got["lift_high"] < 0.6


def test_means_match_welch(readout):
    random = np.random.default_rng(6)
    control, treated = random.normal(10, 1, 12), random.normal(11, 3, 7)
    frame = pd.DataFrame({"arm": ["control"] * 12 + ["b"] * 7, "spend": np.r_[control, treated]})
    got, welch = row(readout(frame), "from comparisons"), stats.ttest_ind(treated, control, equal_var=False)
    assert got["p_value"] == pytest.approx(welch.pvalue)
    assert (got["difference_low"], got["difference_high"]) == pytest.approx(tuple(welch.confidence_interval()))


def test_several_treatments_match_scipys_dunnett(readout):
    random = np.random.default_rng(7)
    sizes, shifts = {"control": 9000, "b": 3000, "c": 6000, "d": 12_000}, [0, 0.04, 0.04, 0.01]
    samples = [
        10 + shift + stats.zscore(random.normal(size=n)) for n, shift in zip(sizes.values(), shifts, strict=True)
    ]
    frame = pd.DataFrame({"arm": np.repeat(list(sizes), list(sizes.values())), "spend": np.concatenate(samples)})
    got = [each["p_adjusted"] for each in rows(readout(frame), "from comparisons")]
    assert got == pytest.approx(stats.dunnett(*samples[1:], control=samples[0], rng=1).pvalue, abs=5e-4)


def test_cuped_and_ratios_match_tea_tasting(readout):
    users = pd.DataFrame(tt.make_users_data(rng=8, n_users=6000, covariates=True).to_pydict())
    metrics = {
        "revenue": {"pre_period": "revenue_covariate"},
        "orders": {"denominator": "sessions", "role": "driver"},
    }
    got = {
        each["metric"]: each
        for each in rows(readout(users, metrics=metrics, control="0", only_metrics=list(metrics)), "from comparisons")
    }
    theirs = tt.Experiment(
        revenue=tt.Mean("revenue", "revenue_covariate"), orders=tt.RatioOfMeans("orders", "sessions")
    ).analyze(users)
    for metric, expected in theirs.items():
        ours = [got[metric][name] for name in ("lift", "lift_low", "lift_high", "p_value")]
        wanted = (
            expected.rel_effect_size,
            expected.rel_effect_size_ci_lower,
            expected.rel_effect_size_ci_upper,
        )
        assert ours == pytest.approx([*wanted, expected.pvalue], abs=1e-3)


def days(*listed):
    return pd.DataFrame(listed, columns=["time", "arm", "conversions", "units"])


def test_simpsons_paradox_shows_the_mantel_haenszel_lift(readout):
    frame = days(
        ("2026-01-02", "control", 20_000, 990_000),
        ("2026-01-02", "b", 230, 10_000),
        ("2026-01-03", "control", 5000, 500_000),
        ("2026-01-03", "b", 6000, 500_000),
    )
    got = row(readout(frame, time_kind="cohort"), "from comparisons")
    table = StratifiedTable([[[230, 9770], [20_000, 970_000]], [[6000, 494_000], [5000, 495_000]]])
    assert got["lift"] == pytest.approx(table.riskratio_pooled - 1)
    assert got["lift"] == pytest.approx(0.195, abs=5e-4)


def test_an_arm_that_stops_early_costs_the_others_nothing(readout):
    both = [(1, "control", 300, 1000), (1, "b", 330, 1000), (2, "control", 500, 5000), (2, "b", 600, 5000)]
    results = readout(days(*both, (1, "c", 200, 500)), time_kind="cohort")
    b, c = results.sql("select difference, standard_error, lift, p_value from comparisons order by arm").fetchall()
    # Weights of 500 and 2,500 for b. Each period's variances are over n - 1.
    noise = (0.21 + 0.2211) / 999 / 36 + (0.09 + 0.1056) / 4999 * 25 / 36
    assert b[:2] == (pytest.approx(0.03 / 6 + 0.02 * 5 / 6), pytest.approx(noise**0.5, rel=0.05))
    assert c[2:] == (
        pytest.approx(0.4 / 0.3 - 1),
        pytest.approx(2 * stats.norm.sf(0.1 / (0.21 / 999 + 0.24 / 499) ** 0.5), rel=0.1),
    )


def test_a_day_with_one_arm_is_left_out_of_the_effect(readout):
    frame = days((1, "control", 300, 1000), (1, "b", 0, 0), (2, "control", 50, 500), (2, "b", 60, 500))
    got = row(readout(frame, time_kind="cohort"), "from comparisons")
    assert (got["lift"], got["adjustments"]) == (pytest.approx(0.2), "strata")


def skewed(seed):
    """Revenue that 3% of units have, in a 90/10 split."""
    random, listed = np.random.default_rng(seed), []
    for number in range(4000):
        for arm, units in (("control", 4500), ("b", 500)):
            spend = random.lognormal(3, 1, random.binomial(units, 0.03))
            listed.append((str(number), arm, units, spend.sum(), (spend**2).sum()))
    return pd.DataFrame(listed, columns=["experiment", "arm", "units", "total", "total_squares"])


def staggered(seed, control="control"):
    """The rate triples on the second day, when one treatment stops and another starts."""
    plan = [(1, "control", 3000), (1, "a", 3000), (1, "b", 500), (2, "control", 2000), (2, "b", 2000), (2, "c", 4000)]
    frame = pd.DataFrame(
        [(n, *each) for n in range(4000) for each in plan], columns=["experiment", "cohort", "arm", "units"]
    )
    return frame.assign(
        conversions=np.random.default_rng(seed).binomial(frame.units, 0.1 * frame.cohort - 0.05),
        arm=frame.arm.replace("control", control),
    )


def mostly_empty(seed):
    """Unit rows whose revenue is empty nine times in ten."""
    random, row = np.random.default_rng(seed), np.arange(4000 * 600)
    revenue = np.where(random.random(len(row)) < 0.1, random.lognormal(3, 0.7, len(row)), np.nan)
    return pd.DataFrame({"experiment": row // 600, "is_control": row % 2 == 0, "arm": row % 2, "revenue": revenue})


NULLS = {
    "mostly empty revenue": lambda: mostly_empty(4),
    "staggered arms": lambda: staggered(3),
    "staggered arms with no control": lambda: staggered(3, "old").query("arm != 'a'").assign(is_control=False),
    "rare conversions": lambda: conversions([0.004] * 2, 4000, 1000, control=True),
    "90/10 conversions": lambda: conversions([0.03] * 2, 4000, [9000, 1000], control=True),
    "five arms": lambda: conversions([0.05] * 5, 4000, control=True),
    "no control": lambda: conversions([0.05] * 5, 4000),
    "small means": lambda: means([50.0] * 3, [5, 10, 20], 4000, [8, 20, 12], control=True),
    "means with no control": lambda: means([50.0] * 4, 10, 4000, 200),
    "skewed 90/10 means": lambda: skewed(2),
    "four metrics": lambda: pd.concat(
        conversions([0.1] * 3, 4000, seed=seed, control=True).assign(metric=f"m{seed}") for seed in range(4)
    ),
}


@pytest.mark.parametrize("name", NULLS)
def test_tests_and_intervals_hold_their_level_when_nothing_differs(readout, name):
    rates = row(
        readout(NULLS[name]()),
        """select avg((p_value < 0.05)::int) raw,
            count(distinct experiment) filter (is_significant) / count(distinct experiment) corrected,
            avg((0 not between difference_low and difference_high)::int) difference,
            avg((0 not between lift_low and lift_high)::int) lift
        from comparisons""",
    )
    # Three standard errors above 5%, for 4,000 experiments.
    assert all(0.005 < rate < 0.0605 for rate in rates.values()), rates


@pytest.mark.parametrize(
    "history",
    [conversions([0.02, 0.03], 4000, 1500, control=True), means([-2.0, -1.0], 10, 4000, 2500, control=True)],
)
def test_the_interval_covers_a_true_lift(readout, history):
    covered = row(readout(history), "select avg((0.5 between lift_low and lift_high)::int) c from comparisons")
    assert covered["c"] == pytest.approx(0.95, abs=0.011)


def test_intervals_are_at_the_level_that_alpha_sets(readout):
    results = readout(counts((500, 10_000, 557, 10_000)), alpha=0.1)
    got = row(results, "from comparisons")
    newcombe = confint_proportions_2indep(557, 10_000, 500, 10_000, method="newcomb", alpha=0.1)
    assert (got["difference_low"], got["difference_high"]) == pytest.approx(newcombe)
    assert got["is_significant"] and got["lift_low"] > 0
    note = row(results, "from duckdb_columns() where table_name = 'comparisons' and column_name = 'lift_low'")
    assert "90% interval" in note["comment"]


def with_pre_period(scale, shift, is_ratio, experiments=1500, units=200):
    """Spend averages 10 and has a correlation of 0.98 with its past. Treatment scales it, and then shifts it."""
    random, index = np.random.default_rng(9), np.arange(experiments * units)
    past = random.normal(10, 5, len(index))
    spend = 10 + 0.98 * (past - 10) + random.normal(0, 5 * np.sqrt(1 - 0.98**2), len(index))
    frame = pd.DataFrame({"experiment": index // units, "arm": np.where(index % 2, "b", "a"), "past": past})
    frame["spend"] = np.where(index % 2, scale * spend + shift, spend)
    return frame.assign(visits=random.binomial(1, 0.5, len(index)) + 20) if is_ratio else frame


@pytest.mark.parametrize(
    ("scale", "shift", "is_ratio", "has_control"),
    [(1, 5, False, True), (1.5, 0, False, True), (1, 5, True, True), (1, 5, False, False), (1.5, 0, True, False)],
)
def test_cupeds_interval_covers_a_large_lift(readout, scale, shift, is_ratio, has_control):
    metrics = {"spend": {"pre_period": "past"} | ({"denominator": "visits"} if is_ratio else {})}
    control = {"control": "a"} if has_control else {"no_control": True}
    results = readout(with_pre_period(scale, shift, is_ratio), metrics=metrics, only_metrics=["spend"], **control)
    truth = 15 / 10 - 1 if has_control else 15 / 12.5 - 1
    got = row(results, f"select avg(({truth} between lift_low and lift_high)::int) c from comparisons where arm = 'b'")
    assert got["c"] == pytest.approx(0.95, abs=0.017)
    slope = 0.98 * (1 + scale) / 2 / (20.5 if is_ratio else 1)
    shared = row(results, "select avg(level_error) e from estimates")
    assert shared["e"] == pytest.approx(slope * 5 / np.sqrt(200), rel=0.01)
