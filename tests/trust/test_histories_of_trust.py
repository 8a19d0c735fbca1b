"""Whole histories: the demo's planted faults, known excess noise, and the Upworthy archive."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from overlift.engine.tables import fetch
from overlift.inputs.demo import simulate
from overlift.settings import read_settings

FINDERS = {
    "sample_ratio": "sample_ratio",
    "sample_ratio_stretch": "failure_stretch",
    "sample_ratio_by_segment": "sample_ratio_by_segment",
    "simpsons_paradox": "simpsons_paradox",
    "novelty": "novelty",
    "segment_effect": "segment_effects",
    "guardrail": "guardrail",
}


def test_the_demos_faults_are_found_and_its_sound_tests_left_alone(demo):
    planted = simulate(read_settings().seed).groupby("experiment")["planted_fault"].first()
    flags = set(
        demo.sql("select experiment, check_name from trust_checks where verdict in ('warn', 'fail')").fetchall()
    )
    assert {(name, FINDERS[fault]) for name, fault in planted.items() if fault in FINDERS} <= flags
    flagged = planted[planted.index.isin({name for name, _ in flags})]
    assert "deliberate_split" not in set(flagged)
    # Three tests at 0.001 on 363 experiments give over four false alarms one time in 200.
    assert flagged.isna().sum() <= 4


def test_known_excess_noise_is_measured_and_its_false_lift_removed(built):
    """Identical arms whose rates wobble, so that they have twice the binomial variance."""
    random, size, units, rate = np.random.default_rng(1), 800, 20_000, 0.05
    rates = random.normal(rate, np.sqrt(rate * (1 - rate) / units), 4 * size)
    rows = pd.DataFrame(
        {
            "experiment": np.repeat(np.arange(size), 4),
            "arm": [*"ABCD"] * size,
            "kind": "aa",
            "units": units,
            "conversions": random.binomial(units, rates),
        }
    )
    history = built(rows, select="curse_with_noise", no_control=True)
    (noise,) = fetch(history.table("excess_noise"))
    plain, allowed = fetch(history.table("curse_with_noise"))
    assert noise["dispersion_low"] < 2 < noise["dispersion_high"]
    assert plain["pooled_held_out_lift_low"] > 0.01
    assert allowed["pooled_held_out_lift"] == pytest.approx(0, abs=0.002)


def test_upworthys_mismatches_are_those_of_its_withdrawn_months(upworthy):
    windows = upworthy.table("sample_ratio_by_window").select("in_bad_window, failed, experiments")
    assert windows.fetchall() == [(False, 18, 3819), (True, 729, 1042)]
    stretches = upworthy.table("failure_stretches").select("first_day, last_day")
    assert stretches.fetchall() == [(date(2013, 6, 25), date(2014, 1, 10))]


def test_upworthys_duplicate_arms_are_overdispersed(upworthy):
    (noise,) = fetch(upworthy.table("excess_noise").filter("evidence = 'duplicate_arms'"))
    found = [noise[name] for name in ("dispersion", "dispersion_low", "dispersion_high", "rejected_share")]
    assert found == pytest.approx([1.79, 1.67, 1.91, 0.20], abs=0.01)
    lifts = dict(upworthy.table("curse_with_noise").select("evidence, pooled_held_out_lift").fetchall())
    assert (lifts["none"], lifts["duplicate_arms"]) == pytest.approx((0.16, 0.09), abs=0.01)


def test_asoss_splits_of_whole_percents_are_no_fault(asos):
    trusted = {name for (name,) in asos.table("trusted_experiments").fetchall()}
    assert {"329386", "64dc88", "c3d89d"} <= trusted
    # Its smallest arm has 102,316 of 10,060,017 units: 5.4 standard errors over 1%.
    assert "54a85a" not in trusted
