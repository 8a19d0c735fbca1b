import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from statsmodels.stats.proportion import proportions_ztest

TABLES = ["real_paths", "comparisons"]


def snapshots(*looks):
    """Each look is the control's conversions and units, then the treatment's."""
    rows = [(day, arm, *look[at : at + 2]) for day, look in enumerate(looks) for arm, at in (("control", 0), ("b", 2))]
    return pd.DataFrame(rows, columns=["time", "arm", "conversions", "units"])


def disagreements(results):
    """The comparisons with a test, and those among them whose last look differs from the readout."""
    return results.sql("""
        select count(*), count(*) filter (
            where z is null
                or abs(two_sided_p(z) - p_value) + abs(last.difference - readout.difference) > 1e-8
        )
        from comparisons as readout
        left join (
            from real_path_looks qualify look = max(look) over (partition by experiment, metric, arm)
        ) as last using (experiment, metric, arm)
        where p_value is not null
    """).fetchall()[0]


def test_an_early_lead_that_fades(built):
    looks = [(100, 1000, 132, 1000), (100, 1000, 133, 1000), (210, 2000, 240, 2000), (420, 4000, 430, 4000)]
    results = built(snapshots(*looks), select=TABLES, time_kind="cumulative")
    z, fractions = zip(*results.sql("select z, information_fraction from real_path_looks").fetchall(), strict=True)
    assert z == pytest.approx([proportions_ztest([b, a], [m, n])[0] for a, n, b, m in looks])
    assert fractions == (0.25, None, 0.5, 1)
    stops = "select rule, look, days_early, traffic_used, declared_lift, is_confirmed from real_path_decisions"
    assert results.sql(f"{stops} where declares").fetchall() == [
        ("peek_every_look", 1, 3, 0.25, pytest.approx(0.32), False)
    ]
    assert results.sql("select count(*), count(declares) from real_paths").fetchall()[0] == (5, 0)


def test_each_rule_stops_at_its_own_bound(run_model):
    # At quarters, rpact's spending bounds are 4.33, 2.96, 2.36, 2.01 and 2.37, 2.37, 2.36, 2.35.
    looks = """
        select 'e' as experiment, 'm' as metric, 'b' as arm, look, look::varchar as time, look as day,
            look / 4 as traffic_share, look / 4 as information_fraction, -0.1 as lift,
            [-2.0, -2.4, -2.9, -3.1][look] as z, 3 as always_valid_bound
        from generate_series(1, 4) looks(look)
    """
    stops = {row["rule"]: row["look"] for row in run_model("real_path_decisions", real_path_looks=looks)}
    assert stops == {"peek_every_look": 1, "pocock": 2, "obrien_fleming": 3, "msprt": 4, "fixed_horizon": 4}


def test_cohorts_and_their_running_totals_give_one_path(built):
    cohorts = snapshots((50, 500, 70, 500), (40, 500, 45, 500), (1, 5, 0, 5))
    cohorts = pd.concat([cohorts.assign(segment="new"), cohorts.assign(segment="old").drop(index=4)], ignore_index=True)
    totals = cohorts.assign(**cohorts.groupby(["arm", "segment"])[["conversions", "units"]].cumsum())
    paths = [
        built(frame, select=TABLES, time_kind=kind).sql("select units, z from real_path_looks").df()
        for frame, kind in ((cohorts, "cohort"), (totals, "cumulative"))
    ]
    assert paths[0].units.tolist() == [2000, 4000, 4015]
    pd.testing.assert_frame_equal(*paths)


def test_a_ramp_is_stratified_at_every_look(built):
    ramp = snapshots((20_000, 990_000, 230, 10_000), (5_000, 500_000, 6_000, 500_000))
    results = built(ramp, select=TABLES, time_kind="cohort")
    looks = results.sql("select lift, information_fraction from real_path_looks").fetchall()
    # The two days' Mantel-Haenszel weights are 9,900 and 250,000.
    assert np.ravel(looks) == pytest.approx([0.1385, 9_900 / 259_900, 0.195, 1], abs=5e-4)


def test_periods_of_activity_are_not_added_up(built):
    results = built(snapshots((5, 90, 9, 90), (6, 80, 7, 80)), select=TABLES, time_kind="activity")
    assert results.sql("select count(*) from real_path_looks").fetchall()[0] == (0,)


def test_cuped_and_ratios_end_at_the_readout(built):
    random, size = np.random.default_rng(0), 3000
    before = random.gamma(2, 5, size)
    units = pd.DataFrame(
        {
            "unit": range(size),
            "arm": random.choice(["control", "b", "c"], size, p=[0.6, 0.2, 0.2]),
            "time": random.integers(0, 5, size),
            "before": before,
            "spend": before + random.lognormal(1, 1.5, size),
            "orders": 1 + random.poisson(2, size),
        }
    )
    metrics = {"spend": {"pre_period": "before"}, "basket": {"column": "spend", "denominator": "orders"}}
    results = built(units, select=TABLES, metrics=metrics, only_metrics=list(metrics))
    assert disagreements(results) == (4, 0)


def test_the_demo_ends_at_the_readout(demo):
    compared, different = disagreements(demo)
    assert compared > 1000
    assert different == 0


def test_asos_counts(asos):
    counts = "select list(declarations order by metric) from real_paths where rule = ?"
    assert asos.execute(counts, ["fixed_horizon"]).fetchall()[0] == ([26, 27, 25, 27],)
    assert asos.execute(counts, ["peek_every_look"]).fetchall()[0] == ([46, 64, 57, 58],)
    assert disagreements(asos)[1] == 0


def test_rules_hold_their_level_on_identical_arms(built):
    random, experiments = np.random.default_rng(0), 2000
    cohorts = pd.MultiIndex.from_product([range(experiments), range(10), ["control", "b"]])
    frame = cohorts.to_frame(index=False, name=["experiment", "time", "arm"])
    frame["units"] = random.integers(500, 5000, len(frame) // 2).repeat(2)
    frame["conversions"] = random.binomial(frame.units, 0.05)
    results = built(frame, select="real_paths", time_kind="cohort")
    rates = dict(results.sql("select rule, declares from real_paths").fetchall())
    margin = norm.ppf(0.999) * np.sqrt(0.05 * 0.95 / experiments)
    assert [rates[rule] for rule in ("fixed_horizon", "obrien_fleming", "pocock")] == pytest.approx(
        [0.05] * 3, abs=margin
    )
    assert rates["msprt"] < 0.05
    assert rates["peek_every_look"] == pytest.approx(0.193, abs=0.03)  # Armitage's figure for ten looks
