"""The tables that sum up others, on small fixtures. Expected values are worked out by hand or by statsmodels."""

from datetime import date

import pytest
from statsmodels.stats.proportion import proportion_confint

CHECKS = [
    {"experiment": name, "check_name": check, "verdict": verdict, "p_value": p_value, "detail": verdict}
    for check, results in {
        "sample_ratio": [("fail", 0.0), ("pass", 0.5), ("pass", 0.5)],
        "novelty": [("warn", 0.01), ("warn", 0.001), ("not_applicable", None)],
        "outliers": [("not_applicable", None)] * 3,
    }.items()
    for name, (verdict, p_value) in zip("abc", results, strict=True)
]


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_checks_are_counted_by_verdict(run_model):
    found = run_model("trust_by_check", trust_checks=CHECKS)
    assert columns(found, "check_name", "decides_trust", "checked", "warned", "failed", "skipped_because") == [
        ("sample_ratio", True, 3, 0, 1, None),
        ("novelty", False, 2, 2, 0, None),
        ("outliers", False, 0, 0, 0, "not_applicable"),
    ]


def test_an_experiment_counts_once_under_its_worst_verdict(run_model):
    experiments = [{"experiment": name} for name in "abc"]
    (found,) = run_model("trust_summary", trust_checks=CHECKS, experiments=experiments)
    assert columns([found], "failed", "warned", "clean", "checks") == [(1, 1, 1, 2)]
    assert found["failed_by_chance"] == pytest.approx(0.003)


def test_failures_are_flagged_first_and_then_the_strongest_warnings(run_model):
    assert columns(run_model("trust_flags", trust_checks=CHECKS), "verdict", "experiment") == [
        ("fail", "a"),
        ("warn", "b"),
        ("warn", "a"),
    ]


def test_sample_ratios_are_counted_by_month(run_model):
    ratios = [{"started": date(2024, 1 + day // 10, 1 + day), "failures": int(day < 3)} for day in range(14)]
    january, february = run_model("sample_ratio_by_month", dated_ratios=ratios)
    assert columns([january, february], "experiments", "failed") == [(10, 3), (4, 0)]
    assert (january["failure_rate_low"], january["failure_rate_high"]) == pytest.approx(
        proportion_confint(3, 10, method="wilson")
    )


def test_only_pairs_that_clash_are_listed(run_model):
    pairs = [
        {"experiment": "a", "other_experiment": other, "shared_units": 9, "evidence": ""}
        | {"p_value": p_value, "should_not_overlap": p_value < 0.05}
        for other, p_value in [("b", 0.01), ("c", 0.5), ("d", 0.001)]
    ]
    assert columns(run_model("clashing_pairs", experiment_pairs=pairs), "other_experiment") == [("d",), ("b",)]


def test_a_a_p_values_fall_into_tenths(run_model):
    groups = [{"metric": "m", "evidence": "declared_aa", "p_value": p} for p in (0.0, 0.09, 0.55, 1.0)]
    assert [row["share"] for row in run_model("aa_p_values", aa_groups=groups)] == [
        0.5,
        0,
        0,
        0,
        0,
        0.25,
        0,
        0,
        0,
        0.25,
    ]


def test_power_is_summed_up_by_tenths_of_traffic(run_model):
    power = """select 'm' as metric, range::varchar as experiment, 100e0 * range as units_per_arm,
        0.1e0 as detectable_lift, 0.1e0 as textbook_lift, 0.01e0 * range as held_out_lift, 0.5e0 as realised_power,
        range >= 11 as is_powered from range(20)"""
    found = run_model("power_by_traffic", power=power, power_summary=[{"metric": "m"}])
    assert [row["units_per_arm"] for row in found] == list(range(50, 2000, 200))
    assert [row["powered_share"] for row in found] == [0] * 5 + [0.5] + [1] * 4


def test_the_trusted_curse_leaves_out_the_other_experiments(run_model):
    lineups = """select range as lineup, range::varchar as experiment, 'm' as metric, 2 as arms, true as has_level
        from range(30)"""
    experiments = "select range::varchar as experiment, null::varchar as varied, null::varchar as kind from range(30)"
    winners = """select range as lineup, 0.5 as selection_share, false as is_significant, true as wins_again,
        1e0 as selected_baseline, 1e0 as held_out_baseline,
        if(range < 10, 0.2e0, 0.8e0) as selected_difference, 0.1e0 as held_out_difference from range(30)"""
    trusted = "select range::varchar as experiment from range(10)"
    fixtures = {"history_lineups": lineups, "winners": winners, "winner_lifts": winners}
    found = run_model("curse_by_trust", trusted_experiments=trusted, experiments=experiments, **fixtures)
    assert columns(found, "tests", "experiments", "share_lost") == [("all", 30, 0.875), ("trusted", 10, 0.5)]


def test_arms_with_one_headline_are_merged_and_small_ones_left_out(run_model):
    common = {"experiment": "e", "metric": "m", "image": "", "has_one_image": True, "direction": 1, "family": "count"}
    arms = [
        common | {"headline": text, "units": units, "mean": rate, "variance": rate * (1 - rate)}
        for text, units, rate in [("a", 600.0, 0.1), ("a", 400.0, 0.35), ("b", 3000.0, 0.04), ("c", 999.0, 0.9)]
    ]
    found = run_model("headline_variants", headline_arms=arms)
    assert columns(found, "headline", "units") == [("a", 1000), ("b", 3000)]
    assert columns(found, "mean", "lift") == [pytest.approx((0.2, 1.5)), pytest.approx((0.04, -0.5))]


def test_tests_that_share_a_headline_share_a_fold(run_model):
    shown = [("a", "one two three"), ("b", "one two three"), ("c", "four five six")]
    variants = [{"experiment": name, "contest": at, "headline": text} for at, (name, text) in enumerate(shown)]
    found = run_model("headline_folds", headline_variants=variants)
    assert columns(found, "experiment", "story", "fold") == [("a", "a", 0), ("b", "a", 0), ("c", "c", 1)]


def test_a_text_prior_is_the_preference_times_its_folds_slope(run_model):
    (found,) = run_model(
        "text_priors",
        headline_preferences=[{"judge": "j", "experiment": "e", "headline": "h", "fold": 1, "preference": 0.4}],
        text_prior_fits=[{"judge": "j", "fold": fold, "slope": fold / 2, "prior_width": 0.1} for fold in (0, 1)],
        headline_arms=[{"experiment": "e", "metric": "m", "arm": "a", "headline": "h"}],
    )
    assert (found["arm"], found["prior_lift"]) == ("a", 0.2)
