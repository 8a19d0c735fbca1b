"""Checks that need unit rows."""

import hashlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

SIZE = 4000


def units(seed, first=None, lift=0.0, arm=None):
    """Alternating arms, with a row per unit in each of two weeks. `lift` is added to the score of arm B."""
    random = np.random.default_rng(seed)
    arm = np.arange(SIZE) % 2 if arm is None else arm
    once = pd.DataFrame(
        {
            "unit": np.arange(SIZE) + SIZE * (seed if first is None else first),
            "arm": np.array(["control", "B"], dtype=object)[arm],
            "before": random.normal(size=SIZE),
            "cluster": np.arange(SIZE) // 20,
        }
    )
    return pd.concat(
        (
            once.assign(
                time=day,
                score=random.normal(5, 1, SIZE) + lift * arm,
                revenue=random.exponential(50, SIZE) * (random.random(SIZE) < 0.05),
            )
            for day in (0, 13)
        ),
        ignore_index=True,
    )


def changed(rows, where, **values):
    rows = rows.copy()
    for name, value in values.items():
        rows.loc[rows.eval(where), name] = value(rows) if callable(value) else value
    return rows


def clustered():
    random = np.random.default_rng(0)
    sizes = random.integers(1, 60, 400)
    cluster = np.repeat(np.arange(400), sizes)[:SIZE]
    rows = units(20, arm=random.integers(2, size=400)[cluster]).assign(cluster=np.tile(cluster, 2))
    shared = random.normal(size=400)[rows["cluster"]]
    return rows.assign(score=rows["score"] + shared, before=rows["before"] + shared)


PAIRS = np.arange(SIZE) // 2 % 2
CASES = {
    "clean": units(1, lift=0.2),
    "a few mixed": changed(units(2), "index == 0", arm="B"),
    "many mixed": changed(units(3), "index < 200", arm="B"),
    "armless": changed(units(4), f"unit % {SIZE} < 10", arm=None),
    "imbalanced": changed(units(5), "arm == 'B'", before=lambda rows: rows["before"] + 0.3),
    "whale": changed(units(6), "index == 1", revenue=50_000.0),
    "fading": changed(units(7), "arm == 'B' and time == 0", score=lambda rows: rows["score"] + 0.5),
    "banner": units(8),
    "needs the banner": units(9, first=8, lift=0.5 * (np.arange(SIZE) % 2), arm=PAIRS),
    "left": units(10),
    "right": units(11, first=10, lift=0.5, arm=PAIRS),
    "salt": units(12),
    "same salt": units(13, first=12),
    "clustered": clustered(),
}
METRICS = {"score": {"pre_period": "before", "combine": "sum"}, "revenue": {}}


@pytest.fixture(scope="module")
def check(checked):
    return checked("units", CASES, select=["aa_reassignments"], metrics=METRICS)


@pytest.mark.parametrize(
    ("name", "flag", "verdict", "words"),
    [
        ("a few mixed", "contamination", "warn", "left out: 1 "),
        ("many mixed", "contamination", "fail", "100 (2.50%)"),
        ("armless", "unassigned_units", "warn", "10 units with no arm"),
        ("imbalanced", "pre_period_imbalance", "fail", "new salt"),
        ("whale", "outliers", "warn", "capped at"),
        ("fading", "novelty", "warn", "novelty wearing off"),
        ("banner", "interaction", "warn", "In needs the banner, arm B moves score"),
        ("same salt", "interaction", "warn", "shared a salt"),
    ],
)
def test_a_planted_fault_is_found(check, name, flag, verdict, words):
    assert check(name, flag).verdict == verdict
    assert words in check(name, flag).detail
    assert (name in check.trusted) == (verdict == "warn")


@pytest.mark.parametrize("name", ["clean", "left", "right", "clustered"])
def test_sound_tests_are_not_flagged(check, name):
    assert check.flags(name) == {}


def test_imbalance_is_the_analysis_of_variance(check):
    once = CASES["clean"].query("time == 0")
    expected = stats.f_oneway(*(arm["before"] for _, arm in once.groupby("arm"))).pvalue
    assert check("clean", "pre_period_imbalance").p_value == pytest.approx(expected, abs=1e-3)


def test_an_outlier_has_the_capped_result_beside_it(check):
    totals = CASES["whale"].groupby(["arm", "unit"])["revenue"].sum()
    cap = min(np.quantile(totals[totals > 0], 0.99, method="inverted_cdf"), totals.nlargest(4).min())
    means = totals.clip(upper=cap).groupby("arm").mean()
    assert f"and {means['B'] / means['control'] - 1:+.1%} (p = " in check("whale", "outliers").detail


def test_the_pairs_that_should_not_run_together_are_listed(check):
    pairs = {(row.experiment, row.other_experiment): row.should_not_overlap for row in check.rows("experiment_pairs")}
    assert pairs == {
        ("banner", "needs the banner"): True,
        ("left", "right"): False,
        ("salt", "same salt"): True,
    }


def test_reassigned_units_and_clusters_hold_the_level(check, checked):
    assert 0.03 < check.rows("aa_reassignments")[0].false_positive_rate < 0.07
    alone = checked("clusters", {"clustered": clustered()}, select=["aa_reassignments"], metrics=METRICS)
    assert {row.metric: row.is_inflated for row in alone.rows("aa_reassignments")} == {
        "revenue": False,
        "score": False,
    }


@given(st.text(st.characters(codec="utf-8")), st.integers(0, 10**12), st.integers(1, 1000))
def test_the_hash_can_be_repeated_anywhere(sql, salt, unit, arms):
    expected = int(hashlib.md5(f"{salt}:{unit}".encode()).hexdigest()[:8], 16) / 2**32
    found = sql.execute("select hash_share($1, $2), hash_arm($1, $2, $3)", [salt, unit, arms]).fetchone()
    assert found == (expected, int(expected * arms))
