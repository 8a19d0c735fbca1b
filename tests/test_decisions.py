"""The programme's impact and the back-test of rules, on histories with known truth."""

import numpy as np
import pandas as pd
import pytest

import overlift
from benchmarks.worlds import several_arms
from overlift.engine.results import open_history
from overlift.engine.tables import Tables

TABLES = ["impact", "impact_over_time", "outcome_shares", "full_traffic_curse", "recommended_rule", "decision_rules"]


@pytest.fixture(scope="module")
def truth():
    history = several_arms("normal", 2000, seed=21)
    return history.assign(
        started=pd.Timestamp("2024-01-01") + pd.to_timedelta(history.experiment.astype(int) // 10, "D")
    )


@pytest.fixture(scope="module")
def t(truth, tmp_path_factory):
    shared = {"history 0": {"shared": True}}
    folder = tmp_path_factory.mktemp("decisions")
    return Tables(open_history(overlift.build(truth.drop(columns="true_lift"), folder, select=TABLES, metrics=shared)))


@pytest.fixture(scope="module")
def shipped(t, truth):
    return t.frame("shipped_winners").merge(truth, on=["experiment", "arm"])


def test_the_honest_impact_covers_the_truth_and_the_claim_does_not(t, shipped):
    impact = t.row("impact")
    assert impact["honest_lift_low"] < shipped.true_lift.mean() < impact["honest_lift_high"] < impact["claimed_lift"]
    assert impact["honest_compound_low"] < (1 + shipped.true_lift).prod() - 1 < impact["honest_compound_high"]
    assert impact["claimed_compound"] == pytest.approx((1 + shipped.claimed_lift).prod() - 1)
    assert impact["wrong_sign_share"] == pytest.approx((shipped.true_lift < 0).mean(), abs=0.015)


def test_months_add_up_to_the_whole(t, shipped):
    months = t.rows("impact_over_time")
    assert months[0]["winners"] == (shipped.experiment.astype(int) < 310).sum()
    assert months[-1]["honest_extra"] == pytest.approx(t.row("impact")["honest_extra"])


def test_estimated_outcomes_match_the_true_lifts(t, truth):
    lifts = truth.true_lift[truth.arm != "control"]
    win = t.row("outcome_shares", outcome="win")
    assert win["estimated_share"] == pytest.approx((lifts > win["margin"]).mean(), abs=0.04)
    assert win["reported_share"] < win["estimated_share"] / 2


def test_the_curse_at_full_traffic_is_that_of_the_real_winners(t, shipped):
    whole = t.row("full_traffic_curse", slice="significant", selection_share=1)
    assert whole["predicted_apparent_lift"] == pytest.approx(shipped.claimed_lift.mean(), abs=0.012)
    assert whole["predicted_real_lift"] == pytest.approx(shipped.true_lift.mean(), abs=0.012)


def test_a_rules_gain_is_the_true_lift_of_what_it_picks(t, truth):
    """Independently: pick on a fresh half-sized sample, and look up the true lift."""
    rng = np.random.default_rng(1)
    rates = truth.groupby("experiment")["mean"].transform("first") * (1 + truth.true_lift)
    seen = truth.assign(seen=rng.binomial(truth.units // 2, rates))[truth.arm != "control"]
    picked = seen.loc[seen.groupby("experiment").seen.idxmax()]
    always = t.row("decision_rules", rule="Always ship the best")
    assert always["gain"] == pytest.approx(picked.true_lift.mean(), abs=0.005)
    assert always["loser_share"] == pytest.approx((picked.true_lift < 0).mean(), abs=0.04)


def test_with_real_effects_the_bayes_rule_is_recommended(t):
    assert t.row("recommended_rule")["rule"] == "Promised lift above zero"
    assert (
        t.row("decision_rules", rule="Pocock")["traffic"]
        < t.row("decision_rules", rule="O'Brien-Fleming")["traffic"]
        < 1
    )


def test_with_no_effects_rules_hold_their_levels(built):
    history = several_arms("no effects", 4000, seed=22).query("arm in ('control', '1')").drop(columns="true_lift")
    t = Tables(built(history, select=["recommended_rule", "decision_rules", "impact"]))
    for rule, rate in {
        "p < 0.05": 0.025,
        "p < 0.2": 0.1,
        "O'Brien-Fleming": 0.025,
        "Peek at every look": 0.071,
    }.items():
        assert t.row("decision_rules", rule=rule)["ship_rate"] == pytest.approx(rate, rel=0.2)
    assert all(abs(row["gain"]) < 0.003 for row in t.rows("decision_rules"))
    assert t.row("impact")["false_share"] > 0.8
    assert t.row("impact")["claimed_compound"] is None


@pytest.mark.parametrize("binary", [True, False])
def test_small_null_histories_are_seldom_told_to_change_their_rule(built, binary):
    """Arms this small often have a baseline near zero. Leaving those out by their control would bias the rest."""
    random, shape = np.random.default_rng(5), (10 * 200 * 2, 150)
    spend = (random.random(shape) < (0.02 if binary else 0.12)) * (1 if binary else random.lognormal(0, 0.7, shape))
    row = np.arange(shape[0])
    history = pd.DataFrame(
        {"metric": row // 400, "experiment": row // 2, "arm": np.where(row % 2, "b", "control"), "units": shape[1]}
    ).assign(mean=spend.mean(1), variance=spend.var(1, ddof=1))
    t = Tables(built(history, select=["recommended_rule", "decision_rules"]))
    assert len(t.rows("recommended_rule", is_clear=True)) <= 1
    gains = [rule["gain"] for rule in t.rows("decision_rules", rule="Always ship the best")]
    assert len(gains) == 10 and abs(np.mean(gains)) < 0.05


@pytest.mark.parametrize(
    ("split_high", "cause", "rule"), [(0.1, None, "bold"), (-0.1, None, "p < 0.05"), (-0.1, "stopped", "bold")]
)
def test_a_sound_split_can_overrule_the_prior(run_model, split_high, cause, rule):
    outcomes = [
        {"metric": "m", "rule": name, "fold": number % 5, "position": 2, "gain": gain, "knows_more": False}
        for number in range(20)
        for name, gain in [("p < 0.05", 0.0), ("bold", 1.0)]
    ]
    bold = {"metric": "m", "rule": "bold", "experiments": 20, "gain_low": 0.5, "split_advantage_high": split_high}
    (advice,) = run_model(
        "recommended_rule",
        rule_outcomes=outcomes,
        decision_rules=[bold | {"advantage": 1.0, "advantage_low": 0.5, "advantage_high": 1.5}],
        split_faults=[{"metric": "m", "fault": cause}],
    )
    assert (advice["best_rule"], advice["rule"], advice["folds_agreeing"]) == ("bold", rule, 5)


def test_untrusted_experiments_get_estimates_but_do_not_shape_the_prior(built):
    history = several_arms("normal", 60, seed=23).drop(columns="true_lift")
    broken = pd.DataFrame(
        {
            "experiment": "broken",
            "metric": "history 0",
            "arm": ["control", "1"],
            "units": [10000, 9000],
            "mean": [0.05, 0.2],
        }
    ).assign(variance=lambda arms: arms["mean"] * (1 - arms["mean"]) * arms.units / (arms.units - 1))
    clean, mixed = (Tables(built(rows, select="arm_estimates")) for rows in (history, pd.concat([history, broken])))
    assert mixed.rows("priors") == clean.rows("priors")
    assert mixed.row("arm_estimates", experiment="broken", arm="1")["promised_lift"] > 1


def test_on_upworthy_shipping_the_best_clearly_gains_and_the_split_agrees(upworthy):
    t = Tables(upworthy)
    advice, always = t.row("recommended_rule"), t.row("decision_rules", rule="Always ship the best")
    assert (advice["rule"], advice["is_clear"]) == ("Always ship the best", True)
    assert 0 < always["advantage_high"] < always["split_advantage_high"]
