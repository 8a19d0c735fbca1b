"""Single models on small fixtures, with values worked out by hand or by SciPy."""

import numpy as np
import pytest
from scipy import optimize, stats

from overlift.stats.shrinkage import fit_concentration

TESTS = range(1, 13)


def lineups(**columns):
    common = {"metric": "m", "direction": 1, "has_lift": True, "has_level": True, "arms": 2}
    return [{"lineup": test, "experiment": f"e{test}", "half": test % 2} | common | columns for test in TESTS]


def test_the_curse_takes_medians_over_decisions_not_over_experiments(run_model):
    lifts = [
        {
            "lineup": test, "selection_share": 0.5, "is_significant": apparent == 0.9, "wins_again": again,
            "selected_baseline": 1.0, "selected_difference": apparent,
            "held_out_baseline": 1.0, "held_out_difference": held_out,
        }
        for test in TESTS
        for apparent, held_out, again in [(0.1, 0.0, False), (0.2, 0.05, True), (0.2, 0.05, False), (0.9, 0.3, True)]
    ]  # fmt: skip
    experiments = [
        {"experiment": f"e{test}", "varied": "image" if test < 3 else "headline", "kind": "k"} for test in TESTS
    ]
    curse = run_model("curse", winner_lifts=lifts, history_lineups=lineups(), experiments=experiments)
    by_slice = {(each["slice"], each["level"]): each for each in curse}
    names = ("apparent_lift", "held_out_lift", "share_lost", "wins_again", "significant_share", "pooled_apparent_lift")
    assert [by_slice["all", None][name] for name in names] == pytest.approx([0.2, 0.05, 0.75, 0.5, 0.25, 0.35])
    assert [by_slice["significant", None][name] for name in names] == pytest.approx([0.9, 0.3, 2 / 3, 1, 1, 0.9])
    assert by_slice["arms", "2"]["wins_again_by_chance"] == 0.5
    few = by_slice["varied", "image"]
    assert (few["experiments"], few["apparent_lift"], few["share_lost"]) == (2, None, None)
    assert "too few" in few["note"]


@pytest.mark.parametrize("direction", [1, -1])
def test_estimators_are_scored_on_the_held_out_half(run_model, direction):
    winner = {
        "is_significant": False, "selected_units": 100.0, "selected_estimate": 14.0, "selected_average": 6.0,
        "held_out_estimate": 10.0, "held_out_noise": 0.04,
    }  # fmt: skip
    scores = run_model(
        "estimators",
        winners=[winner | {"lineup": test} for test in TESTS],
        lineups=lineups(direction=direction),
        shrinkage_fits=[{"metric": "m", "fold": fold, "concentration": 300.0} for fold in (0, 1)],
    )
    got = {each["estimator"]: (direction * each["relative_bias"], each["rmse"], each["excess_mse"]) for each in scores}
    # The shrunk estimate is (100 * 14 + 300 * 6) / 400 = 8.
    assert got == {
        "observed": pytest.approx((0.4, 4, 15.96)),
        "beta_binomial": pytest.approx((-0.2, 2, 3.96)),
        "test_average": pytest.approx((-0.4, 4, 15.96)),
    }


def test_a_rule_stops_at_its_first_crossing(run_model):
    # Both arms have 100 units per stretch and variance 50, so z is the gap in totals over 100 * sqrt(look).
    looks = [
        {
            "lineup": 1, "path": 1, "step": step, "family": "mean", "held_out_gap": 0.0,
            "units": 100.0 * step, "estimate": lead / (100 * step), "variance": 50.0,
            "other_units": 100.0 * step, "other_estimate": 0.0, "other_variance": 50.0,
        }
        for step, lead in enumerate([50, 100, 400, 300, 300, 300, 300, 300, 300, 700], 1)
    ]  # fmt: skip
    fits = [{"metric": "m", "fold": fold, "msprt_width": 1.0} for fold in (0, 1)]
    fixtures = {"pair_looks": looks, "lineups": lineups(), "shrinkage_fits": fits}
    rules = {each["design"]: each["rule"] for each in run_model("stopping_designs", **fixtures)}
    stops = {rules[each["design"]]: (each["stopped_at"], each["gap"]) for each in run_model("pair_stops", **fixtures)}
    # z is 2.31 at look 3 and 2.21 at look 10: past O'Brien-Fleming's last bound (2.08), short of Pocock's (2.49).
    assert stops == {
        "peek_every_look": pytest.approx((0.3, 400 / 300)),
        "fixed_horizon": pytest.approx((1, 0.7)),
        "obrien_fleming": pytest.approx((1, 0.7)),
    }


def test_power_counts_a_negative_lift_as_none(run_model):
    design = {"family": "mean", "is_varying": True, "baseline": 10.0, "control_units": 800.0}
    got = run_model(
        "power",
        lineups=lineups(**design, total_units=1600.0, average_variance=4.0)[:2],
        winners=[{"lineup": test, "held_out_lift": lift} for test, lift in [(1, 0.02), (1, 0.04), (2, -0.5)]],
    )
    # The difference has a standard error of 0.1, or 1% of the baseline.
    assert [each["detectable_lift"] for each in got] == pytest.approx([0.028016] * 2, abs=1e-6)
    assert [each["realised_power"] for each in got] == pytest.approx([stats.norm.cdf(3 - 1.959964), 0.05], abs=1e-6)
    assert [(each["is_powered"], each["units_needed"]) for each in got] == [(True, 698), (False, None)]


def test_the_concentration_is_the_maximum_likelihood_one():
    random = np.random.default_rng(9)
    units, averages = random.integers(500, 3000, 4000), random.uniform(0.01, 0.05, 4000)
    hits = random.binomial(units, random.beta(800 * averages, 800 * (1 - averages)))
    best = optimize.minimize_scalar(
        lambda k: -stats.betabinom.logpmf(hits, units, k * averages, k * (1 - averages)).sum(),
        bounds=(100, 5000),
    )
    assert fit_concentration(units, hits / units, averages, np.full(4000, np.nan)) == pytest.approx(best.x, rel=2e-3)
    assert best.x == pytest.approx(800, rel=0.1)


def test_the_concentration_of_means_is_recovered():
    observed = np.random.default_rng(10).normal(5, np.sqrt(9 / 400 + 9 / 1000), 8000)
    assert fit_concentration(*np.broadcast_arrays(1000, observed, 5, 9.0)) == pytest.approx(400, rel=0.07)
