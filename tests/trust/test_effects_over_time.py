"""Checks on outcomes in summary rows: time, segments and metrics."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from overlift.engine.templates import model_environment
from overlift.settings import read_settings


def counts(control, treatment, units=50_000, **labels):
    labels = {"time": 0, "segment": "all", "metric": "conversion"} | labels
    return pd.DataFrame({"arm": ["control", "B"], "units": units, "conversions": [control, treatment], **labels})


def weeks(*pairs):
    return pd.concat(counts(*pair, time=7 * week) for week, pair in enumerate(pairs))


def segments(**pairs):
    return pd.concat(counts(*pair, segment=name) for name, pair in pairs.items())


def metrics(**pairs):
    return pd.concat(counts(*pair, metric=name) for name, pair in pairs.items())


TIMES = {
    "fading": weeks((5000, 6000), (5000, 5000)),
    "growing": weeks((5000, 4200), (5000, 5000)),
    "steady": weeks((5000, 5500), (5000, 5510)),
}
COHORTS = TIMES | {
    "five days": pd.concat(counts(500, 500, time=day) for day in range(5)),
    "seven days": pd.concat(counts(500, 500, time=day) for day in range(7)),
    "uneven": segments(mobile=(5000, 6000), desktop=(5000, 5000)),
    "one lift": segments(mobile=(1000, 1300), desktop=(10_000, 13_000)),
    "one difference": segments(mobile=(1000, 2000), desktop=(10_000, 11_000)),
    "costly win": metrics(conversion=(5000, 5600), errors=(1000, 1400)),
    "free win": metrics(conversion=(5000, 5600), errors=(1400, 1000)),
    "no win": metrics(conversion=(5000, 5000), errors=(1000, 1400)),
    "logging": metrics(conversion=(5000, 5000), beacons=(40_000, 39_000)),
    "unequal A/A": counts(5000, 5600),
}
ROLES = {"errors": {"role": "guardrail", "direction": "lower"}, "beacons": {"role": "data_quality"}}


@pytest.fixture(scope="module")
def check(checked):
    return checked("cohorts", COHORTS, time_kind="cohort", metrics=ROLES, aa_tests=["unequal A/A"])


@pytest.mark.parametrize(
    ("name", "flag", "words"),
    [
        ("fading", "novelty", "+20.0% among units that entered in the first half and +0.0% in the second"),
        ("growing", "novelty", "primacy"),
        ("five days", "short_run", "5 days"),
        ("uneven", "segment_effects", "+20.0% in mobile and by +0.0% in desktop"),
        ("costly win", "guardrail", "errors by +40.0%"),
        ("logging", "data_quality", "beacons by -2.5%"),
        ("unequal A/A", "aa_test", "from 0.1 to 0.112"),
    ],
)
def test_a_check_on_outcomes_warns_and_leaves_the_test_trusted(check, name, flag, words):
    assert check.flags(name) == {flag: "warn"}
    assert words in check(name, flag).detail
    assert name in check.trusted


@pytest.mark.parametrize("name", ["steady", "seven days", "one lift", "one difference", "free win", "no win"])
def test_sound_results_are_not_flagged(check, name):
    assert check.flags(name) == {}


def test_cumulative_snapshots_show_novelty_and_claim_no_p_value(checked):
    def cumulative(rows):
        return rows.assign(time=rows["time"] + 7, **rows.groupby("arm")[["units", "conversions"]].cumsum())

    frames = {name: cumulative(rows.reset_index()).drop(columns="index") for name, rows in TIMES.items()}
    check = checked("cumulative", frames, select=["comparisons"], time_kind="cumulative")
    assert all(row.is_significant for row in check.rows("comparisons"))
    assert check.flags("fading") == {"novelty": "warn"}
    assert "+20.0% at day 7 and +10.0% at day 14" in check("fading", "novelty").detail
    assert check("fading", "novelty").p_value is None
    assert check("steady", "novelty").verdict == "not_applicable"
    assert check("steady", "sample_ratio_by_period").verdict == "pass"


def test_periods_of_activity_are_compared_but_never_added(checked):
    check = checked("activity", TIMES, time_kind="activity")
    assert check.flags("fading") == {"novelty": "warn"}
    assert check("steady", "novelty").verdict == "pass"
    assert check("steady", "sample_ratio_by_period").verdict == "not_applicable"


@given(st.lists(st.floats(1e-6, 0.999).map(lambda root: root**3), min_size=1, max_size=30))
def test_discoveries_are_benjamini_and_hochbergs(sql, p_values):
    checks = model_environment(settings=read_settings()).globals["checks"]
    rows = "(select unnest(range(len($1))) as experiment, unnest($1) as p_value)"
    found = sql.execute(
        f"with {checks.discoveries(rows, 'p_value')} select is_discovery from discoveries order by experiment",
        [p_values],
    )
    assert [each for (each,) in found.fetchall()] == list(stats.false_discovery_control(p_values) <= 0.05)
