"""Sample ratios: overall, by period and by segment."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from overlift.stats.phases import phases

ARMS = ["control", "B", "C"]


def period(units, plan=None, time=1, segment="all", conversions=None):
    return pd.DataFrame(
        {
            "arm": ARMS[: len(units)],
            "units": units,
            "conversions": conversions or [each // 10 for each in units],
            "planned_share": plan or np.nan,
            "time": time,
            "segment": segment,
        }
    )


def days(*splits, plan=None):
    return pd.concat(period(units, plan, time) for time, units in enumerate(splits, 1))


EVEN, HALVES = [5000, 5000], [0.5, 0.5]
CASES = {
    "empty arm": period([0, 500, 500], [1 / 3] * 3),
    "empty arm, no plan": period([0, 500, 500]),
    "planned 95/5": period([9500, 500], [0.95, 0.05]),
    "95/5": period([9500, 500]),
    "2:1": period([20050, 9950]),
    "2:1:1": period([20000, 10050, 9950]),
    "34/33/33": period([3_400_000, 3_300_000, 3_300_000]),
    "52/48": period([520_000, 480_000]),
    "broken 90/10": period([90_600, 9_400]),
    "70/30": period([7000, 3000]),
    "65/35": period([65_000, 35_000]),
    "a sliver beside a fault": period([50_000, 45_000, 40]),
    "a sliver beside an even split": period([50_000, 50_100, 40]),
    "halved under a plan": days(*[EVEN] * 4, *[[5000, 2500]] * 10, plan=HALVES),
    "never as planned": days([9000, 1000], *[[7500, 2500]] * 3, plan=HALVES),
    "60/40 against a plan": period([6000, 4000], HALVES),
    "few in a small arm": period([95, 5], [0.99, 0.01]),
    "late start": days([1000, 0], [500, 500]),
    "ramp": days([9900, 100], [9000, 1000], [6900, 3100], *[EVEN] * 5, plan=HALVES),
    "broken after a ramp": days([9000, 1000], *[[5200, 4800]] * 7),
    "outage": days(*[EVEN] * 3, [5000, 3500], *[EVEN] * 3),
    "drift": days(*[EVEN] * 4, *[[5000, 4500]] * 4),
    "simpson": pd.concat(
        [
            period([990_000, 10_000], conversions=[20_000, 230]),
            period([500_000, 500_000], time=2, conversions=[5000, 6000]),
        ]
    ),
    "offsetting segments": pd.concat([period([5000, 4500], segment="mobile"), period([4500, 5000], segment="desktop")]),
    "ramp as the mix shifts": pd.concat(
        period([size * (10 - share), size * share], time=time, segment=segment)
        for time, share, sizes in [(1, 1, [800, 200]), (8, 5, [200, 800])]
        for segment, size in zip(["mobile", "desktop"], sizes, strict=True)
    ),
}


@pytest.fixture(scope="module")
def check(checked):
    return checked("splits", CASES, select=["comparisons"], time_kind="cohort")


def test_an_empty_arm_is_not_skipped(check):
    for name in ("empty arm", "empty arm, no plan"):
        assert check(name, "sample_ratio").verdict == "fail"
        assert check(name, "sample_ratio").p_value == pytest.approx(2.67e-109, rel=2e-3, abs=0)


def test_a_planned_split_passes(check):
    row = check("planned 95/5", "sample_ratio")
    assert (row.verdict, row.p_value) == ("pass", pytest.approx(1))


@pytest.mark.parametrize(
    ("name", "verdict", "words"),
    [
        ("95/5", "pass", "against 95/5, the simplest split nearby. That split is assumed"),
        ("2:1", "pass", "against 66.7/33.3"),
        ("2:1:1", "pass", "against 50/25/25"),
        ("34/33/33", "pass", "is assumed"),
        ("52/48", "fail", "against 50/50"),
        ("broken 90/10", "fail", "against 90/10"),
        ("70/30", "warn", "neither equal nor a usual split"),
        ("65/35", "warn", "may be deliberate"),
        ("a sliver beside a fault", "fail", "52.6/47.4 against 50/50"),
        ("a sliver beside an even split", "pass", "against 50/50"),
        ("halved under a plan", "fail", "a plan of 50/50"),
        ("never as planned", "fail", "a plan of 50/50"),
        ("60/40 against a plan", "fail", "a plan of 50/50"),
        ("few in a small arm", "pass", "a plan of 99/1"),  # The exact binomial p is 0.003.
        ("ramp", "pass", "From day 4"),
        ("broken after a ramp", "fail", "52/48"),
    ],
)
def test_the_split_that_was_meant_is_stated(check, name, verdict, words):
    row = check(name, "sample_ratio")
    assert row.verdict == verdict
    assert words in row.detail
    assert (name in check.trusted) == (verdict != "fail")


@pytest.mark.parametrize("name", ["late start", "ramp", "simpson", "ramp as the mix shifts"])
def test_a_ramp_is_reported_and_stays_trusted(check, name):
    assert "change of allocation" in check(name, "sample_ratio_by_period").detail
    assert name in check.trusted


@pytest.mark.parametrize(("name", "when"), [("outage", "58.8/41.2 from day 4"), ("drift", "52.6/47.4 from day 5")])
def test_a_fault_in_some_periods_fails_and_says_when(check, name, when):
    assert check(name, "sample_ratio_by_period").verdict == "fail"
    assert when in check(name, "sample_ratio_by_period").detail


def test_segments_show_what_the_totals_hide(check):
    row = check("offsetting segments", "sample_ratio_by_segment")
    expected = stats.chi2_contingency([[5000, 4500], [4500, 5000]], correction=False).pvalue
    assert check.flags("offsetting segments") == {"sample_ratio_by_segment": "fail"}
    assert row.p_value == pytest.approx(expected, rel=1e-6, abs=0)
    assert "47.4% of segment" in row.detail


def test_simpsons_paradox_is_named_with_the_stratified_lift(check):
    row = check("simpson", "simpsons_paradox")
    assert row.verdict == "warn"
    assert "+19.5%" in row.detail
    assert "Simpson" in row.detail
    assert check("ramp", "simpsons_paradox").verdict == "pass"


def test_every_experiment_has_one_verdict_from_every_check(check):
    rows = check.rows("trust_checks")
    assert len(rows) == len(check.verdicts) == len(CASES) * len({row.check_name for row in rows})
    assert all(row.detail and row.verdict in ("pass", "warn", "fail", "not_applicable") for row in rows)


@given(st.lists(st.integers(25, 100_000), min_size=2, max_size=6))
def test_the_test_of_a_split_is_pearsons(sql, units):
    query = "select split_p(list_sum($1), shares_of($1), shares_of(list_transform($1, lambda it: 1)))"
    ((found,),) = sql.execute(query, [units]).fetchall()
    assert found == pytest.approx(stats.chisquare(units).pvalue, rel=1e-6, abs=1e-300)


@given(st.lists(st.integers(1, 30), min_size=1, max_size=5))
def test_phases_are_cut_where_the_split_changes(lengths):
    expected = np.repeat(np.arange(1, len(lengths) + 1), lengths)
    counts = np.where(expected[:, None] % 2, [500.0, 500.0], [800.0, 200.0])
    assert phases(counts, 0.001).tolist() == expected.tolist()
