"""Columns that describe units are checked for balance, and metrics for values that one arm lost."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

SIZE = 4000


def visitors(seed, safari=0.3, paid=0.3, treated=0.5, time=0, size=SIZE):
    """`safari` and `paid` are arm B's shares. The control's are 0.3."""
    random = np.random.default_rng(seed)
    arm = random.random(size) < treated
    return pd.DataFrame(
        {
            "arm": np.where(arm, "B", "control"),
            "time": time,
            "browser": np.where(random.random(size) < np.where(arm, safari, 0.3), "Safari", "Chrome"),
            "last_page": np.where(random.random(size) < np.where(arm, paid, 0.3), "receipt", "home"),
            "bought": (random.random(size) < 0.2).astype(float),
            "revenue": np.where(random.random(size) < 0.1 + 0.1 * arm, 9.5, np.nan),
        }
    )


def lost_flags(rows):
    return rows.assign(bought=rows.bought.mask((rows.arm == "control") & (rows.index % 4 == 0)))


def known_for_few(rows):
    return rows.assign(browser=rows.browser.where(rows.bought == 1))


CASES = {
    "clean": visitors(1),
    "browser": visitors(2, safari=0.2, paid=0.6),
    "page": visitors(3, paid=0.4),
    "buyers only": known_for_few(visitors(4, safari=0.6)),
    "ramp": pd.concat([visitors(5, treated=0.1).assign(browser="Safari"), visitors(6, time=7)]),
    "lost flags": lost_flags(visitors(7)),
}


@pytest.fixture(scope="module")
def check(checked):
    return checked("mix", CASES, columns={"time": "time"})


@pytest.mark.parametrize(
    ("name", "verdict", "words"),
    [
        ("clean", "pass", "2 checked"),
        ("browser", "fail", "differ in browser"),
        ("page", "warn", "differ in last_page"),
        ("buyers only", "warn", "differ in browser"),
        ("ramp", "pass", "alike"),
    ],
)
def test_an_imbalance_fails_only_where_no_treatment_could_cause_it(check, name, verdict, words):
    assert check(name, "attribute_balance").verdict == verdict
    assert words in check(name, "attribute_balance").detail
    assert (name in check.trusted) == (verdict != "fail")


def test_the_p_value_is_pearsons_for_each_column(check):
    rows = CASES["page"]
    expected = stats.chi2_contingency(pd.crosstab(rows.arm, rows.last_page), correction=False).pvalue
    assert check("page", "attribute_balance").p_value == pytest.approx(2 * expected)


def test_a_unit_with_many_events_counts_once_with_its_first_value(checked):
    first = visitors(8).assign(unit=range(SIZE))
    later = first[first.arm == "B"].assign(time=1, browser="App")
    rows = pd.concat([later, first, later.assign(time=2)])
    check = checked("mix-events", {"e": rows}, metrics={name: {"combine": "max"} for name in ("bought", "revenue")})
    assert check("e", "attribute_balance").verdict == "pass"


def test_false_alarms_are_held_to_their_level(checked):
    check = checked("mix-level", {n: visitors(n, size=400) for n in range(1000)}, min_experiments=2000)
    found = [check(str(n), "attribute_balance") for n in range(1000)]
    assert np.mean([row.p_value < 0.05 for row in found]) == pytest.approx(0.05, abs=0.021)
    assert sum(row.verdict != "pass" for row in found) <= 4


def test_a_flag_that_one_arm_lost_warns_and_revenue_of_buyers_alone_does_not(check):
    assert check("lost flags", "empty_values").verdict == "warn"
    assert "of arm control, and for 0.0% of another" in check("lost flags", "empty_values").detail
    assert check("clean", "empty_values").verdict == "not_applicable"
