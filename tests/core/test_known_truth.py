"""Whole builds on simulated histories."""

import numpy as np
import pandas as pd
import pytest
from histories import conversions, means, row, rows
from scipy import stats

from overlift.reporting.claims import curse_grade

HALF = "from curse where selection_share = 0.5 and slice = 'all'"


@pytest.mark.parametrize("control", [False, True])
@pytest.mark.parametrize(
    "history", [lambda **how: conversions([0.05] * 4, **how), lambda **how: means([5.0] * 4, **how)]
)
def test_with_identical_arms_the_held_out_lift_is_zero(built, history, control):
    curse = row(built(history(experiments=1500, control=control), select="curse"), HALF)
    assert curse["apparent_lift_low"] > 0.03
    assert curse["held_out_lift"] == pytest.approx(0, abs=0.006)
    assert curse["share_lost"] == pytest.approx(1, abs=0.08)
    assert curse["wins_again"] == pytest.approx(0.25, abs=0.025)


def test_a_planted_lift_is_found(built):
    results = built(conversions([0.05, 0.05, 0.07], units=20_000, control=True), select=["curse", "power_summary"])
    curse = row(results, HALF)
    assert (curse["apparent_lift"], curse["held_out_lift"]) == pytest.approx((0.4, 0.4), abs=0.012)
    assert curse["wins_again"] > 0.99
    assert row(results, "from power_summary")["powered_share"] > 0.99


def test_where_lower_is_better_the_lowest_arm_wins(built):
    history = means([10.0, 12.0, 6.0], control=True).assign(metric="delay")
    curse = row(built(history, select="curse", metrics={"delay": {"direction": "lower"}}), HALF)
    assert curse["held_out_lift"] == pytest.approx(0.4, abs=0.005)


def test_significant_winners_are_those_that_the_readout_would_pass(built):
    # Under the null, Dunnett's two-sided test passes the best treatment half as often as alpha.
    curse = row(built(means([5.0] * 5, experiments=3000, control=True), select="curse"), HALF)
    assert curse["significant_share"] == pytest.approx(0.025, abs=0.004)


def test_no_share_is_lost_of_a_lift_that_is_not_there(built):
    curse = row(built(conversions([0.06, 0.05], control=True), select="curse"), HALF)
    assert curse["apparent_lift"] < 0
    assert curse["share_lost"] is None


def test_the_intervals_cover_the_truth_in_small_histories(built):
    # Each metric is a history of its own: thirty experiments with no effects.
    histories = [means([5.0] * 3, experiments=30, seed=seed).assign(metric=f"m{seed}") for seed in range(200)]
    covered = row(
        built(pd.concat(histories), select="curse"),
        f"""select avg((0 between held_out_lift_low and held_out_lift_high)::int) held_out,
            avg((1 between share_lost_low and share_lost_high)::int) lost,
            avg((0 between pooled_held_out_lift_low and pooled_held_out_lift_high)::int) pooled,
            avg((1 / 3 between wins_again_low and wins_again_high)::int) again
        {HALF}""",
    )
    # Three standard errors either side of 94%, for 200 histories.
    assert all(0.89 <= rate <= 0.99 for rate in covered.values()), covered


def test_nulls_of_means_restate_normal_theory(built):
    results = built(means([5.0, 5.0], units=8000), select=["peeking_null", "identical_arms"])
    rates = {(each["rule"], each["looks"]): each["false_positive_rate"] for each in rows(results, "from peeking_null")}
    # Armitage, McPherson and Rowe (1969): the chance of a false positive with repeated 5% tests.
    repeated = {1: 0.05, 2: 0.083, 5: 0.142, 10: 0.193, 20: 0.248}
    for looks, expected in repeated.items():
        assert rates["peek_every_look", looks] == pytest.approx(expected, abs=0.007)
        for rule in ("fixed_horizon", "obrien_fleming", "pocock"):
            assert rates[rule, looks] == pytest.approx(0.05, abs=0.004)
        assert rates["msprt", looks] < 0.05
    arms = rows(results, "from identical_arms")
    assert [each["arms"] for each in arms] == list(range(2, 13))
    for each in arms:
        normals = np.random.default_rng(0).normal(size=(100_000, each["arms"]))
        best = (normals.max(axis=1) - normals.mean(axis=1)) / np.sqrt(1 - 1 / each["arms"])
        assert each["significant_rate"] == pytest.approx((best > stats.norm.ppf(0.975)).mean(), abs=0.014)
        assert each["corrected_rate"] == pytest.approx(0.05, abs=0.007)


def test_with_no_effects_a_declared_direction_holds_half_the_time(built):
    pairs = built(means([5.0] * 3, experiments=2000), select="peeking_pairs")
    peeking = row(pairs, "from peeking_pairs where rule = 'peek_every_look'")
    assert (peeking["declares"], peeking["direction_holds"]) == pytest.approx((0.193, 0.5), abs=0.02)
    assert peeking["share_lost"] == pytest.approx(1, abs=0.03)


def test_five_experiments_get_a_readout_and_reasons(built):
    results = built(conversions([0.05, 0.06], experiments=5, control=True))
    assert len(rows(results, "from comparisons")) == 5
    for table in ("curse", "estimators", "peeking_null", "peeking_pairs", "identical_arms"):
        assert rows(results, f"from {table}") == []
        assert "at least 20 experiments" in row(results, f"from models where name = '{table}'")["skipped_reason"]


def test_the_share_lost_by_a_few_significant_winners_is_covered_and_never_said_to_hold(built):
    # Nothing differs, so all of the lift is lost. Sizes vary widely, which makes the medians' intervals lopsided.
    units = np.round(10 ** np.random.default_rng(2).uniform(3, 5.3, (120 * 100, 1))).astype(int)
    history = conversions([0.05, 0.05], 120 * 100, units, control=True)
    results = built(history.assign(metric=[f"m{n}" for n in history.index // 200]), select="curse")
    curses = rows(results, "from curse where slice = 'significant' and share_lost is not null")
    assert len(curses) > 300
    assert all(each["share_lost_low"] <= each["share_lost"] <= each["share_lost_high"] for each in curses)
    assert np.mean([each["share_lost_low"] <= 1 <= each["share_lost_high"] for each in curses]) > 0.91
    assert not {"holds", "mostly_holds"} & set(map(curse_grade, curses))
