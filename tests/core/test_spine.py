"""The models that every finding reads, on small fixtures. Expected values are worked out by hand or by SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportions_ztest

from overlift.stats.deals import Arms, best_parts


def recorded(*arms, is_binary=False, direction=1, has_control=None, **columns):
    """The inputs of `estimates` for one experiment. An arm is (name, units, estimate, variance of one unit)."""
    has_control = any(name == "control" for name, *_ in arms) if has_control is None else has_control
    common = {"experiment": "e", "metric": "m", "skewness": 0.0, "adjustments": None, "no_inference_reason": None}
    return {
        "arms": [
            common
            | {"arm": name, "is_control": name == "control", "analysed_units": units, "mean": mean, "estimate": mean}
            | {"variance": variance, "standard_error": (variance / units) ** 0.5}
            | {"level_error": 0.0, "level_covariance": 0.0}
            | columns
            for name, units, mean, variance in arms
        ],
        "metrics": [{"metric": "m", "is_binary": is_binary, "direction": direction, "role": "goal"}],
        "experiments": f"""select 'e' as experiment, {has_control} as has_control, null::date as started,
            false as is_declared_aa, '' as kind, '' as varied, '' as team, null::double as planned_units""",
        "clustered_experiments": "select '' as experiment",
        "noise_factors": [{"metric": "m", "dispersion": 1.0}],
    }


def rates(*arms, **options):
    return recorded(
        *((name, n, hits / n, hits / n * (1 - hits / n)) for name, n, hits in arms), is_binary=True, **options
    )


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_estimates_number_the_control_first(run_model):
    found = run_model("estimates", **rates(("b", 100, 9), ("control", 100, 5), ("a", 100, 7)))
    assert columns(found, "arm", "position", "family") == [
        ("control", 1, "count"),
        ("a", 2, "count"),
        ("b", 3, "count"),
    ]


def test_an_adjusted_rate_is_a_mean(run_model):
    found = run_model("estimates", **rates(("control", 100, 5), ("b", 100, 9), adjustments="CUPED"))
    assert {row["family"] for row in found} == {"mean"}


def test_arms_whose_control_is_unusable_have_no_estimates(run_model):
    assert run_model("estimates", **rates(("a", 100, 5), ("b", 100, 9), has_control=True)) == []


@pytest.mark.parametrize(("skewness", "variance"), [(1.0, 10), (5.0, 91)])
def test_a_small_arm_of_a_skewed_metric_gets_the_pooled_variance(run_model, skewness, variance):
    found = run_model("estimates", **recorded(("control", 900, 3.0, 100.0), ("b", 100, 2.0, 10.0), skewness=skewness))
    assert [row["variance"] for row in found] == pytest.approx([100, variance])


@pytest.mark.parametrize(("control", "has_lift"), [(0.29, False), (0.31, True), (-0.31, True)])
def test_a_baseline_within_three_standard_errors_of_zero_has_no_lift(run_model, control, has_lift):
    (lineup,) = run_model("lineups", **recorded(("control", 100, control, 1.0), ("b", 300, 1.0, 1.0)))
    assert (lineup["has_lift"], lineup["baseline"]) == (has_lift, control)
    assert lineup["average"] == pytest.approx(0.75 + control / 4)


def test_an_effect_is_against_the_control_and_positive_is_better(run_model):
    found = run_model(
        "effects", **recorded(("control", 400, 10.0, 4.0), ("a", 100, 9.0, 3.0), ("b", 100, 12.0, 3.0), direction=-1)
    )
    assert columns(found, "arm", "is_best") == [("a", True), ("b", False)]
    assert columns(found, "difference", "lift", "standard_error", "z") == [
        pytest.approx((1, 0.1, 0.2, 5)),
        pytest.approx((-2, -0.2, 0.2, -10)),
    ]


def test_with_no_control_an_effect_is_against_the_average_and_tested_against_the_rest(run_model):
    first, *_ = run_model("effects", **rates(("a", 1000, 200), ("b", 1000, 100), ("c", 2000, 200)))
    assert (first["baseline"], first["lift"], first["other_units"]) == pytest.approx((0.125, 0.6, 3000))
    assert first["z"] == pytest.approx(proportions_ztest([200, 300], [1000, 3000])[0])


@pytest.mark.parametrize(
    ("names", "critical"),
    # Dunnett's (1964) table has 2.21 for two treatments. With no control, three arms get Bonferroni's bound.
    [(["control", "a"], 1.96), (["control", "a", "b"], 2.21), (["a", "b", "c"], stats.norm.isf(0.05 / 6))],
)
def test_thresholds_correct_for_the_arms(run_model, names, critical):
    (found,) = run_model("thresholds", **rates(*((name, 1000, 50) for name in names)))
    assert found["critical_z"] == pytest.approx(critical, abs=0.005)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("first", ["control", "a"])
def test_the_winners_are_those_of_the_dealt_arms(run_model, first, direction):
    """With counts this small, most deals have a tie."""
    fixtures = rates((first, 20, 3), ("b", 20, 3), ("c", 20, 4), direction=direction) | {
        "trusted_lineups": [{"metric": "m"}]
    }
    dealt = run_model("scored_arms", **fixtures)
    for winner in run_model("winners", **fixtures):
        arms = {arm["position"]: arm for arm in dealt if arm["replicate"] == winner["replicate"]}
        treatments = [direction * arm["selected_estimate"] for arm in arms.values() if not arm["is_control"]]
        held_out = [arm["held_out_estimate"] for _, arm in sorted(arms.items())]
        own = arms[winner["position"]]
        assert not own["is_control"] and direction * own["selected_estimate"] == max(treatments)
        baseline = held_out[0] if first == "control" else np.mean(held_out)
        assert winner["held_out_difference"] == pytest.approx(direction * (own["held_out_estimate"] - baseline))
        assert direction * own["held_out_estimate"] == max(direction * np.array(held_out)) or not winner["wins_again"]


def test_arms_that_always_tie_win_equally_often(run_model):
    found = run_model("winners", {"replicates": 900}, **rates(("a", 50, 0), ("b", 50, 0), ("c", 50, 0)))
    assert stats.chisquare(np.bincount([row["position"] for row in found])[1:]).pvalue > 0.001
    assert np.mean([row["wins_again"] for row in found]) == pytest.approx(1 / 3, abs=0.05)


@given(st.integers(24, 10**6), st.floats(0, 1), st.sampled_from([1, -1]))
def test_the_best_of_equal_parts_is_no_worse_than_the_whole(units, rate, direction):
    arm = Arms.of(np.array([units], np.uint64), np.array([units]), np.array([rate]), np.array([np.nan]))
    counts = np.arange(2, 13)
    sizes, means = best_parts(arm, counts, np.array([direction]))
    assert (abs(sizes[0] - units / counts) < 1).all()
    assert (direction * (means[0] - arm.totals / units) > -1e-12).all()


def test_a_change_of_allocation_is_pearsons_test(run_model):
    table = [[900, 100], [500, 500], [0, 40]]
    cells = [
        {"experiment": "e", "metric": "m", "arm": str(arm), "time": str(time), "units": units}
        for (time, arm), units in np.ndenumerate(table)
    ]
    (found,) = run_model("allocation_changes", cells=[cell | {"units": int(cell["units"])} for cell in cells])
    assert (found["periods"], found["is_changed"]) == (3, True)
    assert found["p_value"] == pytest.approx(stats.chi2_contingency(table).pvalue, rel=1e-6)
