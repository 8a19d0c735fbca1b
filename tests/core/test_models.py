"""Single models on small fixtures, with values worked out by hand or by SciPy."""

import numpy as np
import pytest
from scipy import optimize, stats

from overlift.stats.shrinkage import fit_concentration

TESTS = range(1, 13)


def lineups(**columns):
    common = {
        "metric": "m",
        "direction": 1,
        "has_lift": True,
        "has_level": True,
        "arms": ["a", "b"],
        "variances": [4.0, 4.0],
    }
    return [{"lineup": test, "experiment": f"e{test}"} | common | columns for test in TESTS]


def test_the_curse_takes_medians_over_decisions_not_over_experiments(run_model):
    def winners(test, is_significant, apparent, held_out, repeat_wins):
        return {
            "lineup": test, "selection_share": 0.5, "is_significant": is_significant,
            "decisions": len(apparent), "repeat_wins": repeat_wins,
            "apparent_lifts": apparent, "held_out_lifts": held_out,
            "apparent_total": sum(apparent), "apparent_base": len(apparent),
            "held_out_total": sum(held_out), "held_out_base": len(held_out),
        }  # fmt: skip

    lifts = [winners(test, False, [0.1, 0.2, 0.2], [0.0, 0.05, 0.05], 1) for test in TESTS]
    lifts += [winners(test, True, [0.9], [0.3], 1) for test in TESTS]
    experiments = [
        {"experiment": f"e{test}", "varied": "image" if test < 3 else "headline", "kind": "k"} for test in TESTS
    ]
    curse = run_model("curse", winner_lifts=lifts, history_lineups=lineups(), experiments=experiments)
    by_slice = {(each["slice"], each["level"]): each for each in curse}
    names = (
        "apparent_lift",
        "held_out_lift",
        "share_lost",
        "wins_again",
        "significant_share",
        "pooled_apparent_lift",
    )
    assert [by_slice["all", None][name] for name in names] == pytest.approx([0.2, 0.05, 0.75, 0.5, 0.25, 0.35])
    assert [by_slice["significant", None][name] for name in names] == pytest.approx([0.9, 0.3, 2 / 3, 1, 1, 0.9])
    assert by_slice["arms", "2"]["wins_again_by_chance"] == 0.5
    few = by_slice["varied", "image"]
    assert (few["experiments"], few["apparent_lift"], few["share_lost"]) == (2, None, None)
    assert "too few" in few["note"]


@pytest.mark.parametrize("direction", [1, -1])
def test_estimators_are_scored_on_the_held_out_half(run_model, direction):
    decision = {
        "is_significant": False, "position": 2, "selected_arm_units": 100.0, "selected_arm_mean": 14.0,
        "selected_average": 6.0, "held_out_arm_units": 100.0, "held_out_arm_mean": 10.0,
    }  # fmt: skip
    scores = run_model(
        "estimators",
        decisions=[decision | {"lineup": test} for test in TESTS],
        history_lineups=lineups(direction=direction),
        shrinkage_fits=[{"metric": "m", "fold": fold, "concentration": 300.0} for fold in (0, 1)],
    )
    got = {each["estimator"]: (direction * each["relative_bias"], each["rmse"], each["excess_mse"]) for each in scores}
    # The shrunk estimate is (100 * 14 + 300 * 6) / 400 = 8, and the held-out noise is 4 / 100.
    assert got == {
        "observed": pytest.approx((0.4, 4, 15.96)),
        "beta_binomial": pytest.approx((-0.2, 2, 3.96)),
        "test_average": pytest.approx((-0.4, 4, 15.96)),
    }


def test_a_rule_stops_at_its_first_crossing(run_model):
    # Both arms have 100 units a stretch and variance 50, so z is the gap in totals over 100 * sqrt(look).
    leads = [50, 100, 400, 300, 300, 300, 300, 300, 300, 700]
    path = {
        "lineup": 1, "path": 1, "whole": 2000.0, "other_whole": 2000.0, "variance": 50.0, "other_variance": 50.0,
        "totals": [float(lead) for lead in leads], "other_totals": [0.0] * 10,
    }  # fmt: skip
    fits = [{"metric": "m", "fold": fold, "msprt_width": 1.0} for fold in (0, 1)]
    fixtures = {"pair_paths": [path], "history_lineups": lineups(), "shrinkage_fits": fits}
    rules = {each["design"]: each["rule"] for each in run_model("stopping_designs", **fixtures)}
    stops = {rules[each["design"]]: (each["stopped_at"], each["gap"]) for each in run_model("pair_stops", **fixtures)}
    # z is 2.31 at look 3 and 2.21 at look 10: past O'Brien-Fleming's last bound (2.08), short of Pocock's (2.49).
    assert stops == {
        "peek_every_look": pytest.approx((0.3, 400 / 300)),
        "fixed_horizon": pytest.approx((1, 0.7)),
        "obrien_fleming": pytest.approx((1, 0.7)),
    }


def test_power_counts_a_negative_lift_as_none(run_model):
    design = {"has_control": True, "is_counted": False, "means": [10.0, 11], "units": [800.0, 800]}
    got = run_model(
        "power",
        lineups=lineups(**design, total_units=1600.0, average_variance=4.0)[:2],
        decisions=[{"lineup": test, "held_out_lift": lift} for test, lift in [(1, 0.02), (1, 0.04), (2, -0.5)]],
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
